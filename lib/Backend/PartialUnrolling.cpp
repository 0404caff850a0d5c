// Joins a few trips of a loop, at least where nvcc does. LLVM's own choice
// passes by loops that involve other threads.

#include "GlobalOptions.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "Unrolling.h"
#include "Vectors.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace llvm::PatternMatch;

/// The most instructions that the joined trips may have.
constexpr unsigned PartialBudget = 220;
/// Less is gained where threads meet, as no load moves past that. A bare pragma
/// asks for the larger budget.
constexpr unsigned CollectiveBudget = 100;
/// ptxas does move loads past shuffles and votes.
constexpr unsigned WarpBudget = 180;
/// For all the places of a window in a tile.
constexpr unsigned WindowBudget = 600;
/// The steps of a shallow tile, and the sums of a large one.
constexpr unsigned ShallowTile = 8, LargeTile = 64;
/// A remainder is most of a short loop, so its loads should overlap too.
constexpr unsigned MaxUnrolledRemainder = 12;
/// An inner loop, as over a filter's width, is more often short.
constexpr unsigned MaxInnerRemainder = 55;

/// What ptxas adds to an iteration: the steps of an exact division or root, and
/// the scaling of subnormals for an approximate function.
static uint64_t hiddenSizeOf(const Loop &L) {
  constexpr uint64_t SlowPath = 10, Scaling = 3;
  auto Scales = [](const Instruction &I) {
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    StringRef Name = Call ? Call->getCalledFunction()->getName() : "";
    return Name.contains(".approx") && !Name.contains(".ftz");
  };
  return SlowPath * countSlowPaths(L) + Scaling * countIn(L, Scales);
}

namespace {

/// Hides from the unroller, while it lives, that calls involve other threads.
class HiddenConvergence {
public:
  HiddenConvergence(Function &F, ArrayRef<CallBase *> Calls) : F(F) {
    for (CallBase *Call : Calls) {
      Call->removeFnAttr(Attribute::Convergent);
      Call->addFnAttr(Attribute::get(F.getContext(), Mark));
      if (Function *Callee = Call->getCalledFunction();
          Callee && Callee->isConvergent()) {
        Callee->setNotConvergent();
        Callees.push_back(Callee);
      }
    }
  }
  ~HiddenConvergence() {
    for (Function *Callee : Callees)
      Callee->setConvergent();
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->hasFnAttr(Mark)) {
        Call->removeFnAttr(Mark);
        Call->setConvergent();
      }
  }

private:
  static constexpr StringLiteral Mark = "spancc-convergent";
  Function &F;
  SmallVector<Function *> Callees;
};

} // namespace

/// Whether it takes a division by a variable to count the trips of \p L. One
/// that gave the loop its bounds, as the size of a chunk, is made already.
static bool hasCostlyTrips(const Loop &L, ScalarEvolution &Evolution) {
  SCEVExpander Expander(Evolution, "");
  const SCEV *Repeats = Evolution.getBackedgeTakenCount(&L);
  return !isa<SCEVCouldNotCompute>(Repeats) &&
         SCEVExprContains(Repeats, [&](const SCEV *Part) {
           const auto *Division = dyn_cast<SCEVUDivExpr>(Part);
           return Division && !isa<SCEVConstant>(Division->getRHS()) &&
                  !Expander.hasRelatedExistingExpansion(
                      Division, L.getLoopPreheader()->getTerminator(),
                      const_cast<Loop *>(&L));
         });
}

/// How many instructions of \p L are of \p Kind, and access global memory.
static unsigned countGlobal(const Loop &L, bool (*Kind)(const Instruction &)) {
  return countIn(L, [&](const Instruction &I) {
    return Kind(I) && stateSpaceOf(I.getOperand(0)) == ADDRESS_SPACE_GLOBAL;
  });
}

/// How many loads \p L makes from global memory, once the items of each aligned
/// pack are one.
static unsigned countLoads(const Loop &L) {
  SmallDenseMap<const Value *, uint64_t> Widths;
  return countIn(L, [&](const Instruction &I) {
    if (!readsGlobal(I))
      return false;
    int64_t Offset = 0;
    uint64_t &Width = Widths[GetPointerBaseWithConstantOffset(
        I.getOperand(0), Offset, I.getDataLayout())];
    if (!Offset)
      Width = std::min(getLoadStoreAlignment(&I).value(), VectorBytes);
    return !Offset || uint64_t(Offset) >= Width;
  });
}

/// How many copies suit a loop that loads matrix fragments from global memory.
/// Four fragments, or deep ones, give the memory enough to do, and copies only
/// take registers. The sums of a large tile take most of those anyway.
static std::optional<unsigned> mostForFragments(const Loop &L) {
  constexpr unsigned Many = 4, ManySums = 128;
  auto IsDeep = [](const Instruction &I) {
    return isMatrixAccess(I) &&
           cast<CallBase>(I).getCalledFunction()->getName().contains("k16");
  };
  if (countGlobal(L, isMatrixAccess) < Many && !countGlobal(L, IsDeep))
    return std::nullopt;
  return range_size(L.getHeader()->phis()) < ManySums ? 1 : 2;
}

/// Each level of a recursion saves the registers that it uses, so copies cost
/// even where they never run.
static bool recurses(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->getCalledFunction() == I.getFunction();
}

/// Whether copies of \p L may take its kernel past the registers that a block
/// of 1,024 threads gets, though it suits blocks of any size.
static bool crowdsLargeBlocks(const Loop &L) {
  const Function &F = *L.getHeader()->getParent();
  return isDeep(L) && worksInDouble(L) && !F.hasFnAttribute("nvvm.maxntid") &&
         any_of(instructions(F), isAlignedBarrier);
}

static bool countsWide(const Loop &L, ScalarEvolution &Evolution) {
  const SCEV *Trips = Evolution.getBackedgeTakenCount(&L);
  return !isa<SCEVCouldNotCompute>(Trips) && Trips->getType()->isIntegerTy(64);
}

/// How many of \p Count copies are worth their registers. Loops around \p L
/// hold their own state and often leave it few trips, and 64-bit indices take
/// two registers each.
static uint64_t fitToRegisters(const Loop &L, uint64_t Count,
                               ScalarEvolution &Evolution) {
  constexpr unsigned Small = 8, Medium = 12, Several = 4;
  if (Count < 2 || crowdsLargeBlocks(L))
    return 1;
  if (Evolution.getSmallConstantTripCount(&L))
    return Count;
  bool IsWide = countsWide(L, Evolution);
  bool HasOwnTrips = !isUniform(Evolution.getBackedgeTakenCount(&L));
  // A tile of sums gains more from its shared loads.
  unsigned WideLoads = IsWide && !fillsRegisterTile(L) ? countLoads(L) : 0;
  if ((isDeep(L) && HasOwnTrips && countSlowPaths(L)) ||
      (!L.isOutermost() && WideLoads && sizeOf(L) >= Medium))
    return 1;
  if ((isDeep(L) && IsWide && sizeOf(L) >= Small) || WideLoads >= Several)
    return Count / 2;
  return Count;
}

/// How many iterations to join, where the source does not say.
static unsigned chooseCount(const Loop &L, unsigned Budget,
                            ScalarEvolution &Evolution) {
  if (!L.isInnermost() || !L.getExitingBlock() ||
      !Evolution.hasLoopInvariantBackedgeTakenCount(&L) ||
      hasCostlyTrips(L, Evolution) || countIn(L, recurses))
    return 1;
  uint64_t Trips = Evolution.getSmallConstantTripCount(&L);
  // A walk over a tile has no remainder, and its copies share wider loads.
  if (Trips && Budget == PartialBudget && L.getNumBlocks() == 1 &&
      indexesArray(L, ADDRESS_SPACE_SHARED, Evolution)) {
    // A large tile of sums has no registers for the counter and the pointers.
    if (Trips <= ShallowTile &&
        range_size(L.getHeader()->phis()) >= LargeTile &&
        sizeOf(L) <= PartialBudget / 2)
      return Trips;
    // An odd number is a window's width, and its trips read much the same.
    if (Trips % 2 && Trips * sizeOf(L) <= WindowBudget && !countLoads(L))
      return Trips;
    Budget *= 2;
  }
  uint64_t Count = bit_floor(Budget / (sizeOf(L) + hiddenSizeOf(L)));
  // If one iteration gives the memory enough to do, copies only take registers.
  constexpr unsigned ManyLoads = 6, VeryMany = 10, TooMany = 16;
  unsigned Loads = countLoads(L);
  bool IsStencil = Loads >= ManyLoads && countIn(L, mayWriteGlobal);
  if (Loads >= (Count == 2 ? ManyLoads : TooMany) ||
      (IsStencil && L.getNumBlocks() > 1))
    return 1;
  // Threads that share out a row soon are through it.
  bool SharesRow =
      Loads >= ManyLoads && !isUniform(Evolution.getBackedgeTakenCount(&L));
  if (Count > 2 && (Loads >= VeryMany || IsStencil || SharesRow))
    Count = 2;
  // So many trips overlap in the registers that askForRoom asks for.
  constexpr unsigned Pairs = 8;
  if (!Trips && Count >= Pairs && meetsAllBodies(L))
    return Pairs;
  Count = std::min<uint64_t>(Count, mostForFragments(L).value_or(32));
  // A larger count leaves too many iterations to the remainder.
  while (Count > 4 && (!Trips || Trips % Count))
    Count /= 2;
  Count = fitToRegisters(L, Count, Evolution);
  uint64_t Most = Evolution.getSmallConstantMaxTripCount(&L);
  return Most && Most < Count ? 1 : Count;
}

/// A tiny loop over neighbours often has but a few trips, and a remainder that
/// comes first must hand on its pointers. Over a filter's taps, of which all
/// threads have as many, that is still the faster order.
static bool wantsRemainderLast(const Loop &L, ScalarEvolution &Evolution) {
  constexpr unsigned Tiny = 6;
  return sizeOf(L) <= Tiny && !isUniform(Evolution.getBackedgeTakenCount(&L)) &&
         any_of(L.getHeader()->phis(), [&](PHINode &Phi) {
           return match(Phi.getIncomingValueForBlock(L.getLoopLatch()),
                        m_Add(m_Specific(&Phi), m_One()));
         });
}

/// Whether the trips that the copies of \p L leave over get no loop.
static bool wantsFlatRemainder(const Loop &L, std::optional<int> Asked,
                               ScalarEvolution &Evolution) {
  constexpr int FewCopies = 4;
  if (Asked && Evolution.getSmallConstantTripCount(&L))
    return true;
  // ptxas has the warp read constants as one only in loops, and decides so for
  // all uses of an address.
  if (L.isOutermost() && indexesArray(L, ADDRESS_SPACE_CONST, Evolution))
    return false;
  return Asked.value_or(0) <= FewCopies &&
         sizeOf(L) <=
             (L.isOutermost() ? MaxUnrolledRemainder : MaxInnerRemainder);
}

/// What the address of \p I costs in each trip: one for a step that is no
/// constant, and two for a product of its own.
static unsigned addressCost(Instruction &I, const Loop &L,
                            ScalarEvolution &Evolution) {
  if (!isa<LoadInst>(I))
    return 0;
  const SCEV *Address = Evolution.getSCEV(I.getOperand(0));
  if (const auto *Walk = dyn_cast<SCEVAddRecExpr>(Address))
    return Walk->getLoop() == &L && !isa<SCEVConstant>(Walk->getOperand(1));
  return 2 * SCEVExprContains(Address, [&](const SCEV *Part) {
           return isa<SCEVMulExpr>(Part) &&
                  !Evolution.isLoopInvariant(Part, &L) &&
                  Part->operands().size() >
                      1U + isa<SCEVConstant>(Part->operands().front());
         });
}

/// More copies of a loop that counts in 64 bits take ptxas long, and often gain
/// nothing: each one's loads wait for the stores before them, or for registers
/// that the addresses fill.
static bool isWideAndWaits(const Loop &L, ScalarEvolution &Evolution) {
  if (!countsWide(L, Evolution))
    return false;
  unsigned Cost = 0;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (isPlainWrite(I) || (Cost += addressCost(I, L, Evolution)) >= 2)
        return true;
  return false;
}

/// Whether \p L is a tiny loop that ends when it finds something. Its time goes
/// on the branch back.
static bool isSearch(const Loop &L, ScalarEvolution &Evolution) {
  constexpr unsigned Tiny = 8;
  return L.isInnermost() && !L.getExitingBlock() && sizeOf(L) <= Tiny &&
         !isa<SCEVCouldNotCompute>(
             Evolution.getExitCount(&L, L.getLoopLatch()));
}

/// The trips of a small loop that all threads make as many of, though each
/// starts elsewhere: as when a block of a known size copies a tile. Or zero.
static unsigned countEvenTrips(const Loop &L, ScalarEvolution &Evolution) {
  unsigned Most = Evolution.getSmallConstantMaxTripCount(&L);
  return L.isInnermost() && Most * sizeOf(L) <= FullBudget &&
                 hasEvenTrips(L, Evolution)
             ? Most
             : 0;
}

/// The copies for a short loop with a constant bound that may end early, as on
/// convergence. Only the last of them tests the bound. Or zero.
static unsigned countForEarlyEnd(const Loop &L, ScalarEvolution &Evolution) {
  constexpr unsigned MaxCopies = 16, MaxTrips = 1 << 20;
  unsigned Most = Evolution.getSmallConstantMaxTripCount(&L);
  if (!L.isInnermost() || Evolution.hasLoopInvariantBackedgeTakenCount(&L) ||
      Most > MaxTrips || stepsByVariable(L) ||
      countIn(L, std::mem_fn(&Instruction::mayWriteToMemory)))
    return 0;
  unsigned Count = std::min<uint64_t>(
      {Most, MaxCopies, FullBudget / (sizeOf(L) + hiddenSizeOf(L))});
  while (Count && Most % Count)
    --Count;
  return Count;
}

/// The most trips of a small loop up to `min(First + 3, N)`, as over a window
/// that an edge may cut. Or zero.
static unsigned countWindow(const Loop &L, ScalarEvolution &Evolution) {
  constexpr unsigned Widest = 8;
  ICmpInst *Test = L.getLatchCmpInst();
  auto *Bound = Test ? dyn_cast<MinMaxIntrinsic>(Test->getOperand(1)) : nullptr;
  if (!Bound || !Bound->isMin() ||
      Test->getPredicate() != Bound->getPredicate() || !L.isInnermost() ||
      L.getLoopLatch()->getTerminator()->getSuccessor(0) != L.getHeader())
    return 0;
  const auto *Index =
      dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Test->getOperand(0)));
  if (!Index || Index->getLoop() != &L ||
      !Index->getStepRecurrence(Evolution)->isOne())
    return 0;
  for (Value *End : Bound->args())
    if (auto Repeats = Evolution.computeConstantDifference(
            Evolution.getSCEV(End), Index->getStart());
        Repeats && Repeats->ult(Widest) && L.isLoopInvariant(End) &&
        (Repeats->getZExtValue() + 1) * sizeOf(L) <= FullBudget)
      return Repeats->getZExtValue() + 1;
  return 0;
}

/// Whether all threads read the same long row in each trip of \p L. Were its
/// address a product, ptxas would copy it to a thread's registers for each
/// load.
static bool readsOneRow(const Loop &L, ScalarEvolution &Evolution) {
  constexpr unsigned Long = 8;
  return L.isInnermost() &&
         countIn(L, [&](const Instruction &I) {
           return readsGlobal(I) &&
                  isUniform(Evolution.getSCEV(I.getOperand(0)));
         }) >= Long;
}

/// Whether \p Call names the lanes that it waits for. From sm_70 on, those may
/// come to it in different copies.
static bool namesLanes(const CallBase *Call) {
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(Call);
  StringRef Name = Intrinsic ? Call->getCalledFunction()->getName() : "";
  return Name.consume_front("llvm.nvvm.") && Name.contains(".sync") &&
         is_contained({"shfl", "vote", "match", "redux"},
                      Name.split('.').first);
}

static unsigned budgetFor(const Loop &L, ArrayRef<CallBase *> Collective) {
  if (Collective.empty() || hasUnrollTransformation(&L) == TM_ForcedByUser)
    return PartialBudget;
  return all_of(Collective, namesLanes) ? WarpBudget : CollectiveBudget;
}

static bool unroll(Loop &L, bool HasFreeThreads,
                   FunctionAnalysisManager &Analyses) {
  if (hasUnrollTransformation(&L) & TM_Disable || !L.isLoopSimplifyForm())
    return false;
  Function &F = *L.getHeader()->getParent();
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  std::optional<int> Asked =
      getOptionalIntLoopAttribute(&L, "llvm.loop.unroll.count");
  // LLVM's unroller comes next, and obeys a bare pragma where it can.
  unsigned Bound = !Asked && hasUnrollTransformation(&L) == TM_ForcedByUser
                       ? Evolution.getSmallConstantMaxTripCount(&L)
                       : 0;
  if (Bound && (Bound <= mostForEarlyEnd(L, Evolution) ||
                Evolution.getSmallConstantTripCount(&L)))
    return false;

  // It would do so for this one too, as its limit is that for local arrays.
  if (Bound && Bound <= MaxLocalBound)
    setPragma(L, "llvm.loop.unroll.runtime.disable");

  auto OnlyAddPointers = [&] {
    addRunningPointers(L, Evolution,
                       Analyses.getResult<DominatorTreeAnalysis>(F));
    return true;
  };
  // ptxas then makes the copies, and keeps their loads together.
  if (!Asked && multipliesFromGlobal(L))
    return OnlyAddPointers();

  SmallVector<CallBase *> Collective;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (isCollective(I))
        Collective.push_back(cast<CallBase>(&I));
  UnrollLoopOptions Options = {};
  Options.Count =
      Asked ? *Asked : chooseCount(L, budgetFor(L, Collective), Evolution);
  bool Searches = !Asked && Collective.empty() && isSearch(L, Evolution);
  if (Searches)
    Options.Count = 4;
  unsigned Divisor = 0, Window = 0;
  if (!Asked && Collective.empty()) {
    Window = countWindow(L, Evolution);
    Divisor = Window ? Window : countEvenTrips(L, Evolution);
    Divisor = Divisor ? Divisor : countTileTrips(L, Evolution);
    Divisor = Divisor ? Divisor : countForEarlyEnd(L, Evolution);
  }
  if (Divisor)
    Options.Count = Divisor;
  if (Options.Count < 2)
    return (readsOneRow(L, Evolution) || scalesByWideStrides(L)) &&
           OnlyAddPointers();
  // Threads that make different numbers of trips would meet in different
  // copies, some in the remainder. Without one, each copy tests for the end.
  bool NeedsRemainder =
      !Searches && !Divisor &&
      Evolution.getSmallConstantTripMultiple(&L) % Options.Count != 0;
  // That is also cheaper than a division to count what may be a single trip.
  Options.Runtime =
      NeedsRemainder && !hasCostlyTrips(L, Evolution) &&
      (Collective.empty() || isUniform(Evolution.getBackedgeTakenCount(&L)) ||
       (HasFreeThreads && all_of(Collective, namesLanes)));
  if (NeedsRemainder && !Options.Runtime && !Asked)
    return scalesByWideStrides(L) && OnlyAddPointers();
  Options.Force = Options.AllowExpensiveTripCount = Asked.has_value();
  Options.UnrollRemainder =
      Collective.empty() && wantsFlatRemainder(L, Asked, Evolution);
  // Enough for the trip count of a loop with any constant step.
  Options.SCEVExpansionBudget = 24;

  std::optional<TemporaryOption> RemainderLast;
  if (wantsRemainderLast(L, Evolution))
    RemainderLast.emplace("unroll-runtime-epilog");
  if (L.isInnermost() && !Divisor)
    addRunningPointers(L, Evolution,
                       Analyses.getResult<DominatorTreeAnalysis>(F));
  std::optional<HiddenConvergence> Hidden;
  if (Options.Runtime && !Collective.empty())
    Hidden.emplace(F, Collective);
  bool IsDone = Asked || isWideAndWaits(L, Evolution);
  bool TripsFit = tripsFitInt(L, Evolution);
  bool IsTiny = sizeOf(L) <= MaxUnrolledRemainder;
  // Or LLVM would obey the pragma for the trips that are left.
  if (Bound)
    setPragma(L, "llvm.loop.unroll.runtime.disable");
  Loop *Remainder = nullptr;
  LoopUnrollResult Result =
      UnrollLoop(&L, Options, &Analyses.getResult<LoopAnalysis>(F), &Evolution,
                 &Analyses.getResult<DominatorTreeAnalysis>(F),
                 &Analyses.getResult<AssumptionAnalysis>(F),
                 &Analyses.getResult<TargetIRAnalysis>(F),
                 &Analyses.getResult<OptimizationRemarkEmitterAnalysis>(F),
                 /*PreserveLCSSA=*/true, &Remainder);
  if (Result == LoopUnrollResult::PartiallyUnrolled && Window) {
    breakLoopBackedge(&L, Analyses.getResult<DominatorTreeAnalysis>(F),
                      Evolution, Analyses.getResult<LoopAnalysis>(F), nullptr);
    return true;
  }
  if (Result == LoopUnrollResult::PartiallyUnrolled &&
      (TripsFit || (IsTiny && !IsDone)))
    countUpToLimit(L, Options.Count, TripsFit);
  // ptxas unrolls further unless a loop is marked as done.
  if (Result == LoopUnrollResult::PartiallyUnrolled && IsDone)
    L.setLoopAlreadyUnrolled();
  return true;
}

PreservedAnalyses PartialUnrollingPass::run(Function &F,
                                            FunctionAnalysisManager &Analyses) {
  // The loops that keep their pragma are left to LLVM.
  setOption(BoundOption, MaxLocalBound);
  bool Changed = false;
  // Inner loops first, as unrolling a loop copies them.
  auto Loops = Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder();
  for (Loop *L : reverse(Loops))
    Changed |= unroll(*L, HasFreeThreads, Analyses);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace spancc
