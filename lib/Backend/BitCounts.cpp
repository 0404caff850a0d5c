// `for (; X; X &= X - 1) ++Count` makes a trip for each bit that is set, which
// one instruction counts. LLVM sees that only for a CPU.

#include "Optimizations.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// The number whose lowest set bit each trip clears, until none is left.
static Value *findClearedBits(const Loop &L) {
  BasicBlock *Body = L.getHeader();
  Value *Rest = nullptr, *Old = nullptr;
  BasicBlock *Exit = nullptr;
  if (L.getNumBlocks() != 1 || !L.getLoopPreheader() ||
      !match(Body->getTerminator(),
             m_Br(m_SpecificICmp(CmpInst::ICMP_EQ, m_Value(Rest), m_Zero()),
                  m_BasicBlock(Exit), m_SpecificBB(Body))) ||
      !match(Rest, m_c_And(m_Add(m_Value(Old), m_AllOnes()), m_Deferred(Old))))
    return nullptr;
  auto *Bits = dyn_cast<PHINode>(Old);
  return Bits && Bits->getParent() == Body &&
                 Bits->getIncomingValueForBlock(Body) == Rest
             ? Bits->getIncomingValueForBlock(L.getLoopPreheader())
             : nullptr;
}

PreservedAnalyses BitCountsPass::run(Loop &L, LoopAnalysisManager &,
                                     LoopStandardAnalysisResults &Analyses,
                                     LPMUpdater &) {
  Value *Bits = findClearedBits(L);
  if (!Bits)
    return PreservedAnalyses::all();
  BasicBlock *Body = L.getHeader(), *Before = L.getLoopPreheader();
  IRBuilder<> B(Before->getTerminator());
  for (PHINode &Counter : Body->phis()) {
    Value *Next = Counter.getIncomingValueForBlock(Body);
    if (!Counter.getType()->isIntegerTy() ||
        !match(Next, m_Add(m_Specific(&Counter), m_One())))
      continue;
    // The first trip comes before the test.
    Value *Trips = B.CreateBinaryIntrinsic(
        Intrinsic::umax, B.CreateUnaryIntrinsic(Intrinsic::ctpop, Bits),
        ConstantInt::get(Bits->getType(), 1));
    Value *Total = B.CreateAdd(Counter.getIncomingValueForBlock(Before),
                               B.CreateZExtOrTrunc(Trips, Counter.getType()));
    Analyses.SE.forgetValue(Next);
    Next->replaceUsesOutsideBlock(Total, Body);
  }
  return getLoopPassPreservedAnalyses();
}

} // namespace spancc
