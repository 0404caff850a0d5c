// LLVM's LICM turns `A + K + B` into `K + (A + B)`, and so forgets that the
// index does not overflow, which running pointers and batches depend on. A GPU
// gains nothing by it, as one instruction adds three numbers. LICM also takes
// all it can from under a loop's guards, however many registers that fills.

#include "Lifetimes.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Scalar/LICM.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// In registers. The count is high, as some values are later computed again.
constexpr int MaxGuarded = 96;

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

/// The registers that would hold, all through \p L, what it computes alike in
/// each trip but only under a guard.
static int guardedRegisters(Loop &L, LoopStandardAnalysisResults &Analyses) {
  BasicBlock *Latch = L.getLoopLatch();
  if (!Latch || L.getNumBlocks() == 1)
    return 0;
  SmallPtrSet<const Value *, 32> Invariant;
  auto IsInvariant = [&](const Value *V) {
    return Invariant.contains(V) || L.isLoopInvariant(V);
  };
  SmallVector<Instruction *> Guarded;
  LoopBlocksRPO Blocks(&L);
  Blocks.perform(&Analyses.LI);
  for (BasicBlock *Block : Blocks) {
    bool IsGuarded = !Analyses.DT.dominates(Block, Latch);
    for (Instruction &I : *Block)
      if (!isa<PHINode>(I) && all_of(I.operand_values(), IsInvariant) &&
          isSafeToSpeculativelyExecute(&I)) {
        Invariant.insert(&I);
        // Such a load is of a parameter, which takes no register.
        if (IsGuarded && !isa<LoadInst>(I))
          Guarded.push_back(&I);
      }
  }
  int Registers = 0;
  for (Instruction *I : Guarded)
    if (!all_of(I->users(), IsInvariant))
      Registers += registersOf(*I);
  return Registers;
}

/// A loop of matrix products has all the registers anyway, and recomputeValues
/// brings back what it cannot hold.
static bool hasRoom(Loop &L, LoopStandardAnalysisResults &Analyses) {
  return guardedRegisters(L, Analyses) <= MaxGuarded ||
         countIn(L, isMatrixProduct);
}

/// Whether \p L reads a table from shared memory that would fill the registers.
/// Under nvcc, the loop's atomics keep it where it is.
static bool rereadsTable(const Loop &L) {
  constexpr int MaxTable = 32;
  if (!countIn(L, IsaPred<AtomicRMWInst>))
    return false;
  int Registers = 0;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (isa<LoadInst>(I) && L.isLoopInvariant(I.getOperand(0)) &&
          stateSpaceOf(I.getOperand(0)) == NVPTXAS::ADDRESS_SPACE_SHARED)
        Registers += registersOf(I);
  return Registers > MaxTable;
}

PreservedAnalyses LoopInvariantsPass::run(Loop &L, LoopAnalysisManager &Loops,
                                          LoopStandardAnalysisResults &Analyses,
                                          LPMUpdater &Updater) {
  if (rereadsTable(L))
    return PreservedAnalyses::all();
  // It leaves a sum alone that has a second use.
  SmallVector<Instruction *> Holds;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (KeepsSums && isInnerSum(I)) {
        IRBuilder<> B(I.getNextNode());
        Holds.push_back(B.CreateAssumption(
            B.getTrue(), OperandBundleDef("noundef", ArrayRef<Value *>(&I))));
      }
  LICMOptions Options;
  Options.AllowSpeculation =
      Speculates && !makesOneTrip(L) && hasRoom(L, Analyses);
  PreservedAnalyses Kept = LICMPass(Options).run(L, Loops, Analyses, Updater);
  for (Instruction *Hold : Holds)
    Hold->eraseFromParent();
  return Kept;
}

} // namespace spancc
