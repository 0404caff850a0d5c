// A function of the math library passes its special cases with one test: "is
// the argument negative or infinite?" The cases are short, so LLVM would have
// every thread choose between them all. That is right where loads wait to
// overlap, but slows a loop that only computes.

#include "LaneSteps.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

namespace spancc {

using namespace llvm;

/// Marks a branch around several cases.
constexpr StringLiteral GuardsCases = "spancc.guards-cases";

static bool branches(const BasicBlock *Block) {
  const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
  return Branch && Branch->isConditional() &&
         !isa<Constant>(Branch->getCondition());
}

PreservedAnalyses SpecialCasesPass::run(Function &F,
                                        FunctionAnalysisManager &Analyses) {
  if (!F.getName().starts_with("__nv_"))
    return PreservedAnalyses::all();
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  auto &Joins = Analyses.getResult<PostDominatorTreeAnalysis>(F);
  for (BasicBlock *Head : make_filter_range(make_pointer_range(F), branches)) {
    BasicBlock *Arm = Head->getTerminator()->getSuccessor(0);
    if (!Arm->getSinglePredecessor() ||
        !Joins.dominates(Head->getTerminator()->getSuccessor(1), Arm))
      continue;
    SmallVector<BasicBlock *> Cases;
    Dominators.getDescendants(Arm, Cases);
    if (count_if(Cases, branches) > 1)
      Head->getTerminator()->setMetadata(GuardsCases,
                                         MDNode::get(F.getContext(), {}));
  }
  return PreservedAnalyses::all();
}

bool holdsSpecialCases(const BasicBlock *Block) {
  const BasicBlock *Head = Block->getSinglePredecessor();
  return Head && Head->getTerminator()->getMetadata(GuardsCases);
}

void anchorSpecialCases(Function &F) {
  auto Arms =
      to_vector(make_filter_range(make_pointer_range(F), holdsSpecialCases));
  // Any other function may yet be inlined into such a loop.
  if (!Arms.empty() && F.getCallingConv() == CallingConv::PTX_Kernel) {
    LoopInfo Loops{DominatorTree(F)};
    LaneSteps Steps(F);
    // What all threads read alike is in the nearest cache.
    auto Waits = [&](const Instruction &I) {
      return isa<LoadInst>(I) && Steps.of(I.getOperand(0)) != 0;
    };
    erase_if(Arms, [&](BasicBlock *Arm) {
      Loop *L = Loops.getLoopFor(Arm);
      return !L || countIn(*L, Waits);
    });
  }
  for (BasicBlock *Arm : Arms)
    for (Instruction &I : *Arm)
      if (isa<CmpInst>(I) && !isa<Constant>(I.getOperand(0)))
        anchor(I.getOperandUse(0));
}

} // namespace spancc
