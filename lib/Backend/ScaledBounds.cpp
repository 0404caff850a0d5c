// LLVM seldom counts the trips of `for (...; I * 4 + 3 < N; I += Step)`, as
// walks an array in vectors. Where the product cannot overflow, the loop may as
// well test I against a bound of its own.

#include "Optimizations.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

static bool unscale(const Loop &L) {
  ICmpInst *Test = L.getLatchCmpInst();
  if (!Test || !L.getLoopPreheader() ||
      Test->getPredicate() != CmpInst::ICMP_SLT)
    return false;
  Value *Scaled = Test->getOperand(0), *Bound = Test->getOperand(1);
  Value *Product = nullptr, *Index = nullptr;
  uint64_t Offset = 0, Shift = 0;
  if (match(Scaled, m_DisjointOr(m_Value(Product), m_ConstantInt(Offset))))
    Scaled = Product;
  else
    Offset = 0;
  constexpr uint64_t MaxShift = 16;
  if (!match(Scaled, m_NSWShl(m_Value(Index), m_ConstantInt(Shift))) ||
      !Shift || Shift > MaxShift || Offset >> Shift ||
      !L.isLoopInvariant(Bound) || L.isLoopInvariant(Index))
    return false;
  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  Value *Rest = B.CreateAnd(Bound, (1 << Shift) - 1);
  Value *HasMore =
      B.CreateICmpUGT(Rest, ConstantInt::get(Rest->getType(), Offset));
  Test->setOperand(0, Index);
  Test->setOperand(1, B.CreateNSWAdd(B.CreateAShr(Bound, Shift),
                                     B.CreateZExt(HasMore, Bound->getType())));
  Test->dropPoisonGeneratingFlags();
  return true;
}

PreservedAnalyses ScaledBoundsPass::run(Function &F,
                                        FunctionAnalysisManager &Analyses) {
  bool Changed = false;
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    Changed |= unscale(*L);
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace spancc
