// A loop that tests a kernel's options in each iteration gets a copy for each
// answer, as under nvcc. LLVM never does that on a GPU, as a warp whose threads
// answer differently would run the copies one after the other.

#include "GlobalOptions.h"
#include "Optimizations.h"
#include "Queries.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/LoopInstSimplify.h"
#include "llvm/Transforms/Scalar/LoopSimplifyCFG.h"
#include "llvm/Transforms/Scalar/SimpleLoopUnswitch.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

namespace spancc {

using namespace llvm;

static Value *conditionOf(Instruction &I) {
  if (auto *Branch = dyn_cast<BranchInst>(&I))
    return Branch->isConditional() ? Branch->getCondition() : nullptr;
  return isa<SwitchInst, SelectInst>(I) ? I.getOperand(0) : nullptr;
}

/// Whether \p L branches on what it does not change, and all threads agree on
/// all such choices.
static bool testsOptions(const Loop &L) {
  constexpr unsigned SeveralChoices = 4;
  bool Branches = false;
  unsigned Choices = 0;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      Value *Condition = conditionOf(I);
      if (!Condition || isa<Constant>(Condition) ||
          !L.isLoopInvariant(Condition))
        continue;
      if (!isUniform(Condition))
        return false;
      Branches |= I.isTerminator() || (++Choices == SeveralChoices);
    }
  return Branches && L.isInnermost();
}

namespace {

struct UniformUnswitchPass : PassInfoMixin<UniformUnswitchPass> {
  PreservedAnalyses run(Loop &L, LoopAnalysisManager &Loops,
                        LoopStandardAnalysisResults &Analyses,
                        LPMUpdater &Updater) {
    if (!testsOptions(L))
      return PreservedAnalyses::all();
    TemporaryOption Forced("enable-nontrivial-unswitch");
    return SimpleLoopUnswitchPass(/*NonTrivial=*/true)
        .run(L, Loops, Analyses, Updater);
  }
};

} // namespace

PreservedAnalyses UnswitchingPass::run(Function &F,
                                       FunctionAnalysisManager &Analyses) {
  if (none_of(Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder(),
              [](const Loop *L) { return testsOptions(*L); }))
    return PreservedAnalyses::all();
  LoopPassManager OnLoops;
  OnLoops.addPass(LoopInstSimplifyPass());
  OnLoops.addPass(LoopSimplifyCFGPass());
  OnLoops.addPass(UniformUnswitchPass());
  FunctionPassManager Passes;
  Passes.addPass(createFunctionToLoopPassAdaptor(std::move(OnLoops),
                                                 /*UseMemorySSA=*/true));
  AnchoredPass Anchored;
  Anchored.Inner.addPass(SimplifyCFGPass());
  Passes.addPass(std::move(Anchored));
  Passes.addPass(InstCombinePass());
  return Passes.run(F, Analyses);
}

} // namespace spancc
