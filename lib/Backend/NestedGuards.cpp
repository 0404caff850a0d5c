// ptxas predicates a load that one branch guards, and overlaps it with others.
// Under two branches it waits for each. LLVM joins the two tests of `A && B`,
// but not once it has hoisted the load's address in between them.

#include "Optimizations.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

namespace spancc {

using namespace llvm;

/// The block that \p Middle guards, if failing its test skips to where failing
/// the test before it does.
static BasicBlock *findGuarded(BasicBlock &Middle) {
  BasicBlock *Before = Middle.getSinglePredecessor();
  auto *Branch = dyn_cast<BranchInst>(Middle.getTerminator());
  if (!Before || !Branch || !Branch->isConditional())
    return nullptr;
  for (unsigned Side : {0, 1})
    if (Branch->getSuccessor(Side)->getSinglePredecessor() &&
        is_contained(successors(Before), Branch->getSuccessor(1 - Side)))
      return Branch->getSuccessor(Side);
  return nullptr;
}

PreservedAnalyses NestedGuardsPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  for (BasicBlock &Middle : F) {
    BasicBlock *Guarded = findGuarded(Middle);
    if (!Guarded || !all_of(drop_end(Middle), [](const Instruction &I) {
          return !I.mayReadFromMemory() && isSafeToSpeculativelyExecute(&I);
        }))
      continue;
    for (Instruction &I : make_early_inc_range(drop_begin(reverse(Middle))))
      if (all_of(I.users(), [&](User *U) {
            return cast<Instruction>(U)->getParent() == Guarded &&
                   !isa<PHINode>(U);
          }))
        I.moveBefore(Guarded->getFirstInsertionPt());
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
