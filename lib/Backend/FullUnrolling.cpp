// Kernels are tuned under nvcc, so we fully unroll at least the loops that it
// does. LLVM's own choice counts a fused multiplication twice, and knows
// nothing of local arrays.

#include "GlobalOptions.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "Unrolling.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace llvm::PatternMatch;

// These take the place of FullBudget.
constexpr unsigned PragmaBudget = 1 << 15;
constexpr unsigned StagesBudget = 300;
constexpr unsigned SeriesBudget = 600;
constexpr unsigned ConstantArrayBudget = 800;
constexpr unsigned LocalArrayBudget = 2800;

/// Whether each copy of \p L would give \p Inner a constant number of trips.
static bool settles(const Loop &L, const Loop &Inner,
                    ScalarEvolution &Evolution) {
  ICmpInst *Test = Inner.getLatchCmpInst();
  return Test && !Evolution.getSmallConstantTripCount(&Inner) &&
         isSettledBy(Test, L);
}

/// Whether it does so for a loop that uses a local array, as in a bubble sort.
static bool settlesInnerLoop(const Loop &L, ScalarEvolution &Evolution) {
  return any_of(L, [&](const Loop *Inner) {
    return settles(L, *Inner, Evolution) &&
           countIn(*Inner, [](const Instruction &I) {
             const Value *Address = getLoadStorePointerOperand(&I);
             return Address && stateSpaceOf(Address) == ADDRESS_SPACE_LOCAL &&
                    !isLocalElement(Address);
           });
  });
}

/// Whether \p L is the outer loop of a sorting network or a butterfly. Once
/// LLVM unrolls it, it is too late for the inner one.
static bool ordersStages(const Loop &L, ScalarEvolution &Evolution) {
  return L.getSubLoops().size() == 1 && settles(L, **L.begin(), Evolution) &&
         countIn(**L.begin(), isCollective);
}

/// Whether \p L may end early, and a copy for each possible trip would give a
/// local array constant indices. Trips that an outer loop settles are left to
/// it.
static bool walksLocalArrayInPart(const Loop &L, ScalarEvolution &Evolution) {
  uint64_t Most = Evolution.getSmallConstantMaxTripCount(&L);
  ICmpInst *Test = L.getLatchCmpInst();
  if (!Most || Most > MaxLocalBound || Most * sizeOf(L) > LocalArrayBudget ||
      (Test && L.getExitingBlock() && isSettledBy(Test, *L.getOutermostLoop())))
    return false;
  return settlesInnerLoop(L, Evolution) ||
         countIn(L, [&](const Instruction &I) {
           const auto *Element = dyn_cast<GetElementPtrInst>(&I);
           return Element && stateSpaceOf(Element) == ADDRESS_SPACE_LOCAL &&
                  !Element->hasAllConstantIndices() &&
                  all_of(Element->indices(), [&](const Value *Index) {
                    return isSettledBy(Index, L);
                  });
         });
}

/// Whether \p L computes with its counter as a real number, as a series does,
/// or divides by it. Its copies would have constants for that.
static bool worksOnCounter(const Loop &L) {
  return countIn(L, [&](const Instruction &I) {
    // LLVM counts the zeros of a divisor that it knows for a power of two.
    if (Value *By = nullptr;
        match(&I, m_CombineOr(m_IDiv(m_Value(), m_Value(By)),
                              m_Intrinsic<Intrinsic::cttz>(m_Value(By)))))
      return !isa<Constant>(By) && isSettledBy(By, L);
    return isa<SIToFPInst, UIToFPInst>(I) && isSettledBy(&I, L);
  });
}

/// Whether each copy of \p L would keep only one of several arms, as for the
/// rounds of a hash.
static bool branchesOnCounter(const Loop &L) {
  constexpr unsigned Several = 2;
  return L.isInnermost() && countIn(L, [&](const Instruction &I) {
                              const auto *Branch = dyn_cast<BranchInst>(&I);
                              return Branch && Branch->isConditional() &&
                                     !L.isLoopExiting(I.getParent()) &&
                                     isSettledBy(Branch->getCondition(), L);
                            }) >= Several;
}

/// How many iterations nvcc joins at most for a bare `#pragma unroll`. Where
/// an inner loop was just unrolled, its arrays are not yet in registers.
static uint64_t mostForPragma(const Loop &L) {
  uint64_t Size = sizeOf(L);
  uint64_t Held = countIn(L, [](const Instruction &I) {
    const Value *Address = getLoadStorePointerOperand(&I);
    return Address && isLocalElement(Address);
  });
  Size -= std::min(Held, Size - 1);
  return std::max<uint64_t>(PragmaBudget / Size, 1);
}

/// LLVM counts the trips of `for (float X = 1; X < 32; X *= 2)` by making them,
/// but takes no step that may be fused.
static void countInReals(const Loop &L, ScalarEvolution &Evolution) {
  BasicBlock *Latch = L.getLoopLatch();
  Instruction *Next = nullptr;
  BinaryOperator *Step = nullptr;
  Value *Counter = nullptr, *First = nullptr, *By = nullptr;
  if (!Latch ||
      !match(Latch->getTerminator(),
             m_Br(m_FCmp(m_Instruction(
                             Next, m_BinOp(m_Value(Counter), m_ConstantFP())),
                         m_ConstantFP()),
                  m_BasicBlock(), m_BasicBlock())) ||
      !isa<PHINode>(Counter) ||
      !matchSimpleRecurrence(cast<PHINode>(Counter), Step, First, By) ||
      Step != Next || !isa<Constant>(First))
    return;
  Step->setHasAllowContract(false);
  cast<Instruction>(Latch->getTerminator()->getOperand(0))
      ->setHasAllowContract(false);
  Evolution.forgetLoop(&L);
}

PreservedAnalyses
ChooseFullUnrollingPass::run(Loop &L, LoopAnalysisManager &,
                             LoopStandardAnalysisResults &Analyses,
                             LPMUpdater &) {
  countInReals(L, Analyses.SE);
  uint64_t Trips = Analyses.SE.getSmallConstantTripCount(&L);
  if (!Trips)
    boundByArrays(L, Analyses.SE, Analyses.DT);
  if (Trips && hasUnrollTransformation(&L) == TM_Unspecified) {
    uint64_t Size = Trips * sizeOf(L);
    if ((Size <= FullBudget && L.isInnermost()) ||
        (Size <= StagesBudget && ordersStages(L, Analyses.SE)) ||
        (Size <= SeriesBudget && L.isInnermost() && worksOnCounter(L)) ||
        (Size <= ConstantArrayBudget && L.isInnermost() &&
         indexesArray(L, ADDRESS_SPACE_CONST, Analyses.SE)) ||
        (Size <= (LocalArrayBudget << branchesOnCounter(L)) &&
         (indexesArray(L, ADDRESS_SPACE_LOCAL, Analyses.SE) ||
          settlesInnerLoop(L, Analyses.SE))))
      setPragma(L, "llvm.loop.unroll.full");
  } else if (hasUnrollTransformation(&L) == TM_Unspecified) {
    if (walksLocalArrayInPart(L, Analyses.SE)) {
      setPragma(L, "llvm.loop.unroll.enable");
      setOption(BoundOption, MaxLocalBound);
    }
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

} // namespace spancc
