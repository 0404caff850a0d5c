// Where LLVM's choice of loops to unroll differs from nvcc's.

#include "Optimizations.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

namespace spancc {

using namespace llvm;

namespace {

/// Hides from the unroller, while it lives, that calls involve other threads.
class HiddenConvergence {
public:
  HiddenConvergence(Function &F, ArrayRef<CallBase *> Calls) : F(F) {
    for (CallBase *Call : Calls) {
      Call->removeFnAttr(Attribute::Convergent);
      Call->addFnAttr(Attribute::get(F.getContext(), Mark));
      if (Function *Callee = Call->getCalledFunction()) {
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

/// LLVM gives no remainder to a loop with a barrier, a shuffle or a matrix
/// instruction, lest threads meet in different copies of it. PTX has the
/// threads that meet make the same number of trips, or wait for each other in
/// any copy, so nvcc does.
static bool unrollConvergent(Loop &L, FunctionAnalysisManager &Analyses) {
  constexpr unsigned MaxInstructions = 120;
  SmallVector<CallBase *> Calls;
  unsigned Size = 0;
  bool UsesTensorCores = false;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      Size += !isa<PHINode, ExtractValueInst>(I);
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isConvergent()) {
        Calls.push_back(Call);
        UsesTensorCores |=
            Call->getCalledOperand()->getName().starts_with("llvm.nvvm.wmma");
      }
    }
  std::optional<int> Asked =
      getOptionalIntLoopAttribute(&L, "llvm.loop.unroll.count");
  // Other loops gain nothing, as no load moves across their barriers.
  bool Gains = UsesTensorCores && L.isInnermost() && Size <= MaxInstructions &&
               hasUnrollTransformation(&L) == TM_Unspecified;
  Function &F = *L.getHeader()->getParent();
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  if (Calls.empty() || (Asked ? *Asked < 2 : !Gains) ||
      Evolution.getSmallConstantTripCount(&L))
    return false;

  HiddenConvergence Hidden(F, Calls);
  UnrollLoopOptions Options = {};
  Options.Count = Asked.value_or(DefaultUnrollCount);
  Options.Runtime = true;
  Options.Force = Options.AllowExpensiveTripCount = Asked.has_value();
  Options.SCEVExpansionBudget = TripCountBudget;
  Loop *Remainder = nullptr;
  LoopUnrollResult Result =
      UnrollLoop(&L, Options, &Analyses.getResult<LoopAnalysis>(F), &Evolution,
                 &Analyses.getResult<DominatorTreeAnalysis>(F),
                 &Analyses.getResult<AssumptionAnalysis>(F),
                 &Analyses.getResult<TargetIRAnalysis>(F),
                 &Analyses.getResult<OptimizationRemarkEmitterAnalysis>(F),
                 /*PreserveLCSSA=*/true, &Remainder);
  if (Result == LoopUnrollResult::PartiallyUnrolled)
    L.setLoopAlreadyUnrolled();
  return Result != LoopUnrollResult::Unmodified;
}

PreservedAnalyses UnrollingPass::run(Function &F,
                                     FunctionAnalysisManager &Analyses) {
  bool Changed = false;
  // Inner loops first, as unrolling a loop copies them.
  auto Loops = Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder();
  for (Loop *L : reverse(Loops)) {
    // Copies of a whole nest cost registers and gain nothing.
    if (!L->isInnermost() && !findOptionMDForLoop(L, "llvm.loop.unroll.count"))
      addStringMetadataToLoop(L, "llvm.loop.unroll.runtime.disable", 1);
    else
      Changed |= unrollConvergent(*L, Analyses);
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace spancc
