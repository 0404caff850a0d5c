// Where both arms of a branch compute `threadIdx.x + 384`, LLVM hands the
// result on to later code through a phi. That hides what the value is, so it
// can neither become an address's offset nor be computed again, and holds a
// register. GVN cannot be told to hand on loads alone, which does pay.

#include "Optimizations.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;

static SmallVector<Value *> operandsAt(ArrayRef<Value *> Values,
                                       unsigned Index) {
  return map_to_vector(
      Values, [=](Value *V) { return cast<User>(V)->getOperand(Index); });
}

/// What is each of \p Values, by the ways into \p Phi, without arithmetic.
static Value *findCommon(ArrayRef<Value *> Values, PHINode &Phi) {
  if (all_equal(Values))
    return Values.front();
  for (PHINode &Other : Phi.getParent()->phis())
    if (&Other != &Phi && !Other.use_empty() &&
        all_of(zip(Values, Phi.blocks()), [&](auto Way) {
          return Other.getIncomingValueForBlock(get<1>(Way)) == get<0>(Way);
        }))
      return &Other;
  return nullptr;
}

/// Whether all \p Values are the same arithmetic on the same values.
static bool areEqual(ArrayRef<Value *> Values, PHINode &Phi,
                     unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 3;
  if (Depth && findCommon(Values, Phi))
    return true;
  auto *First = dyn_cast<Instruction>(Values.front());
  if (Depth == MaxDepth || !First || First->getType()->isFPOrFPVectorTy() ||
      !isa<BinaryOperator, CastInst, GetElementPtrInst>(First) ||
      First->isIntDivRem())
    return false;
  auto IsAlike = [&](Value *V) {
    auto *Other = dyn_cast<Instruction>(V);
    return Other && First->isSameOperationAs(Other);
  };
  return all_of(Values, IsAlike) &&
         all_of(seq(First->getNumOperands()), [&](unsigned Index) {
           return areEqual(operandsAt(Values, Index), Phi, Depth + 1);
         });
}

static Value *computeBefore(BasicBlock::iterator Place,
                            ArrayRef<Value *> Values, PHINode &Phi) {
  if (Value *Common = findCommon(Values, Phi))
    return Common;
  Instruction *Copy = cast<Instruction>(Values.front())->clone();
  Copy->dropUnknownNonDebugMetadata();
  for (Value *Other : Values)
    Copy->andIRFlags(Other);
  for (Use &Operand : Copy->operands())
    Operand =
        computeBefore(Place, operandsAt(Values, Operand.getOperandNo()), Phi);
  Copy->insertBefore(Place);
  return Copy;
}

PreservedAnalyses EqualPhisPass::run(Function &F, FunctionAnalysisManager &) {
  SmallVector<WeakTrackingVH> Replaced;
  for (BasicBlock &Block : F)
    for (PHINode &Phi : Block.phis()) {
      SmallVector<Value *> Values(Phi.incoming_values());
      if (all_equal(Values) || !areEqual(Values, Phi))
        continue;
      Phi.replaceAllUsesWith(
          computeBefore(Block.getFirstInsertionPt(), Values, Phi));
      Replaced.emplace_back(&Phi);
    }
  if (Replaced.empty())
    return PreservedAnalyses::all();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
