// ptxas unrolls and schedules a loop less well when it ends by a conditional
// branch out and a jump back. That is how LLVM writes `if (Done) leave` unless
// the exit happens to be the next block.

#include "Optimizations.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

namespace spancc {

using namespace llvm;

PreservedAnalyses BackEdgesPass::run(Function &F,
                                     FunctionAnalysisManager &Analyses) {
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    ICmpInst *Test = L->getLatchCmpInst();
    if (!Test || !Test->hasOneUse())
      continue;
    auto *Branch = cast<BranchInst>(Test->user_back());
    if (Branch->getSuccessor(1) != L->getHeader())
      continue;
    Test->setPredicate(Test->getInversePredicate());
    Branch->swapSuccessors();
  }
  return PreservedAnalyses::none();
}

} // namespace spancc
