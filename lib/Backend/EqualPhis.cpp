// Where both arms of a branch compute `threadIdx.x + 384`, LLVM hands the
// result on to later code through a phi. That hides what the value is, so it
// can neither become an address's offset nor be computed again, and holds a
// register.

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

/// Whether all \p Values are the same arithmetic on the same values.
static bool areEqual(ArrayRef<Value *> Values, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 3;
  if (all_equal(Values))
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
           return areEqual(operandsAt(Values, Index), Depth + 1);
         });
}

static Value *computeBefore(BasicBlock::iterator Place,
                            ArrayRef<Value *> Values) {
  if (all_equal(Values))
    return Values.front();
  Instruction *Copy = cast<Instruction>(Values.front())->clone();
  Copy->dropUnknownNonDebugMetadata();
  for (Value *Other : Values)
    Copy->andIRFlags(Other);
  for (Use &Operand : Copy->operands())
    Operand = computeBefore(Place, operandsAt(Values, Operand.getOperandNo()));
  Copy->insertBefore(Place);
  return Copy;
}

PreservedAnalyses EqualPhisPass::run(Function &F, FunctionAnalysisManager &) {
  SmallVector<WeakTrackingVH> Replaced;
  for (BasicBlock &Block : F)
    for (PHINode &Phi : Block.phis()) {
      SmallVector<Value *> Values(Phi.incoming_values());
      if (all_equal(Values) || !areEqual(Values))
        continue;
      Phi.replaceAllUsesWith(
          computeBefore(Block.getFirstInsertionPt(), Values));
      Replaced.emplace_back(&Phi);
    }
  if (Replaced.empty())
    return PreservedAnalyses::all();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
