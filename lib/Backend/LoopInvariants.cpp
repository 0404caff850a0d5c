// LLVM's LICM turns `A + K + B` into `K + (A + B)`, and so forgets that the
// index does not overflow, which running pointers and batches depend on. A GPU
// gains nothing by it, as one instruction adds three numbers.

#include "Optimizations.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Scalar/LICM.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

static bool isInnerSum(Instruction &I) {
  auto Sum = m_NSWAddLike(m_Value(), m_Value());
  return I.getType()->isIntegerTy(32) && I.hasOneUse() && match(&I, Sum) &&
         match(I.user_back(), Sum);
}

/// Such a loop would only have its guarded code run without the guards.
static bool makesOneTrip(const Loop &L) {
  BasicBlock *Latch = L.getLoopLatch();
  auto *Branch = Latch ? dyn_cast<BranchInst>(Latch->getTerminator()) : nullptr;
  auto *Test = Branch && Branch->isConditional()
                   ? dyn_cast<ConstantInt>(Branch->getCondition())
                   : nullptr;
  return Test && !L.contains(Branch->getSuccessor(Test->isZero()));
}

PreservedAnalyses LoopInvariantsPass::run(Loop &L, LoopAnalysisManager &Loops,
                                          LoopStandardAnalysisResults &Analyses,
                                          LPMUpdater &Updater) {
  // It leaves a sum alone that has a second use.
  SmallVector<Instruction *> Holds;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (isInnerSum(I)) {
        IRBuilder<> B(I.getNextNode());
        Holds.push_back(B.CreateAssumption(
            B.getTrue(), OperandBundleDef("noundef", ArrayRef<Value *>(&I))));
      }
  LICMOptions Options;
  Options.AllowSpeculation = Speculates && !makesOneTrip(L);
  PreservedAnalyses Kept = LICMPass(Options).run(L, Loops, Analyses, Updater);
  for (Instruction *Hold : Holds)
    Hold->eraseFromParent();
  return Kept;
}

} // namespace spancc
