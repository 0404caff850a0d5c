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

/// The settings that LLVM offers only as global options.
static void tuneLikeNvcc() {
  const std::pair<StringRef, unsigned> Settings[] = {
      {"unroll-partial-threshold", 250},
      {"unroll-max-count", DefaultUnrollCount},
      {"scev-cheap-expansion-budget", TripCountBudget},
      // ptxas unrolls small loops further, if their remainder comes first and
      // their counter has 32 bits.
      {"unroll-runtime-epilog", false},
      {"indvars-widen-indvars", false},
      // `#pragma unroll` is how arrays get into registers, so it must be
      // obeyed, also in a loop that may end early.
      {"pragma-unroll-threshold", 1 << 17},
      {"unroll-max-upperbound", 128}};
  for (auto [Name, Value] : Settings)
    cl::getRegisteredOptions().lookup(Name)->addOccurrence(
        0, Name, std::to_string(Value));
}

static void addOwnPasses(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(createModuleToFunctionPassAdaptor(PureAssemblyPass()));
      });
  // By now the loops have their final shape, and are not yet partly unrolled.
  Builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(NormalArgumentsPass());
        Passes.addPass(LoopSimplifyPass());
        Passes.addPass(LCSSAPass());
        Passes.addPass(UnrollingPass());
        Passes.addPass(LoopSimplifyPass());
        Passes.addPass(LCSSAPass());
        Passes.addPass(BatchLoadsPass());
      });
  // By now a remainder is computed from the quotient, where both are used.
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        FunctionPassManager Last;
        Last.addPass(LoopSimplifyPass());
        Last.addPass(InvariantDivisionPass());
        Passes.addPass(createModuleToFunctionPassAdaptor(std::move(Last)));
      });
}

void optimize(Module &M, TargetMachine &Machine, const DeviceOptions &Options) {
  TimeTraceScope Timer("Optimise");
  tuneLikeNvcc();
  PipelineTuningOptions Tuning;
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
  Passes.addPass(Builder.buildPerModuleDefaultPipeline(
      Options.Optimize ? OptimizationLevel::O3 : OptimizationLevel::O0));
  Passes.addPass(GlobalDCEPass());
  Passes.run(M, Modules);
}

} // namespace spancc
