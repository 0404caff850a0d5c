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

/// Whether the threads of a block get the same \p V, unless one of them writes
/// where it is read from.
static bool seemsUniform(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  return isUniform(V) || (isa<LoadInst, GetElementPtrInst, CastInst, CmpInst,
                              BinaryOperator, FreezeInst>(V) &&
                          Depth < MaxDepth &&
                          all_of(
                              cast<User>(V)->operand_values(),
                              [&](const Value *Part) {
                                return seemsUniform(Part, Depth + 1);
                              }));
}

/// How many instructions of \p L only \p V needs.
static unsigned stepsOf(const Value *V, const Loop &L, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || isa<PHINode>(I) || !L.contains(I) || !I->hasOneUse() ||
      Depth == MaxDepth)
    return 0;
  unsigned Steps = 1;
  for (const Value *Part : I->operand_values())
    Steps += stepsOf(Part, L, Depth + 1);
  return Steps;
}

/// The conditions of the choices in \p L that it does not change.
static SmallVector<Use *> listOptions(const Loop &L) {
  SmallVector<Use *> Options;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (Value *Condition = conditionOf(I); Condition &&
                                             !isa<Constant>(Condition) &&
                                             L.isLoopInvariant(Condition))
        Options.push_back(&I.getOperandUse(0));
  return Options;
}

/// Whether enough of \p L depends on options that all threads agree on.
static bool testsOptions(const Loop &L) {
  constexpr unsigned Several = 4;
  if (!L.isInnermost())
    return false;
  unsigned Steps = 0;
  for (Use *Option : listOptions(L)) {
    auto *Choice = cast<Instruction>(Option->getUser());
    if (!seemsUniform(*Option))
      continue;
    Steps += Choice->isTerminator()
                 ? Several
                 : 1 + std::max(stepsOf(Choice->getOperand(1), L),
                                stepsOf(Choice->getOperand(2), L)) /
                           2;
  }
  return Steps >= Several;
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
  auto Loops = Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder();
  erase_if(Loops, [](const Loop *L) { return !testsOptions(*L); });
  if (Loops.empty())
    return PreservedAnalyses::all();
  // LLVM would copy the loops for the other tests as well.
  for (const Loop *L : Loops)
    for (Use *Option : listOptions(*L))
      if (!seemsUniform(*Option))
        anchor(*Option);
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
  Passes.run(F, Analyses);
  return PreservedAnalyses::none();
}

} // namespace spancc
