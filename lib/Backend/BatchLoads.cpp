// A thread of `for (I = Start; I < N; I += Stride)` waits for memory once per
// iteration, and one load per thread is too few to keep that memory busy.
// Unrollers pass such loops by, as their trip count takes a division. This
// chooses the loops that a Batcher rewrites.

#include "BatchSizes.h"
#include "Batcher.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LoopPeel.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include <map>

namespace spancc {

using namespace llvm;

/// Whether \p Block ends a reduction, and then the threads that have no element
/// to use it for. They skip what follows from its result, if that test is
/// first.
static bool endsIdleThreads(const BasicBlock &Block) {
  return any_of(Block, isCollective) &&
         any_of(successors(&Block), [](const BasicBlock *Next) {
           return isa<ReturnInst>(Next->front());
         });
}

/// Whether the loop strides by the block, and a test of its own comes first.
static bool followsOwnTest(const StridedLoop &Strided, const LoopInfo &Loops) {
  BasicBlock *Before = Strided.Loop->getLoopPreheader()->getSinglePredecessor();
  return Before && Loops.getLoopFor(Before) == Strided.Loop->getParentLoop() &&
         !isa<Constant>(Strided.Step) && !isGridSize(Strided.Step) &&
         !endsIdleThreads(*Before);
}

/// Whether each thread has a bound of its own, as for a list of neighbours, and
/// the trips that batches leave over can be made together.
static bool endsAtOwnBound(const StridedLoop &Strided) {
  const Loop &L = *Strided.Loop;
  BasicBlock *Latch = L.getLoopLatch();
  auto IsCarried = [&](PHINode &Result) {
    Value *Last = Result.getIncomingValueForBlock(Latch);
    return L.isLoopInvariant(Last) ||
           any_of(L.getHeader()->phis(), [&](PHINode &Phi) {
             return Phi.getIncomingValueForBlock(Latch) == Last;
           });
  };
  return !Strided.Loads.empty() && !isUniform(Strided.Bound) &&
         isa<Constant>(Strided.Step) &&
         Strided.Bound->getType() == Strided.Index->getType() &&
         all_of(L.getExitBlock()->phis(), IsCarried);
}

/// Whether the loop multiplies a counter that goes up by ones by a constant, as
/// in `Points[3 * J]`. LLVM forgets that its copies' products do not overflow,
/// and would give each an address of its own.
static bool scalesCounter(const StridedLoop &Strided) {
  const auto *Step = dyn_cast<ConstantInt>(Strided.Step);
  return Step && Step->isOne() && any_of(Strided.Index->users(), [](User *U) {
           return isa<MulOperator, ShlOperator>(U) &&
                  isa<Constant>(U->getOperand(1));
         });
}

namespace {

struct Candidate {
  StridedLoop Strided;
  BatchSizes Sizes;
  bool JoinsTests, Meets;
  /// Whether nvcc makes as many copies, and our unroller would make none.
  bool IsFree;

  Function &function() const { return *Strided.Index->getFunction(); }
  /// Whether the first trip is made alone. That would leave a reduction's even
  /// batches almost a whole one over.
  bool peels() const {
    return isGridSize(Strided.Step) &&
           (Sizes.front() % 2 || !reducesOverGrid(Strided) ||
            !isUnrolledByNvcc(Strided));
  }
  /// Roughly how many instructions batching adds.
  unsigned growth() const {
    constexpr unsigned Checks = 60, SlowPath = 20;
    return Checks * Sizes.size() +
           (sum_of(Sizes) + peels()) *
               (Strided.Size + SlowPath * countSlowPaths(*Strided.Loop));
  }
};

} // namespace

static void addCandidates(Function &F, FunctionAnalysisManager &Analyses,
                          std::vector<Candidate> &Found) {
  const LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  for (Loop *L : Loops.getLoopsInPreorder()) {
    TransformationMode Pragma = hasUnrollTransformation(L);
    if (Pragma & TM_Disable)
      continue;
    std::optional<StridedLoop> Strided = findStridedLoop(*L, Analyses);
    if (!Strided)
      continue;
    auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
    auto Sizes = (Pragma == TM_Unspecified ? chooseSizes
                                           : obeyPragma)(*Strided, Evolution);
    if (!Sizes.empty())
      Found.push_back({*Strided, Sizes, followsOwnTest(*Strided, Loops),
                       endsAtOwnBound(*Strided),
                       Pragma != TM_Unspecified || isUnrolledByNvcc(*Strided) ||
                           (cannotOverflow(*Strided) &&
                            !Evolution.hasLoopInvariantBackedgeTakenCount(L))});
  }
}

/// The copies double the time that a small kernel takes to compile, so a file
/// may grow only so far beyond nvcc's. Short loops come first, as they also
/// gain the most.
static void keepAffordable(std::vector<Candidate> &All, Module &M) {
  constexpr unsigned Allowance = 2000, Share = 4;
  unsigned Room = Allowance + M.getInstructionCount() / Share;
  std::multimap<std::pair<unsigned, StringRef>, Candidate> Sorted;
  for (Candidate &Next : All)
    Sorted.emplace(std::pair(Next.growth(), Next.function().getName()), Next);
  All.clear();
  for (Candidate &Next : make_second_range(Sorted)) {
    unsigned Cost = Next.IsFree ? 0 : Next.growth();
    if (Cost > Room)
      continue;
    Room -= Cost;
    All.push_back(Next);
  }
}

/// A grid often leaves each thread one trip, which then waits for no test.
static void peelFirstTrip(Loop &L, FunctionAnalysisManager &Analyses) {
  Function &F = *L.getHeader()->getParent();
  ValueToValueMapTy Copies;
  peelLoop(&L, 1, /*PeelLast=*/false, &Analyses.getResult<LoopAnalysis>(F),
           &Analyses.getResult<ScalarEvolutionAnalysis>(F),
           Analyses.getResult<DominatorTreeAnalysis>(F),
           &Analyses.getResult<AssumptionAnalysis>(F), /*PreserveLCSSA=*/true,
           Copies);
}

PreservedAnalyses BatchLoadsPass::run(Module &M,
                                      ModuleAnalysisManager &Analyses) {
  FunctionAnalysisManager &OfFunctions =
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  std::vector<Candidate> Chosen;
  for (Function &F : M)
    if (!F.isDeclaration())
      addCandidates(F, OfFunctions, Chosen);
  keepAffordable(Chosen, M);
  for (const Candidate &Next : Chosen) {
    Loop &L = *Next.Strided.Loop;
    if (Next.peels())
      peelFirstTrip(L, OfFunctions);
    // The tests of a walk down a column are then the same for each batch.
    if (!all_of(Next.Strided.Hazards, std::mem_fn(&Hazard::Grows)) ||
        scalesCounter(Next.Strided))
      addRunningPointers(
          L, OfFunctions.getResult<ScalarEvolutionAnalysis>(Next.function()),
          OfFunctions.getResult<DominatorTreeAnalysis>(Next.function()));
  }
  // A function's analyses are out of date once its first loop has changed.
  std::deque<Batcher> Batchers;
  for (const Candidate &Next : Chosen) {
    SCEVExpander Expander(
        OfFunctions.getResult<ScalarEvolutionAnalysis>(Next.function()), "");
    Batchers.emplace_back(Next.Strided, Next.Sizes.front(), Expander);
  }
  for (auto [Index, Next] : enumerate(Chosen)) {
    auto Run = [&](Batcher &Batches) {
      Batches.run();
      if (Next.Meets)
        Batches.meetBeforeRest();
    };
    Run(Batchers[Index]);
    if (Next.Sizes.size() > 1)
      Run(Batchers.emplace_back(Batchers[Index], Next.Sizes.back()));
  }
  for (Batcher &Next : Batchers)
    Next.sinkSetup();
  for (auto [Index, Next] : enumerate(Chosen))
    if (Next.JoinsTests)
      Batchers[Index].joinTests();
  for (const Candidate &Next : Chosen)
    OfFunctions.invalidate(Next.function(), PreservedAnalyses::none());
  auto Kept = PreservedAnalyses::allInSet<AllAnalysesOn<Function>>();
  Kept.preserve<FunctionAnalysisManagerModuleProxy>();
  return Kept;
}

} // namespace spancc
