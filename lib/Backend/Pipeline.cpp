// The optimisation pipeline for device code.

#include "Steps.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

namespace spancc {

using namespace llvm;

void optimize(Module &M, TargetMachine &Machine, const DeviceOptions &Options) {
  TimeTraceScope Timer("Optimise");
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

  ModulePassManager Passes;
  Passes.addPass(GlobalDCEPass());
  Passes.addPass(Builder.buildPerModuleDefaultPipeline(
      Options.Optimize ? OptimizationLevel::O3 : OptimizationLevel::O0));
  Passes.addPass(GlobalDCEPass());
  Passes.run(M, Modules);
}

} // namespace spancc
