// For all that LLVM knows, `for (size_t J = First; J <= Last; ++J)` wraps
// around, so it counts the trips in 128 bits or not at all. But a loop that
// does must be endless, which C++ does not allow. It may as well end once J is
// Last.

#include "Optimizations.h"
#include "StridedLoop.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

static bool endAtLast(const Loop &L, FunctionAnalysisManager &Analyses) {
  ICmpInst *Test = L.getLatchCmpInst();
  if (!Test || !L.isLoopSimplifyForm() ||
      L.getExitingBlock() != L.getLoopLatch())
    return false;
  auto *Branch = cast<BranchInst>(L.getLoopLatch()->getTerminator());
  bool GoesOnIfTrue = L.contains(Branch->getSuccessor(0));
  for (PHINode &Counter : L.getHeader()->phis()) {
    Value *Next = Counter.getIncomingValueForBlock(L.getLoopLatch()),
          *Last = nullptr;
    CmpPredicate Order;
    if (!match(Next, m_Add(m_Specific(&Counter), m_One())) ||
        !match(Test, m_c_ICmp(Order, m_Specific(Next), m_Value(Last))) ||
        Order != (GoesOnIfTrue ? CmpInst::ICMP_ULE : CmpInst::ICMP_UGT) ||
        !L.isLoopInvariant(Last) || !listPlainWrites(L))
      continue;
    auto &Evolution =
        Analyses.getResult<ScalarEvolutionAnalysis>(*Test->getFunction());
    if (!Evolution.isLoopEntryGuardedByCond(
            &L, CmpInst::ICMP_ULE,
            Evolution.getSCEV(
                Counter.getIncomingValueForBlock(L.getLoopPreheader())),
            Evolution.getSCEV(Last)))
      continue;
    Branch->setCondition(IRBuilder<>(Branch).CreateICmp(
        GoesOnIfTrue ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ, &Counter, Last));
    Evolution.forgetLoop(&L);
    return true;
  }
  return false;
}

PreservedAnalyses InclusiveBoundsPass::run(Function &F,
                                           FunctionAnalysisManager &Analyses) {
  bool Changed = false;
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    Changed |= endAtLast(*L, Analyses);
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace spancc
