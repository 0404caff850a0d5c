// LLVM leaves a branch around the swap of a key and its value, as it would take
// four choices to replace. ptxas then moves each pair through a third register,
// where a minimum, a maximum and two choices do.

#include "Optimizations.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace spancc {

using namespace llvm;

static bool isSwapped(PHINode &Phi) {
  return any_of(Phi.getParent()->phis(), [&](PHINode &Other) {
    return all_of(seq(2U), [&](unsigned Side) {
      return Other.getIncomingValueForBlock(Phi.getIncomingBlock(Side)) ==
             Phi.getIncomingValue(1 - Side);
    });
  });
}

static bool chooseWithoutBranch(BasicBlock &Join) {
  BasicBlock *IfTrue = nullptr, *IfFalse = nullptr;
  BranchInst *Branch = isa<PHINode>(Join.front())
                           ? GetIfCondition(&Join, IfTrue, IfFalse)
                           : nullptr;
  if (!Branch || Branch->getParent() == &Join ||
      !all_of(predecessors(&Join),
              [&](BasicBlock *Arm) {
                return Arm == Branch->getParent() || Arm->size() == 1;
              }) ||
      !all_of(Join.phis(), isSwapped))
    return false;
  IRBuilder<> B(Branch);
  for (PHINode &Phi : make_early_inc_range(Join.phis())) {
    Phi.replaceAllUsesWith(B.CreateSelect(
        Branch->getCondition(), Phi.getIncomingValueForBlock(IfTrue),
        Phi.getIncomingValueForBlock(IfFalse)));
    Phi.eraseFromParent();
  }
  return true;
}

PreservedAnalyses SwapsPass::run(Function &F, FunctionAnalysisManager &) {
  bool Changed = false;
  for (BasicBlock &Join : F)
    Changed |= chooseWithoutBranch(Join);
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace spancc
