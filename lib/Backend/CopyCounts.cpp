#include "CopyCounts.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "Unrolling.h"
#include "Vectors.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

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

bool hasCostlyTrips(const Loop &L, ScalarEvolution &Evolution) {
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
    return loadsGlobalFragment(I) &&
           cast<CallBase>(I).getCalledFunction()->getName().contains("k16");
  };
  if (countIn(L, loadsGlobalFragment) < Many && !countIn(L, IsDeep))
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

bool countsWide(const Loop &L, ScalarEvolution &Evolution) {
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
  if (Evolution.getSmallConstantTripCount(&L) || meetsAllBodies(L))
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

bool namesLanes(const CallBase *Call) {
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

unsigned chooseCount(const Loop &L, ArrayRef<CallBase *> Collective,
                     ScalarEvolution &Evolution) {
  if (!L.isInnermost() || !L.getExitingBlock() ||
      !Evolution.hasLoopInvariantBackedgeTakenCount(&L) ||
      hasCostlyTrips(L, Evolution) || countIn(L, recurses))
    return 1;
  uint64_t Trips = Evolution.getSmallConstantTripCount(&L);
  unsigned Budget = budgetFor(L, Collective);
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
  constexpr unsigned Corners = 4, ManyLoads = 6, VeryMany = 10, TooMany = 16;
  unsigned Loads = countLoads(L);
  bool Stores = countIn(L, mayWriteGlobal);
  bool IsStencil = Loads >= ManyLoads && Stores;
  if (Loads >= (Count == 2 ? ManyLoads : TooMany) ||
      (Loads >= Corners && Stores && L.getNumBlocks() > 1))
    return 1;
  // Threads that share out a row soon are through it.
  bool SharesRow =
      Loads >= ManyLoads && !isUniform(Evolution.getBackedgeTakenCount(&L));
  if (Count > 2 && (Loads >= VeryMany || IsStencil || SharesRow))
    Count = 2;
  // So many trips overlap in the registers that askForRoom asks for, or twice
  // as many of a search for the nearest.
  constexpr unsigned Pairs = 8;
  if (!Trips && Count >= Pairs && meetsAllBodies(L))
    return Count >= 2 * Pairs ? 2 * Pairs : Pairs;
  Count = std::min<uint64_t>(Count, mostForFragments(L).value_or(32));
  // A larger count leaves too many iterations to the remainder.
  while (Count > 4 && (!Trips || Trips % Count))
    Count /= 2;
  Count = fitToRegisters(L, Count, Evolution);
  uint64_t Most = Evolution.getSmallConstantMaxTripCount(&L);
  return Most && Most < Count ? 1 : Count;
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

/// Two if the trips of \p L take turns with two local buffers, by swapping
/// pointers or flipping an index. Each copy then knows its own. Or zero.
static unsigned countTurns(const Loop &L, ScalarEvolution &) {
  auto Alternates = [&](PHINode &Phi) {
    Value *First = Phi.getIncomingValueForBlock(L.getLoopPreheader());
    Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
    if (auto *Other = dyn_cast<PHINode>(Next);
        Other && Other->getParent() == L.getHeader())
      return isLocalElement(First) &&
             Other->getIncomingValueForBlock(L.getLoopLatch()) == &Phi;
    return isa<ConstantInt>(First) &&
           match(Next, m_CombineOr(m_Xor(m_Specific(&Phi), m_One()),
                                   m_Sub(m_One(), m_Specific(&Phi)))) &&
           countIn(L, [](const Instruction &I) {
             return isa<GetElementPtrInst>(I) && !isLocalElement(&I) &&
                    stateSpaceOf(&I) == ADDRESS_SPACE_LOCAL;
           });
  };
  constexpr unsigned Turns = 2;
  return L.isInnermost() && any_of(L.getHeader()->phis(), Alternates) &&
                 sizeOf(L) <= 2 * PartialBudget
             ? Turns
             : 0;
}

unsigned countWindow(const Loop &L, ScalarEvolution &Evolution) {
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

unsigned chooseDivisor(const Loop &L, ScalarEvolution &Evolution) {
  for (auto *Count :
       {countTurns, countEvenTrips, countTileTrips, countForEarlyEnd})
    if (unsigned Divisor = Count(L, Evolution))
      return Divisor;
  return 0;
}

} // namespace spancc
