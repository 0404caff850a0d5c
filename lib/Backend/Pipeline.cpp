// The optimisation pipeline for device code.

#include "Optimizations.h"
#include "Steps.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Utils/LCSSA.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

namespace spancc {

using namespace llvm;

static void setOption(StringRef Name, unsigned Value) {
  cl::getRegisteredOptions().lookup(Name)->addOccurrence(0, Name,
                                                         std::to_string(Value));
}

/// The settings that LLVM offers only as global options.
static void tuneLikeNvcc() {
  const std::pair<StringRef, unsigned> Settings[] = {
      // PartialUnrollingPass decides on these.
      {"unroll-allow-partial", false},
      {"unroll-runtime", false},
      // addRunningPointers takes its place.
      {"disable-lsr", true},
      // A load that moves down to its use is waited for longer, and ptxas
      // places the rest itself.
      {"instcombine-code-sinking", false},
      {"disable-machine-sink", true},
      // A 64-bit counter takes two registers and two additions.
      {"indvars-widen-indvars", false},
      // `#pragma unroll` is how arrays get into registers, so it must be
      // obeyed, also in a loop that may end early.
      {"pragma-unroll-threshold", 1 << 17},
      {"unroll-max-upperbound", MaxUnrolledBound}};
  for (auto [Name, Value] : Settings)
    setOption(Name, Value);
}

static void addOwnPasses(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(createModuleToFunctionPassAdaptor(CallEffectsPass()));
      });
  Builder.registerPeepholeEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(LeftoverCopiesPass());
      });
  Builder.registerLateLoopOptimizationsEPCallback(
      [](LoopPassManager &Passes, OptimizationLevel) {
        Passes.addPass(ChooseFullUnrollingPass());
      });
  // By now the loops have their final shape, and are not yet partly unrolled.
  Builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(NormalArgumentsPass());
        Passes.addPass(CopiesPass());
        Passes.addPass(LoopSimplifyPass());
        Passes.addPass(LCSSAPass());
        Passes.addPass(BatchLoadsPass());
        Passes.addPass(LoopSimplifyPass());
        Passes.addPass(LCSSAPass());
        Passes.addPass(PartialUnrollingPass());
      });
  // By now a remainder is computed from the quotient, where both are used.
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        FunctionPassManager Last;
        Last.addPass(MatrixAddressesPass());
        Last.addPass(VariableAlignmentPass());
        Last.addPass(LoopSimplifyPass());
        Last.addPass(InvariantDivisionPass());
        Last.addPass(FloatSelectionPass());
        Last.addPass(RecomputationPass());
        Last.addPass(BackEdgesPass());
        Passes.addPass(createModuleToFunctionPassAdaptor(std::move(Last)));
      });
}

void optimize(Module &M, TargetMachine &Machine, const DeviceOptions &Options) {
  TimeTraceScope Timer("Optimise");
  tuneLikeNvcc();
  PipelineTuningOptions Tuning;
  // nvcc leaves a call only where the copies would be thousands of
  // instructions.
  Tuning.InlinerThreshold = 1000;
  Tuning.LoopVectorization = false;
  Tuning.LoopInterleaving = false;
  Tuning.SLPVectorization = false;
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraph;
  ModuleAnalysisManager Modules;
  PassBuilder Builder(&Machine, Tuning);
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(CallGraph);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, CallGraph, Modules);

  if (Options.Optimize)
    addOwnPasses(Builder);

  ModulePassManager Passes;
  Passes.addPass(GlobalDCEPass());
  if (Options.Optimize)
    Passes.addPass(FlattenPass());
  Passes.addPass(Builder.buildPerModuleDefaultPipeline(
      Options.Optimize ? OptimizationLevel::O3 : OptimizationLevel::O0));
  Passes.addPass(GlobalDCEPass());
  Passes.run(M, Modules);
  spareLargeFunctions(M);
  // The machine that emits the PTX is made after this, and reads the option.
  setOption("nvptx-short-ptr", Options.Optimize && shortenPointers(M));
}

} // namespace spancc
