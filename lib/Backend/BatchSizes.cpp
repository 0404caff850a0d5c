#include "BatchSizes.h"
#include "Dependents.h"
#include "Queries.h"
#include "Slopes.h"
#include "SlowPaths.h"
#include "Unrolling.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Whether one load gives the index of another.
static bool gathers(const StridedLoop &Strided) {
  Dependents Loaded;
  Loaded.insert_range(Strided.Loads);
  for (BasicBlock *Block : Strided.Loop->blocks())
    for (Instruction &I : *Block)
      if (Loaded.follow(I) && is_contained(Strided.Loads, &I))
        return true;
  return false;
}

static unsigned mostWorthBatching(const StridedLoop &Strided,
                                  ScalarEvolution &Evolution) {
  // After a first trip of its own, three leave at most one of a power of two.
  if (isGridSize(Strided.Step))
    return MaxBatch - 1;
  unsigned Most = Evolution.getSmallConstantMaxTripCount(Strided.Loop);
  // In a tile with a halo, only a few threads make the last trip.
  auto *Step = dyn_cast<ConstantInt>(Strided.Step);
  auto *Bound = dyn_cast<ConstantInt>(Strided.Bound);
  // A block goes through a small tile in a trip or two.
  constexpr unsigned FewThreads = 128;
  if (Bound &&
      match(Strided.Step,
            m_ZExtOrSelf(m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_ntid_x>())))
    return divideCeil(Bound->getLimitedValue(MaxBatch * FewThreads),
                      FewThreads);
  if (Most > 2 && Step && Bound &&
      Bound->getValue().roundToDouble() <
          (Most - 0.5) * Step->getValue().roundToDouble())
    --Most;
  return Most ? std::min(Most, MaxBatch) : MaxBatch;
}

/// Roughly how many registers the loads of one iteration take.
static uint64_t registersLoaded(const StridedLoop &Strided) {
  uint64_t Registers = 0;
  for (LoadInst *Load : Strided.Loads)
    Registers +=
        divideCeil(Load->getDataLayout().getTypeStoreSize(Load->getType()), 4);
  return Registers;
}

bool reducesOverGrid(const StridedLoop &Strided) {
  return isGridSize(Strided.Step) && !countSlowPaths(*Strided.Loop) &&
         !countIn(*Strided.Loop, std::mem_fn(&Instruction::mayWriteToMemory));
}

/// Whether the grid reduces a word or two in each trip. Three trips still ask
/// for too little, and more copies of so short a loop cost little.
static bool reducesWords(const StridedLoop &Strided) {
  constexpr unsigned Short = 16;
  return reducesOverGrid(Strided) && registersLoaded(Strided) <= 2 &&
         Strided.Size <= Short && Strided.Loop->getNumBlocks() == 1;
}

bool cannotOverflow(const StridedLoop &Strided) {
  BasicBlock *Latch = Strided.Loop->getLoopLatch();
  return cast<OverflowingBinaryOperator>(
             Strided.Index->getIncomingValueForBlock(Latch))
      ->hasNoSignedWrap();
}

bool isUnrolledByNvcc(const StridedLoop &Strided) {
  // `I += blockDim.x` is unsigned. Under a low bound only LLVM sees that it
  // fits.
  bool IsOnlyProved =
      match(Strided.Step,
            m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_ntid_x>()) &&
      ComputeNumSignBits(Strided.Bound, Strided.Index->getDataLayout()) > 1;
  return !isa<Constant>(Strided.Step) && cannotOverflow(Strided) &&
         !IsOnlyProved;
}

/// Whether a block walks a row in vectors. It is soon through, and often so
/// large that a few more registers halve the threads that fit.
static bool walksInVectors(const StridedLoop &Strided) {
  return registersLoaded(Strided) >= 4 && !isa<Constant>(Strided.Step) &&
         !isGridSize(Strided.Step) && !isUnrolledByNvcc(Strided) &&
         !gathers(Strided);
}

/// Whether a block divides its row by a 64-bit index. With a batch's addresses,
/// the slow path halves the threads that fit.
static bool dividesWideRow(const StridedLoop &Strided) {
  return Strided.Index->getType()->isIntegerTy(64) &&
         !isa<Constant>(Strided.Step) && !isGridSize(Strided.Step) &&
         countSlowPaths(*Strided.Loop) &&
         any_of(instructions(Strided.Index->getFunction()), isCollective);
}

/// As many iterations as keep the loaded values within 16 registers; more if
/// some are indices, which are soon done with. A slow path needs many itself,
/// and if the grid leaves one trip or a list is short, those only keep other
/// threads out.
static unsigned batchSize(const StridedLoop &Strided,
                          ScalarEvolution &Evolution) {
  uint64_t Registers = registersLoaded(Strided);
  // One iteration then keeps the memory as busy as it can be.
  if (Registers >= 8 && !Strided.Hazards.empty())
    return 1;
  constexpr unsigned Short = 20;
  bool InVectors = walksInVectors(Strided);
  if ((InVectors && (Strided.Size > Short || !Strided.Hazards.empty())) ||
      (worksInDouble(*Strided.Loop) &&
       (!cannotOverflow(Strided) || isDeep(*Strided.Loop))) ||
      dividesWideRow(Strided))
    return 1;
  uint64_t Room = gathers(Strided) ? 28 : InVectors ? 8 : 16;
  if (!isa<Constant>(Strided.Step) && countSlowPaths(*Strided.Loop))
    Room = 4;
  else if (!isUniform(Strided.Bound) && countSlowPaths(*Strided.Loop))
    Room = 12;
  return std::min(mostWorthBatching(Strided, Evolution),
                  unsigned(Room / std::max<uint64_t>(Registers, 1)));
}

/// Copies of a slow path take ptxas long, and give little if each iteration
/// still waits for one of its loads. In an inner loop, which is often short,
/// their registers are too dear.
static bool isPoorValue(const StridedLoop &Strided) {
  return (Strided.Loads.size() < Strided.Waits + Strided.Guarded ||
          !Strided.Loop->isOutermost()) &&
         countSlowPaths(*Strided.Loop);
}

/// Whether \p I is a 64-bit atomic on shared memory. That is a loop of
/// attempts, and more of those fail in a batch.
static bool isRetried(const Instruction &I) {
  return isa<AtomicRMWInst>(I) && I.getType()->getPrimitiveSizeInBits() == 64 &&
         stateSpaceOf(I.getOperand(0)) == NVPTXAS::ADDRESS_SPACE_SHARED;
}

/// Whether \p V follows the index only through a product with a variable.
static bool scalesIndex(Value *V, const StridedLoop &Strided) {
  auto *I = dyn_cast<Instruction>(V);
  if (!isa_and_nonnull<GetElementPtrInst, CastInst, BinaryOperator>(I))
    return false;
  Value *Varying = onlyVaryingOperand(*I, *Strided.Loop);
  if (!Varying)
    return false;
  return I->getOpcode() == Instruction::Mul && !isa<Constant>(I->getOperand(1))
             ? match(Varying, m_ZExtOrSExtOrSelf(m_Specific(Strided.Index)))
             : scalesIndex(Varying, Strided);
}

/// Whether a block's threads share out a column. Each load then has a line for
/// each thread, which the next columns' blocks want while it is in the cache.
static bool splitsColumn(const StridedLoop &Strided) {
  if (Strided.Loads.empty() || isUnrolledByNvcc(Strided) ||
      !match(
          Strided.Step,
          m_ZExtOrSelf(m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_ntid_x>())) ||
      !all_of(Strided.Loads, [&](LoadInst *Load) {
        return scalesIndex(Load->getPointerOperand(), Strided);
      }))
    return false;
  Slopes ByBlock(*Strided.Index->getFunction(),
                 Intrinsic::nvvm_read_ptx_sreg_ctaid_x);
  return all_of(Strided.Loads, [&](LoadInst *Load) {
    std::optional<Slope> Apart = ByBlock.of(Load->getPointerOperand());
    return Apart && Apart->Scale && Apart->Factors.empty();
  });
}

/// Whether it goes along a window's row, which is too short for a batch: up to
/// an edge at most, or by a parameter's dilation.
static bool walksWindow(const StridedLoop &Strided) {
  auto *End = dyn_cast<MinMaxIntrinsic>(Strided.Bound);
  if (match(Strided.Step, m_One()))
    return !Strided.Loop->isOutermost() && End && End->isMin() &&
           !isUniform(End);
  return isDeep(*Strided.Loop) && isa<Argument, LoadInst>(Strided.Step) &&
         isUniform(Strided.Step);
}

/// ptxas predicates a few instructions that only read, and moves loads past
/// them.
static bool hasOnlyShortArms(const Loop &L) {
  constexpr unsigned MaxArm = 6;
  return L.getNumBlocks() == 1 ||
         (L.getNumBlocks() == 3 &&
          all_of(L.blocks(), [&](const BasicBlock *Block) {
            return (Block == L.getHeader() || L.isLoopLatch(Block) ||
                    Block->size() <= MaxArm) &&
                   none_of(*Block, isPlainWrite);
          }));
}

/// ptxas sees for itself that the elements of one array are apart.
static bool isInPlace(const Hazard &Store) { return Store.Distance->isZero(); }

/// Whether all threads read the same, as over bodies. They seldom wait for it.
static bool readsAlike(const StridedLoop &Strided, ScalarEvolution &Evolution) {
  return all_of(Strided.Loads, [&](LoadInst *Load) {
    return isUniform(Evolution.getSCEV(Load->getPointerOperand()));
  });
}

/// Whether unrolling gets the loads as far ahead, at less cost.
static bool isLeftToUnroller(const StridedLoop &Strided,
                             ScalarEvolution &Evolution) {
  const Loop *L = Strided.Loop;
  unsigned Most = Evolution.getSmallConstantMaxTripCount(L);
  return isa<Constant>(Strided.Step) && all_of(Strided.Hazards, isInPlace) &&
         Evolution.hasLoopInvariantBackedgeTakenCount(L) &&
         (!Most || Most > 4) &&
         ((hasOnlyShortArms(*L) && !countSlowPaths(*L)) ||
          readsAlike(Strided, Evolution));
}

/// Whether a block copies a tile that it divides evenly. The unroller's copies
/// then have no tests, and all their loads overlap.
static bool copiesEvenTile(const StridedLoop &Strided,
                           ScalarEvolution &Evolution) {
  constexpr unsigned MaxRegisters = 32;
  const Loop &L = *Strided.Loop;
  return hasEvenTrips(L, Evolution) && !countIn(L, mayWriteGlobal) &&
         hasOnlyShortArms(L) && !countSlowPaths(L) &&
         Evolution.getSmallConstantMaxTripCount(&L) *
                 registersLoaded(Strided) <=
             MaxRegisters;
}

/// Whether it is a short loop of guarded loads, as fills a tile. Those cannot
/// move, but ptxas overlaps them once no test for the end lies between.
static bool fillsTile(const StridedLoop &Strided, ScalarEvolution &Evolution) {
  unsigned Most = Evolution.getSmallConstantMaxTripCount(Strided.Loop);
  return Strided.Guarded && Most && Most <= 4;
}

/// Whether the last trips are likely a large share of all, as when a warp walks
/// a short row of any length.
static bool leavesManyOver(const StridedLoop &Strided,
                           ScalarEvolution &Evolution) {
  constexpr unsigned Tile = 1000;
  unsigned Most = Evolution.getSmallConstantMaxTripCount(Strided.Loop);
  return isa<Constant>(Strided.Step) && (!Most || Most > Tile) &&
         !Strided.Loads.empty() && !countSlowPaths(*Strided.Loop);
}

/// Whether nvcc unrolls the loop, which has no load to move and does so little
/// that its test counts.
static bool isWorthUnrolling(const StridedLoop &Strided) {
  constexpr unsigned Short = 50;
  return Strided.Loads.empty() && Strided.Size <= Short &&
         isUnrolledByNvcc(Strided);
}

BatchSizes chooseSizes(const StridedLoop &Strided, ScalarEvolution &Evolution) {
  unsigned Count = batchSize(Strided, Evolution);
  if (Count < 2 ||
      (Strided.Loads.empty() && !fillsTile(Strided, Evolution) &&
       !isWorthUnrolling(Strided)) ||
      isPoorValue(Strided) || countIn(*Strided.Loop, isRetried) ||
      splitsColumn(Strided) || walksWindow(Strided) ||
      isLeftToUnroller(Strided, Evolution) ||
      copiesEvenTile(Strided, Evolution) ||
      countTileTrips(*Strided.Loop, Evolution))
    return {};
  // nvcc's copies of a signed index start with the first trip, and so must
  // ours.
  bool IsSigned = isUnrolledByNvcc(Strided);
  if (reducesWords(Strided))
    return {2 * Count + 1 + IsSigned, Count};
  if (reducesOverGrid(Strided) && IsSigned && registersLoaded(Strided) == 4)
    return {MaxBatch};
  // A longer trip with one word has the registers for five.
  if (reducesOverGrid(Strided) && IsSigned && registersLoaded(Strided) == 1)
    return {MaxBatch + 1, 2};
  // With no loads ahead, or guarded ones behind them, three trail nvcc's four.
  if (isGridSize(Strided.Step) &&
      (isWorthUnrolling(Strided) ||
       (Strided.Guarded && Count == MaxBatch - 1 && IsSigned)))
    return {MaxBatch};
  if (Count == MaxBatch && leavesManyOver(Strided, Evolution))
    return {Count, 2};
  return {Count};
}

BatchSizes obeyPragma(const StridedLoop &Strided, ScalarEvolution &Evolution) {
  constexpr unsigned MaxAsked = 16;
  unsigned Most = Evolution.getSmallConstantMaxTripCount(Strided.Loop);
  if (isa<Constant>(Strided.Step) &&
      Evolution.hasLoopInvariantBackedgeTakenCount(Strided.Loop) &&
      (all_of(Strided.Hazards, isInPlace) || (Most && Most <= MaxLocalBound)))
    return {};
  std::optional<int> Asked =
      getOptionalIntLoopAttribute(Strided.Loop, "llvm.loop.unroll.count");
  BatchSizes Sizes = chooseSizes(Strided, Evolution);
  if (!Asked)
    return Sizes;
  // Many loads at once may take more registers than the source reckons with.
  bool Suits = isUnrolledByNvcc(Strided) ||
               (!Sizes.empty() && unsigned(*Asked) <= Sizes.front() + 1);
  if (!Suits || unsigned(*Asked) > MaxAsked)
    return {};
  return {unsigned(*Asked)};
}

} // namespace spancc
