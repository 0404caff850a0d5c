// The optimisation pipeline for device code: LLVM's -O3 with our passes, less
// what serves only a CPU, and less the repeats that find next to nothing.

#include "GlobalOptions.h"
#include "Optimizations.h"
#include "Steps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/ArgumentPromotion.h"

namespace spancc {

using namespace llvm;

/// The settings that LLVM offers only as global options.
static void tuneLikeNvcc() {
  const std::pair<StringRef, unsigned> Settings[] = {
      // Some 2,000 instructions, also where ChooseInliningPass has no budget
      // left.
      {"inline-threshold", 1000},
      // As under -O3.
      {"unroll-threshold-default", 300},
      // A few options of a small loop.
      {"unswitch-threshold", 120},
      // PartialUnrollingPass decides on these.
      {"unroll-allow-partial", false},
      {"unroll-runtime", false},
      // addRunningPointers takes its place.
      {"disable-lsr", true},
      // A load that moves down to its use is waited for longer, and ptxas
      // places the rest itself.
      {"instcombine-code-sinking", false},
      {"disable-machine-sink", true},
      // A choice between two short 64-bit computations needs no branch.
      {"two-entry-phi-node-folding-threshold", 8},
      // A counter that is tested with != may overflow, for all that LLVM knows.
      {"disable-lftr", true},
      // A 64-bit counter takes two registers and two additions.
      {"indvars-widen-indvars", false},
      // Threads that a table sends apart take turns, and ptxas builds its own
      // tables for a long switch.
      {"min-jump-table-entries", 1 << 30},
      // `#pragma unroll` is how arrays get into registers, so it must be
      // obeyed.
      {"pragma-unroll-threshold", 1 << 17}};
  for (auto [Name, Value] : Settings)
    setOption(Name, Value);
}

constexpr StringLiteral Prepare = R"(
  globaldce, flatten, target-start,
  function<eager-inv>(
    call-effects, lower-expect, special-cases, anchored(simplifycfg), sroa,
    early-cse),
  math-calls, ipsccp, globalopt, always-inline,
  require<globals-aa>, function(invalidate<aa>),)";

/// Each function goes through this once its callees are inlined. It lacks
/// reassociate, which forgets that an index does not overflow. Branches share
/// their ends and join their tests first, as hoisting would keep them apart.
constexpr StringLiteral Simplify = R"(
  cgscc(devirt<4>(
    function(twin-calls, equal-calls), choose-inlining, inline,
    function-attrs<skip-non-recursive-function-attrs>, argpromotion,
    function<eager-inv;no-rerun>(
      volatile-locals, chosen-structs, sroa, early-cse<memssa>, double-words,
      vector-arms, reversals,
      anchored(simplifycfg<switch-range-to-icmp; sink-common-insts>),
      instcombine<no-verify-fixpoint>, leftover-copies, aggressive-instcombine,
      anchored(simplifycfg), anchored(speculative-execution),
      tailcallelim, wide-bounds, short-counters, constraint-elimination,
      loop-mssa(
        loop-instsimplify, loop-simplifycfg, certain-invariants,
        loop-rotate, invariants, simple-loop-unswitch),
      anchored(simplifycfg<switch-range-to-icmp>),
      instcombine<no-verify-fixpoint>, leftover-copies,
      loop-simplify, lcssa, interiors, loop-simplify, first-guarded-invariants,
      loop(
        bit-counts, indvars, choose-full-unrolling, loop-deletion,
        loop-unroll-full),
      sroa, vector-arms, mldst-motion, value-numbering, sccp, bdce,
      instcombine<no-verify-fixpoint>, leftover-copies,
      repeated-guards, correlated-propagation, wide-divisions,
      adce, memcpyopt, dse,
      loop-mssa(invariants),
      anchored(simplifycfg<switch-range-to-icmp; switch-to-arithmetic;
                           hoist-common-insts; sink-common-insts>),
      instcombine<no-verify-fixpoint>, leftover-copies, reference-alignment),
    function-attrs, function(require<should-not-run-function-passes>))),
  function(invalidate<should-not-run-function-passes>),
  cgscc(members-as-arguments),
  deadargelim, globalopt, globaldce, elim-avail-extern, rpo-function-attrs,
  recompute-globalsaa,)";

/// By now the loops have their final shape. InvariantDivisionPass comes after
/// div-rem-pairs, which computes a remainder from the quotient. The last
/// simplifycfg joins `A && B` where B takes a few instructions, as two nested
/// branches are more than ptxas predicates.
constexpr StringLiteral Finish = R"(
  function(
    lower-constant-intrinsics, nvvm-intr-range, long-divisions, equal-phis,
    twin-phis, normal-arguments, product-order, copies, read-only-loads,
    unswitching, short-arms,
    loop(loop-rotate), bounds-checks, accumulators, loop-simplify,
    guarded-invariants, inclusive-bounds, carried-stores, lcssa, own-trips,
    loop-simplify, lcssa, interiors),
  batch-loads,
  function<eager-inv>(
    loop-simplify, lcssa, partial-unrolling, loop-unroll<O3>,
    only-elements, unions, sroa<preserve-cfg>, chosen-stores, tiny-arrays,
    arrays-in-loops,
    quotients, swaps, infer-alignment,
    instcombine<no-verify-fixpoint>, either-tests, nested-guards,
    anchored(simplifycfg<forward-switch-cond; switch-range-to-icmp;
                         switch-to-arithmetic; switch-to-lookup; no-keep-loops;
                         hoist-common-insts; sink-common-insts>),
    repeated-guards, tile-counters, loop-mssa(last-invariants),
    alignment-from-assumptions, instsimplify, div-rem-pairs,
    anchored(simplifycfg<switch-range-to-icmp; switch-to-arithmetic;
                         bonus-inst-threshold=5; speculate-unpredictables>),
    last-short-arms, last-offsets, matrix-addresses, variable-alignment,
    loop-simplify,
    conversions, invariant-division, distances, float-selection, halves,
    loop-shape),
  global-pointers, globaldce, passed-spaces, constmerge)";

static std::string pipeline(const DeviceOptions &Options) {
  if (!Options.Optimize)
    return "globaldce,default<O0>,globaldce";
  std::string Text = (Prepare + Simplify + Finish).str();
  erase_if(Text, isSpace);
  return Text;
}

template <typename Manager, typename Pass>
static void addName(PassBuilder &Builder, StringRef Name, auto... Settings) {
  Builder.registerPipelineParsingCallback(
      [=](StringRef Wanted, Manager &Passes,
          ArrayRef<PassBuilder::PipelineElement>) {
        if (Wanted == Name)
          Passes.addPass(Pass(Settings...));
        return Wanted == Name;
      });
}

static void nameOwnPasses(PassBuilder &B, const DeviceOptions &Options,
                          bool HasFreeThreads) {
  // NVPTX's first passes do not know the architecture if they are named.
  B.registerPipelineParsingCallback(
      [&B](StringRef Wanted, ModulePassManager &Passes,
           ArrayRef<PassBuilder::PipelineElement>) {
        if (Wanted == "target-start")
          B.invokePipelineStartEPCallbacks(Passes, OptimizationLevel::O3);
        return Wanted == "target-start";
      });
  B.registerPipelineParsingCallback(
      [&B](StringRef Wanted, FunctionPassManager &Passes,
           ArrayRef<PassBuilder::PipelineElement> Inner) {
        if (Wanted != "anchored")
          return false;
        AnchoredPass Anchored;
        cantFail(B.parsePassPipeline(Anchored.Inner, Inner.front().Name));
        Passes.addPass(std::move(Anchored));
        return true;
      });
  using OnFunctions = FunctionPassManager;
  addName<ModulePassManager, BatchLoadsPass>(B, "batch-loads");
  addName<ModulePassManager, FlattenPass>(B, "flatten");
  addName<ModulePassManager, GlobalPointersPass>(B, "global-pointers");
  addName<ModulePassManager, MathCallsPass>(B, "math-calls", Options.FastMath);
  addName<ModulePassManager, PassedSpacesPass>(B, "passed-spaces");
  // A struct that a call takes would otherwise be on the stack.
  constexpr unsigned MaxMembers = 32;
  addName<CGSCCPassManager, ArgumentPromotionPass>(B, "members-as-arguments",
                                                   MaxMembers);
  addName<CGSCCPassManager, ChooseInliningPass>(B, "choose-inlining");
  addName<OnFunctions, AccumulatorsPass>(B, "accumulators");
  addName<OnFunctions, ArraysInLoopsPass>(B, "arrays-in-loops");
  addName<OnFunctions, BoundsChecksPass>(B, "bounds-checks");
  addName<OnFunctions, CallEffectsPass>(B, "call-effects");
  addName<OnFunctions, CarriedStoresPass>(B, "carried-stores");
  addName<OnFunctions, ChosenStoresPass>(B, "chosen-stores");
  addName<OnFunctions, ChosenStructsPass>(B, "chosen-structs");
  addName<OnFunctions, ConversionsPass>(B, "conversions");
  addName<OnFunctions, CopiesPass>(B, "copies");
  addName<OnFunctions, DistancesPass>(B, "distances");
  addName<OnFunctions, DoubleWordsPass>(B, "double-words");
  addName<OnFunctions, EitherTestsPass>(B, "either-tests");
  addName<OnFunctions, EqualCallsPass>(B, "equal-calls");
  addName<OnFunctions, EqualPhisPass>(B, "equal-phis");
  addName<OnFunctions, FloatSelectionPass>(B, "float-selection");
  addName<OnFunctions, GuardedInvariantsPass>(B, "guarded-invariants", false);
  addName<OnFunctions, GuardedInvariantsPass>(B, "first-guarded-invariants",
                                              true);
  addName<OnFunctions, HalvesPass>(B, "halves");
  addName<OnFunctions, InclusiveBoundsPass>(B, "inclusive-bounds");
  addName<OnFunctions, InteriorsPass>(B, "interiors");
  addName<OnFunctions, InvariantDivisionPass>(B, "invariant-division");
  addName<OnFunctions, LastOffsetsPass>(B, "last-offsets");
  addName<OnFunctions, LeftoverCopiesPass>(B, "leftover-copies");
  addName<OnFunctions, LongDivisionsPass>(B, "long-divisions");
  addName<OnFunctions, LoopShapePass>(B, "loop-shape");
  addName<OnFunctions, MatrixAddressesPass>(B, "matrix-addresses");
  addName<OnFunctions, NestedGuardsPass>(B, "nested-guards");
  addName<OnFunctions, NormalArgumentsPass>(B, "normal-arguments");
  addName<OnFunctions, OnlyElementsPass>(B, "only-elements");
  addName<OnFunctions, OwnTripsPass>(B, "own-trips");
  addName<OnFunctions, PartialUnrollingPass>(B, "partial-unrolling",
                                             HasFreeThreads);
  addName<OnFunctions, ProductOrderPass>(B, "product-order");
  addName<OnFunctions, QuotientsPass>(B, "quotients");
  addName<OnFunctions, ReadOnlyLoadsPass>(B, "read-only-loads");
  addName<OnFunctions, ReferenceAlignmentPass>(B, "reference-alignment");
  addName<OnFunctions, RepeatedGuardsPass>(B, "repeated-guards");
  addName<OnFunctions, ReversalsPass>(B, "reversals");
  addName<OnFunctions, ShortArmsPass>(B, "short-arms", false);
  addName<OnFunctions, ShortArmsPass>(B, "last-short-arms", true);
  addName<OnFunctions, ShortCountersPass>(B, "short-counters");
  addName<OnFunctions, SpecialCasesPass>(B, "special-cases");
  addName<OnFunctions, SwapsPass>(B, "swaps");
  addName<OnFunctions, TileCountersPass>(B, "tile-counters");
  addName<OnFunctions, TinyArraysPass>(B, "tiny-arrays");
  addName<OnFunctions, TwinCallsPass>(B, "twin-calls");
  addName<OnFunctions, TwinPhisPass>(B, "twin-phis");
  addName<OnFunctions, UnionsPass>(B, "unions");
  addName<OnFunctions, UnswitchingPass>(B, "unswitching");
  addName<OnFunctions, ValueNumberingPass>(B, "value-numbering");
  addName<OnFunctions, VariableAlignmentPass>(B, "variable-alignment");
  addName<OnFunctions, VectorArmsPass>(B, "vector-arms");
  addName<OnFunctions, VolatileLocalsPass>(B, "volatile-locals");
  addName<OnFunctions, WideBoundsPass>(B, "wide-bounds");
  addName<OnFunctions, WideDivisionsPass>(B, "wide-divisions");
  addName<LoopPassManager, LoopInvariantsPass>(B, "invariants");
  addName<LoopPassManager, LoopInvariantsPass>(B, "last-invariants", true,
                                               false);
  addName<LoopPassManager, LoopInvariantsPass>(B, "certain-invariants", false);
  addName<LoopPassManager, BitCountsPass>(B, "bit-counts");
  addName<LoopPassManager, ChooseFullUnrollingPass>(B, "choose-full-unrolling");
}

void optimize(Module &M, TargetMachine &Machine, Arch Target,
              const DeviceOptions &Options) {
  TimeTraceScope Timer("Optimise");
  tuneLikeNvcc();
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraph;
  ModuleAnalysisManager Modules;
  PassBuilder Builder(&Machine);
  registerAliasAnalyses(Functions, Machine);
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(CallGraph);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, CallGraph, Modules);
  nameOwnPasses(Builder, Options, Target.Number >= Volta);

  ModulePassManager Passes;
  cantFail(Builder.parsePassPipeline(Passes, pipeline(Options)));
  Passes.run(M, Modules);
  if (Target.Number >= Volta && Options.Optimize)
    markRecursions(M);
  protectBarriers(M);
  spareLargeFunctions(M);
  // The machine that emits the PTX is made after this, and reads the option.
  setOption("nvptx-short-ptr", Options.Optimize && shortenPointers(M));
}

} // namespace spancc
