// Joins a few trips of a loop, at least where nvcc does. LLVM's own choice
// passes by loops that involve other threads.

#include "CopyCounts.h"
#include "GlobalOptions.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "Unrolling.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace llvm::PatternMatch;

/// A remainder is most of a short loop, so its loads should overlap too.
constexpr unsigned MaxUnrolledRemainder = 12;
/// An inner loop, as over a filter's width, is more often short.
constexpr unsigned MaxInnerRemainder = 55;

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
         sizeOf(L) <= (L.isOutermost() || meetsAllBodies(L)
                           ? MaxUnrolledRemainder
                           : MaxInnerRemainder);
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

/// Whether \p L goes through the parts of a block's warps. They are too few
/// for more copies, whose registers the whole kernel would have.
static bool joinsWarps(const Loop &L, ScalarEvolution &Evolution) {
  constexpr unsigned MaxWarps = 32;
  unsigned Most = Evolution.getSmallConstantMaxTripCount(&L);
  const SCEV *Repeats = Evolution.getBackedgeTakenCount(&L);
  return Most && Most <= MaxWarps && !isa<SCEVCouldNotCompute>(Repeats) &&
         SCEVExprContains(Repeats, [](const SCEV *Part) {
           const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
           return Leaf &&
                  match(Leaf->getValue(),
                        m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_ntid_x>());
         });
}

/// Whether a block stores along a row, in a kernel that names its least number
/// of blocks. ptxas would fill all registers that this leaves with copies for
/// very long rows, and fewer blocks would fit.
static bool storesRowUnderMinimum(const Loop &L) {
  constexpr unsigned SmallBlock = 128;
  return countIn(L, mayWriteGlobal) &&
         L.getHeader()->getParent()->hasFnAttribute("nvvm.minctasm") &&
         any_of(L.getHeader()->phis(), [&](PHINode &Phi) {
           const APInt *Step = nullptr;
           return match(Phi.getIncomingValueForBlock(L.getLoopLatch()),
                        m_Add(m_Specific(&Phi), m_APInt(Step))) &&
                  Step->sge(SmallBlock);
         });
}

/// Whether \p L is a tiny loop that ends when it finds something. Its time goes
/// on the branch back.
static bool isSearch(const Loop &L, ScalarEvolution &Evolution) {
  constexpr unsigned Tiny = 8;
  return L.isInnermost() && !L.getExitingBlock() && sizeOf(L) <= Tiny &&
         !isa<SCEVCouldNotCompute>(
             Evolution.getExitCount(&L, L.getLoopLatch()));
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
  Options.Count = Asked ? *Asked : chooseCount(L, Collective, Evolution);
  bool Searches = !Asked && Collective.empty() && isSearch(L, Evolution);
  if (Searches)
    Options.Count = 4;
  unsigned Divisor = 0, Window = 0;
  if (!Asked && Collective.empty()) {
    Window = countWindow(L, Evolution);
    Divisor = Window ? Window : chooseDivisor(L, Evolution);
  }
  if (Divisor)
    Options.Count = Divisor;
  bool HasPlanes =
      L.isInnermost() && !Divisor &&
      addPlanePointers(L, Evolution,
                       Analyses.getResult<DominatorTreeAnalysis>(F));
  if (Options.Count < 2)
    return (HasPlanes || readsOneRow(L, Evolution) || scalesByWideStrides(L)) &&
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
    return (HasPlanes || scalesByWideStrides(L)) && OnlyAddPointers();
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
  bool IsDone = Asked || isWideAndWaits(L, Evolution) ||
                joinsWarps(L, Evolution) || storesRowUnderMinimum(L);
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
