// Where both arms of a branch compute `threadIdx.x + 384`, LLVM hands the
// result on to later code through a phi. That hides what the value is, so it
// can neither become an address's offset nor be computed again, and holds a
// register. GVN cannot be told to hand on loads alone, which does pay.

#include "Optimizations.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Scalar/GVN.h"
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
    if (&Other != &Phi && all_of(zip(Values, Phi.blocks()), [&](auto Way) {
          return Other.getIncomingValueForBlock(get<1>(Way)) == get<0>(Way);
        }))
      return &Other;
  return nullptr;
}

static bool isCheap(const Instruction &I) {
  return isa<BinaryOperator, CastInst, GetElementPtrInst>(I) &&
         !I.isIntDivRem() && !I.getType()->isFPOrFPVectorTy();
}

static bool isArithmetic(const Instruction &I) {
  if (auto *Call = dyn_cast<CallInst>(&I))
    return Call->getCalledFunction() && Call->doesNotAccessMemory() &&
           !Call->isConvergent();
  return isa<BinaryOperator, UnaryOperator, CastInst, GetElementPtrInst>(I);
}

using Filter = function_ref<bool(const Instruction &)>;

/// Whether all \p Values are the same arithmetic on the same values.
static bool areEqual(ArrayRef<Value *> Values, PHINode &Phi, Filter MayRepeat,
                     unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 3;
  if (Depth && findCommon(Values, Phi))
    return true;
  auto *First = dyn_cast<Instruction>(Values.front());
  if (Depth == MaxDepth || !First || !MayRepeat(*First))
    return false;
  auto IsAlike = [&](Value *V) {
    auto *Other = dyn_cast<Instruction>(V);
    return Other && First->isSameOperationAs(Other);
  };
  return all_of(Values, IsAlike) &&
         all_of(seq(First->getNumOperands()), [&](unsigned Index) {
           SmallVector<Value *> Operands = operandsAt(Values, Index);
           return all_equal(Operands) ||
                  (canReplaceOperandWithVariable(First, Index) &&
                   areEqual(Operands, Phi, MayRepeat, Depth + 1));
         });
}

static Value *computeBefore(BasicBlock::iterator Place,
                            ArrayRef<Value *> Values, PHINode &Phi) {
  if (Value *Common = findCommon(Values, Phi))
    return Common;
  Instruction *Copy = cast<Instruction>(Values.front())->clone();
  Copy->dropUBImplyingAttrsAndMetadata();
  Copy->dropPoisonGeneratingReturnAttributes();
  Copy->dropUnknownNonDebugMetadata();
  for (Value *Other : Values)
    Copy->andIRFlags(Other);
  for (Use &Operand : Copy->operands())
    Operand =
        computeBefore(Place, operandsAt(Values, Operand.getOperandNo()), Phi);
  Copy->insertBefore(Place);
  return Copy;
}

/// \p MayCostMore picks the phis for which any arithmetic is repeated.
static bool replacePhis(Function &F,
                        function_ref<bool(PHINode &)> MayCostMore) {
  SmallVector<WeakTrackingVH> Unused;
  for (BasicBlock &Block : F)
    for (PHINode *Phi : to_vector(make_pointer_range(Block.phis()))) {
      SmallVector<Value *> Values(Phi->incoming_values());
      if (all_equal(Values) ||
          !areEqual(Values, *Phi, MayCostMore(*Phi) ? isArithmetic : isCheap))
        continue;
      Phi->replaceAllUsesWith(
          computeBefore(Block.getFirstInsertionPt(), Values, *Phi));
      Phi->eraseFromParent();
      append_range(Unused, Values);
    }
  bool Changed = !Unused.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
  return Changed;
}

PreservedAnalyses EqualPhisPass::run(Function &F, FunctionAnalysisManager &) {
  return replacePhis(F, [](PHINode &) { return false; })
             ? PreservedAnalyses::allInSet<CFGAnalyses>()
             : PreservedAnalyses::all();
}

// A warp runs both arms of a branch that its threads take differently, so what
// GVN moves into one arm saves nothing, and no longer overlaps later loads.
PreservedAnalyses ValueNumberingPass::run(Function &F,
                                          FunctionAnalysisManager &Analyses) {
  SmallVector<WeakVH> Earlier;
  for (BasicBlock &Block : F)
    append_range(Earlier, make_pointer_range(Block.phis()));
  PreservedAnalyses Kept = GVNPass().run(F, Analyses);
  SmallPtrSet<Value *, 16> Old(from_range, Earlier);
  if (replacePhis(F, [&](PHINode &Phi) { return !Old.contains(&Phi); }))
    Kept.intersect(PreservedAnalyses::allInSet<CFGAnalyses>());
  return Kept;
}

} // namespace spancc
