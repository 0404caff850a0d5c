// In `Speed > 0 ? f(A, B, C) : f(D, C, B)`, a warp whose threads disagree runs
// both copies of the function. It can choose the arguments, and run one.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Instructions.h"

namespace spancc {

using namespace llvm;

/// The instructions that a function must have for each argument that is chosen.
constexpr unsigned SizePerChoice = 6;

/// The call that gives \p Result its value from \p Side, if it only computes
/// and its arm ends with it.
static CallInst *callFrom(PHINode &Result, unsigned Side) {
  auto *Call = dyn_cast<CallInst>(Result.getIncomingValue(Side));
  BasicBlock *Arm = Result.getIncomingBlock(Side);
  return Call && Call->getNextNode() == Arm->getTerminator() &&
                 Arm->getSingleSuccessor() && Call->hasOneUse() &&
                 Call->getCalledFunction() && Call->doesNotAccessMemory() &&
                 !Call->mayHaveSideEffects() &&
                 !Call->getCalledFunction()->isConvergent()
             ? Call
             : nullptr;
}

/// A constant simplifies its own copy, and a product is fused there.
static bool isPlain(const Value *Argument) {
  return !isa<Constant>(Argument) &&
         Operator::getOpcode(Argument) != Instruction::FMul;
}

static bool areTwins(CallInst &First, CallInst &Second) {
  BasicBlock *Head = First.getParent()->getSinglePredecessor();
  auto *Branch = Head ? dyn_cast<BranchInst>(Head->getTerminator()) : nullptr;
  Function *Callee = First.getCalledFunction();
  if (!Branch || Second.getParent()->getSinglePredecessor() != Head ||
      isUniform(Branch->getCondition()) || Callee->isVarArg() ||
      Second.getCalledFunction() != Callee ||
      Second.getAttributes() != First.getAttributes())
    return false;
  unsigned Choices = 0;
  for (auto [Ours, Theirs] : zip(First.args(), Second.args())) {
    if (Ours != Theirs && !(isPlain(Ours) && isPlain(Theirs)))
      return false;
    Choices += Ours != Theirs;
  }
  return Callee->getInstructionCount() >= SizePerChoice * (Choices + 1);
}

PreservedAnalyses TwinCallsPass::run(Function &F, FunctionAnalysisManager &) {
  bool Changed = false;
  for (BasicBlock &Join : F)
    for (PHINode *Result : to_vector(make_pointer_range(Join.phis()))) {
      if (Result->getNumIncomingValues() != 2)
        break;
      CallInst *First = callFrom(*Result, 0), *Second = callFrom(*Result, 1);
      if (!First || !Second || !areTwins(*First, *Second))
        continue;
      for (auto [Ours, Theirs] : zip(First->args(), Second->args())) {
        PHINode *Chosen = IRBuilder<>(Result).CreatePHI(Ours->getType(), 2);
        Chosen->addIncoming(Ours, First->getParent());
        Chosen->addIncoming(Theirs, Second->getParent());
        Ours = Chosen;
      }
      First->moveBefore(Join.getFirstInsertionPt());
      Result->replaceAllUsesWith(First);
      Result->eraseFromParent();
      Second->eraseFromParent();
      Changed = true;
    }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace spancc
