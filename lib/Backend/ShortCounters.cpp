// In `for (short K = 0; K < Size; ++K)` with an int as Size, K may wrap around
// for all that LLVM knows, so it counts no trips. But such a loop would be
// endless, which C++ does not allow. K may as well be an int.

#include "Optimizations.h"
#include "StridedLoop.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// The widened \p Index, if \p L goes on just while that is below a bound.
static CastInst *findTested(PHINode &Index, const Loop &L) {
  auto *Branch = dyn_cast<BranchInst>(L.getHeader()->getTerminator());
  CmpPredicate Order;
  Value *Wide = nullptr, *Bound = nullptr;
  if (L.getExitingBlock() != L.getHeader() || !Branch ||
      !L.contains(Branch->getSuccessor(0)) ||
      !match(Branch->getCondition(),
             m_c_ICmp(Order, m_Value(Wide, m_ZExtOrSExt(m_Specific(&Index))),
                      m_Value(Bound))) ||
      !L.isLoopInvariant(Bound) ||
      (!ICmpInst::isLT(Order) && !ICmpInst::isLE(Order)))
    return nullptr;
  // A negative number is above an unsigned bound.
  return isa<ZExtInst>(Wide) || ICmpInst::isSigned(Order) ? cast<CastInst>(Wide)
                                                          : nullptr;
}

static bool widenCounter(PHINode &Index, const Loop &L) {
  BasicBlock *Before = L.getLoopPredecessor(), *Latch = L.getLoopLatch();
  if (!Index.getType()->isIntegerTy() ||
      Index.getType()->getIntegerBitWidth() >= 32 || !Before || !Latch ||
      Index.getNumIncomingValues() != 2 ||
      !match(Index.getIncomingValueForBlock(Latch),
             m_Add(m_Specific(&Index), m_One())))
    return false;
  CastInst *Tested = findTested(Index, L);
  if (!Tested || !listPlainWrites(L))
    return false;
  bool IsSigned = isa<SExtInst>(Tested);
  IRBuilder<> B(&Index);
  PHINode *Wide = B.CreatePHI(Tested->getType(), 2);
  B.SetInsertPoint(Before->getTerminator());
  Wide->addIncoming(B.CreateIntCast(Index.getIncomingValueForBlock(Before),
                                    Wide->getType(), IsSigned),
                    Before);
  B.SetInsertPoint(Latch->getTerminator());
  Wide->addIncoming(B.CreateNSWAdd(Wide, ConstantInt::get(Wide->getType(), 1)),
                    Latch);
  B.SetInsertPoint(L.getHeader()->getFirstInsertionPt());
  Index.replaceAllUsesWith(
      B.CreateTrunc(Wide, Index.getType(), "", !IsSigned, IsSigned));
  Tested->replaceAllUsesWith(Wide);
  return true;
}

PreservedAnalyses ShortCountersPass::run(Function &F,
                                         FunctionAnalysisManager &Analyses) {
  bool Changed = false;
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    for (PHINode &Index : L->getHeader()->phis())
      Changed |= widenCounter(Index, *L);
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace spancc
