// A sorting network swaps `if (Up ? A > B : A < B)`. LLVM leaves a branch for
// each of the three tests, and ptxas must gather the threads that they part.

#include "Optimizations.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"

namespace spancc {

using namespace llvm;

/// The branch of \p Arm, if it does no more than compare for that.
static BranchInst *onlyTestOf(BasicBlock &Arm) {
  auto *Branch = dyn_cast<BranchInst>(Arm.getTerminator());
  return Arm.getSinglePredecessor() && Branch && Branch->isConditional() &&
                 Branch->getSuccessor(0) != Branch->getSuccessor(1) &&
                 Arm.size() <= 2 && all_of(drop_end(Arm), IsaPred<CmpInst>)
             ? Branch
             : nullptr;
}

static bool joinTests(BranchInst &Outer) {
  BasicBlock *Head = Outer.getParent(), *Then = Outer.getSuccessor(0),
             *Else = Outer.getSuccessor(1);
  BranchInst *First = onlyTestOf(*Then), *Second = onlyTestOf(*Else);
  auto TakesBoth = [&](BasicBlock *Target) {
    return is_contained(successors(Else), Target) &&
           all_of(Target->phis(), [&](PHINode &Phi) {
             return Phi.getIncomingValueForBlock(Then) ==
                    Phi.getIncomingValueForBlock(Else);
           });
  };
  if (!First || !Second || Then == Head || Else == Head ||
      !all_of(successors(Then), TakesBoth))
    return false;
  for (BasicBlock *Arm : {Then, Else})
    Head->splice(Outer.getIterator(), Arm, Arm->begin(),
                 Arm->getTerminator()->getIterator());
  IRBuilder<> B(&Outer);
  Value *Other = Second->getCondition();
  if (First->getSuccessor(0) != Second->getSuccessor(0))
    Other = B.CreateNot(Other);
  First->setCondition(
      B.CreateSelect(Outer.getCondition(), First->getCondition(), Other));
  // The other arm is left for simplifycfg to drop.
  Outer.setCondition(B.getTrue());
  return true;
}

PreservedAnalyses EitherTestsPass::run(Function &F, FunctionAnalysisManager &) {
  bool Changed = false;
  for (BasicBlock &Head : F)
    if (auto *Branch = dyn_cast<BranchInst>(Head.getTerminator());
        Branch && Branch->isConditional())
      Changed |= joinTests(*Branch);
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace spancc
