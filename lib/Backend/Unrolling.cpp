// Kernels are tuned under nvcc, so we unroll at least the loops that it does.
// LLVM's own choice counts a fused multiplication twice, knows nothing of local
// arrays, and passes by loops that involve other threads.

#include "GlobalOptions.h"
#include "Optimizations.h"
#include "SlowPaths.h"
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

// The most instructions that a loop may have once unrolled.
constexpr unsigned PragmaBudget = 1 << 15;
constexpr unsigned FullBudget = 230;
constexpr unsigned ConstantArrayBudget = 800;
constexpr unsigned LocalArrayBudget = 1400;
constexpr unsigned PartialBudget = 220;
/// Less is gained where threads meet, as no load moves past that.
constexpr unsigned CollectiveBudget = 100;
/// A remainder is most of a short loop, so its loads should overlap too.
constexpr unsigned MaxUnrolledRemainder = 12;
/// An inner loop, as over a filter's width, is more often short.
constexpr unsigned MaxInnerRemainder = 55;
/// A pragma unrolls a loop that may end early up to this many trips, which
/// LLVM reads from an option.
constexpr unsigned MaxBound = 64, MaxLocalBound = 128;
constexpr StringLiteral BoundOption = "unroll-max-upperbound";

static bool isFree(const Instruction &I) {
  if (I.getOpcode() == Instruction::FMul && I.hasOneUse())
    return is_contained({Instruction::FAdd, Instruction::FSub},
                        cast<Instruction>(I.user_back())->getOpcode());
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->isAssumeLikeIntrinsic();
  return isa<PHINode, GetElementPtrInst, ExtractValueInst, InsertValueInst,
             BitCastInst, AddrSpaceCastInst, SExtInst, ZExtInst, TruncInst,
             FreezeInst>(I);
}

/// The instructions of one iteration, without those that count iterations.
static uint64_t sizeOf(const Loop &L) {
  constexpr uint64_t Counting = 3;
  uint64_t Size = 0;
  for (const BasicBlock *Block : L.blocks())
    Size += Block->size() - count_if(*Block, isFree);
  return std::max(Size, Counting + 1) - Counting;
}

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

static bool followsCounter(const Value *V, const Loop &L,
                           ScalarEvolution &Evolution, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I) || Depth == MaxDepth || I->mayReadFromMemory())
    return false;
  if (isa<PHINode>(I))
    return I->getParent() == L.getHeader() &&
           Evolution.isSCEVable(I->getType()) &&
           isa<SCEVAddRecExpr>(Evolution.getSCEV(const_cast<Value *>(V)));
  return any_of(I->operand_values(), [&](const Value *Operand) {
    return followsCounter(Operand, L, Evolution, Depth + 1);
  });
}

/// Whether the counter of \p L indexes an array in \p Space. Once all indices
/// are constants, a local array lives in registers and a constant one is read
/// as an operand.
static bool indexesArray(const Loop &L, unsigned Space,
                         ScalarEvolution &Evolution) {
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (const Value *Address = getLoadStorePointerOperand(&I);
          Address && stateSpaceOf(Address) == Space &&
          followsCounter(Address, L, Evolution))
        return true;
  return false;
}

/// How many iterations nvcc joins at most for a bare `#pragma unroll`. It
/// counts the arguments of calls, of which a matrix instruction has dozens.
static uint64_t mostForPragma(const Loop &L) {
  uint64_t Size = sizeOf(L);
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (const auto *Call = dyn_cast<CallBase>(&I))
        Size += Call->arg_size();
  return std::max<uint64_t>(PragmaBudget / Size, 1);
}

/// Whether only an index with a step that is no constant ends \p L. Its most
/// trips are then those of a step of one, as for a block of one thread.
static bool stepsByVariable(const Loop &L) {
  ICmpInst *Test = L.getLatchCmpInst();
  if (!Test || !L.getExitingBlock())
    return false;
  return any_of(L.getHeader()->phis(), [&](PHINode &Index) {
    Value *Next = Index.getIncomingValueForBlock(L.getLoopLatch());
    Value *Step = nullptr;
    return match(Next, m_CombineOr(m_c_Add(m_Specific(&Index), m_Value(Step)),
                                   m_Sub(m_Specific(&Index), m_Value(Step)))) &&
           !isa<Constant>(Step) &&
           match(Test->getOperand(0), m_ZExtOrSExtOrSelf(m_Specific(Next)));
  });
}

/// Whether all threads make the most trips that \p L can have.
static bool hasEvenTrips(const Loop &L, ScalarEvolution &Evolution) {
  const SCEV *Repeats = Evolution.getBackedgeTakenCount(&L);
  return !isa<SCEVCouldNotCompute>(Repeats) &&
         Evolution.getUnsignedRangeMin(Repeats) + 1 ==
             Evolution.getSmallConstantMaxTripCount(&L);
}

/// Whether \p L reads a tile, of which some threads may get more than others.
static bool stridesUnevenly(const Loop &L, ScalarEvolution &Evolution) {
  ICmpInst *Test = L.getLatchCmpInst();
  auto Reads = [](const Instruction &I) {
    return isa<LoadInst>(I) &&
           stateSpaceOf(I.getOperand(0)) != ADDRESS_SPACE_SHARED;
  };
  return L.isInnermost() && L.getExitingBlock() && Test &&
         isa<Constant>(Test->getOperand(1)) && countIn(L, Reads) &&
         !isa<SCEVCouldNotCompute>(Evolution.getBackedgeTakenCount(&L)) &&
         !isUniform(Evolution.getBackedgeTakenCount(&L)) &&
         !hasEvenTrips(L, Evolution) &&
         !indexesArray(L, ADDRESS_SPACE_LOCAL, Evolution);
}

/// Up to how many trips a bare pragma unrolls \p L, if that may end early.
static unsigned mostForEarlyEnd(const Loop &L, ScalarEvolution &Evolution) {
  if (stepsByVariable(L))
    return 0;
  return indexesArray(L, ADDRESS_SPACE_LOCAL, Evolution) ? MaxLocalBound
                                                         : MaxBound;
}

static void setPragma(Loop &L, StringRef Name,
                      ArrayRef<Metadata *> Values = {}) {
  LLVMContext &Context = L.getHeader()->getContext();
  SmallVector<Metadata *> Parts = {MDString::get(Context, Name)};
  append_range(Parts, Values);
  L.setLoopID(makePostTransformationMetadata(Context, L.getLoopID(),
                                             {"llvm.loop.unroll."},
                                             MDNode::get(Context, Parts)));
}

PreservedAnalyses
ChooseFullUnrollingPass::run(Loop &L, LoopAnalysisManager &,
                             LoopStandardAnalysisResults &Analyses,
                             LPMUpdater &) {
  uint64_t Trips = Analyses.SE.getSmallConstantTripCount(&L);
  if (Trips && hasUnrollTransformation(&L) == TM_Unspecified) {
    uint64_t Size = Trips * sizeOf(L);
    if ((Size <= FullBudget && L.isInnermost()) ||
        (Size <= ConstantArrayBudget && L.isInnermost() &&
         indexesArray(L, ADDRESS_SPACE_CONST, Analyses.SE)) ||
        (Size <= LocalArrayBudget &&
         indexesArray(L, ADDRESS_SPACE_LOCAL, Analyses.SE)))
      setPragma(L, "llvm.loop.unroll.full");
  } else if (Trips && getBooleanLoopAttribute(&L, "llvm.loop.unroll.enable")) {
    if (uint64_t Most = mostForPragma(L);
        Trips > Most && !indexesArray(L, ADDRESS_SPACE_LOCAL, Analyses.SE))
      setPragma(
          L, "llvm.loop.unroll.count",
          ConstantAsMetadata::get(ConstantInt::get(
              Type::getInt32Ty(L.getHeader()->getContext()), bit_floor(Most))));
  } else if (getBooleanLoopAttribute(&L, "llvm.loop.unroll.enable") &&
             stridesUnevenly(L, Analyses.SE)) {
    // With a copy and a test for each possible trip, its loads would wait in
    // turn. nvcc unrolls it as if it had no pragma.
    setPragma(L, "llvm.loop.unroll.runtime.disable");
  } else if (!Trips && hasUnrollTransformation(&L) == TM_ForcedByUser) {
    setOption(BoundOption, mostForEarlyEnd(L, Analyses.SE));
  }
  return PreservedAnalyses::all();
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
  return SCEVExprContains(
      Evolution.getBackedgeTakenCount(&L), [&](const SCEV *Part) {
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

/// How many copies suit a loop that loads matrix fragments from global memory.
/// Four fragments give the memory enough to do, and copies only take registers.
/// The sums of eight take most of those anyway.
static std::optional<unsigned> mostForFragments(const Loop &L) {
  constexpr unsigned Many = 4, LargeTile = 8;
  unsigned Fragments = countGlobal(L, isMatrixAccess);
  if (Fragments >= Many)
    return Fragments < LargeTile ? 1 : 2;
  auto IsDeep = [](const Instruction &I) {
    return isMatrixAccess(I) &&
           cast<CallBase>(I).getCalledFunction()->getName().contains("k16");
  };
  return countGlobal(L, IsDeep) ? std::optional(2U) : std::nullopt;
}

/// Each level of a recursion saves the registers that it uses, so copies cost
/// even where they never run.
static bool recurses(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->getCalledFunction() == I.getFunction();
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
      indexesArray(L, ADDRESS_SPACE_SHARED, Evolution))
    Budget *= 2;
  uint64_t Count = bit_floor(Budget / (sizeOf(L) + hiddenSizeOf(L)));
  // If one iteration gives the memory enough to do, copies only take registers.
  constexpr unsigned ManyLoads = 6, VeryMany = 10, TooMany = 16;
  auto IsLoad = [](const Instruction &I) { return isa<LoadInst>(I); };
  unsigned Loads = countGlobal(L, IsLoad);
  if (Loads >= (Count == 2 ? ManyLoads : TooMany))
    return 1;
  if (Count > 2 && Loads >= VeryMany)
    Count = 2;
  Count = std::min<uint64_t>(Count, mostForFragments(L).value_or(32));
  // A larger count leaves too many iterations to the remainder.
  while (Count > 4 && (!Trips || Trips % Count))
    Count /= 2;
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
  const SCEV *Trips = Evolution.getBackedgeTakenCount(&L);
  if (isa<SCEVCouldNotCompute>(Trips) || !Trips->getType()->isIntegerTy(64))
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

static bool unroll(Loop &L, FunctionAnalysisManager &Analyses) {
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

  SmallVector<CallBase *> Collective;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (isCollective(I))
        Collective.push_back(cast<CallBase>(&I));
  UnrollLoopOptions Options = {};
  Options.Count =
      Asked ? *Asked
            : chooseCount(L,
                          Collective.empty() ? PartialBudget : CollectiveBudget,
                          Evolution);
  bool Searches = !Asked && Collective.empty() && isSearch(L, Evolution);
  if (Searches)
    Options.Count = 4;
  unsigned Divisor = 0;
  if (!Asked && Collective.empty()) {
    Divisor = countEvenTrips(L, Evolution);
    Divisor = Divisor ? Divisor : countForEarlyEnd(L, Evolution);
  }
  if (Divisor)
    Options.Count = Divisor;
  if (Options.Count < 2)
    return false;
  // Threads that make different numbers of trips would meet in different
  // copies, some in the remainder. Without one, each copy tests for the end.
  bool NeedsRemainder =
      !Searches && !Divisor &&
      Evolution.getSmallConstantTripMultiple(&L) % Options.Count != 0;
  Options.Runtime =
      NeedsRemainder &&
      (Collective.empty() || isUniform(Evolution.getBackedgeTakenCount(&L)));
  if (NeedsRemainder && !Options.Runtime && !Asked)
    return false;
  Options.Force = Options.AllowExpensiveTripCount = Asked.has_value();
  Options.UnrollRemainder =
      !Asked && Collective.empty() &&
      sizeOf(L) <= (L.isOutermost() ? MaxUnrolledRemainder : MaxInnerRemainder);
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
    Changed |= unroll(*L, Analyses);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace spancc
