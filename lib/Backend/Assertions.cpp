// clang ends a thread after a failed `assert`. ptxas then moves below each
// assertion the loads that only later code needs, and the thread waits for
// memory once more. Under nvcc the failure rejoins the code, though its call
// never returns. That takes registers, so a check of the launch, which comes
// before any load, still ends the thread.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace spancc {

using namespace llvm;

/// Gives the side of \p Test that fails a copy of \p Report's block, up to that
/// call.
static void rejoin(BranchInst &Test, CallInst &Report) {
  BasicBlock *Before = Test.getParent(), *Failed = Report.getParent();
  unsigned Side = Test.getSuccessor(1) == Failed;
  BasicBlock *Next = Test.getSuccessor(!Side);
  if (Next == Failed)
    return;
  BasicBlock *Own =
      BasicBlock::Create(Test.getContext(), "", Before->getParent(), Next);
  ValueToValueMapTy Copies;
  for (Instruction &I :
       make_range(Failed->begin(), std::next(Report.getIterator()))) {
    if (auto *Phi = dyn_cast<PHINode>(&I)) {
      Copies[Phi] = Phi->getIncomingValueForBlock(Before);
      continue;
    }
    Instruction *Copy = I.clone();
    Copy->insertInto(Own, Own->end());
    Copies[&I] = Copy;
  }
  remapInstructionsInBlocks(Own, Copies);
  BranchInst::Create(Next, Own);
  for (PHINode &Phi : Next->phis())
    Phi.addIncoming(Phi.getIncomingValueForBlock(Before), Own);
  Failed->removePredecessor(Before, /*KeepOneInputPHIs=*/true);
  Test.setSuccessor(Side, Own);
}

void rejoinAssertions(Function &F) {
  SmallVector<CallInst *> Reports;
  for (BasicBlock &Block : F)
    if (isa<UnreachableInst>(Block.getTerminator()))
      for (Instruction &I : Block)
        if (auto *Call = dyn_cast<CallInst>(&I);
            Call && Call->getCalledOperand()->getName() == "__assertfail") {
          Reports.push_back(Call);
          break;
        }
  for (CallInst *Report : Reports) {
    BasicBlock *Failed = Report->getParent();
    for (BasicBlock *Before : to_vector(predecessors(Failed)))
      if (auto *Test = dyn_cast<BranchInst>(Before->getTerminator());
          Test && Test->isConditional() && !isUniform(Test->getCondition()))
        rejoin(*Test, *Report);
    if (!Failed->isEntryBlock() && pred_empty(Failed))
      DeleteDeadBlock(Failed);
  }
}

} // namespace spancc
