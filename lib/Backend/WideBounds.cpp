// In `for (int J = Lane; J < Size; J += 32)` with a 64-bit Size, LLVM widens J
// and forgets that it does not overflow, so that it cannot count the trips.
// Narrowing Size instead gives the loop that an int would.

#include "Optimizations.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Each int but the largest is less than the result if it is less than \p Wide.
static Value *narrow(IRBuilderBase &B, Value *Wide, bool Signed) {
  Value *Most = B.getInt32(INT32_MAX),
        *Low = B.CreateTrunc(Wide, B.getInt32Ty());
  return B.CreateSelect(
      B.CreateICmpEQ(B.CreateSExt(Low, Wide->getType()), Wide), Low,
      Signed ? B.CreateSelect(B.CreateIsNeg(Wide), B.getInt32(INT32_MIN), Most)
             : Most);
}

static bool stepsUp(const PHINode &Index, const Loop &L) {
  const APInt *Step = nullptr;
  return Index.getType()->isIntegerTy(32) &&
         match(Index.getIncomingValueForBlock(L.getLoopLatch()),
               m_NSWAdd(m_Specific(&Index), m_APInt(Step))) &&
         Step->sgt(1);
}

/// A trip with the largest int would overflow, if nothing can end it early.
static bool finishesTrips(const Loop &L) {
  return L.getExitingBlock() == L.getHeader() &&
         all_of(L.blocks(), [](const BasicBlock *Block) {
           return isGuaranteedToTransferExecutionToSuccessor(Block);
         });
}

static bool narrowBound(const Loop &L) {
  auto *Branch = dyn_cast<BranchInst>(L.getHeader()->getTerminator());
  if (!Branch || !Branch->isConditional() || !L.getLoopPredecessor() ||
      !L.getLoopLatch())
    return false;
  for (PHINode &Index : L.getHeader()->phis()) {
    CmpPredicate Order;
    Value *Bound = nullptr;
    if (!match(
            Branch->getCondition(),
            m_c_ICmp(Order, m_SExtLike(m_Specific(&Index)), m_Value(Bound))) ||
        !ICmpInst::isLT(Order) || !L.contains(Branch->getSuccessor(0)) ||
        !Bound->getType()->isIntegerTy(64) || !L.isLoopInvariant(Bound) ||
        !stepsUp(Index, L) || !finishesTrips(L))
      continue;
    IRBuilder<> Before(L.getLoopPredecessor()->getTerminator());
    Branch->setCondition(IRBuilder<>(Branch).CreateICmp(
        Order, &Index, narrow(Before, Bound, ICmpInst::isSigned(Order))));
    return true;
  }
  return false;
}

PreservedAnalyses WideBoundsPass::run(Function &F,
                                      FunctionAnalysisManager &Analyses) {
  bool Changed = false;
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    Changed |= narrowBound(*L);
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace spancc
