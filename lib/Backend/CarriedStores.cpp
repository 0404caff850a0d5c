// In `Y[I] = Y[I - 1] + X[I]`, each trip waits for the memory to give back what
// the trip before stored. A register hands it on at once.

#include "FirstTrip.h"
#include "Optimizations.h"
#include "Queries.h"
#include "StridedLoop.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ScalarEvolutionNormalization.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;

/// What \p Address is one trip later, or null if that is not known.
static const SCEV *inNextTrip(Value *Address, const Loop &L,
                              ScalarEvolution &Evolution) {
  const SCEV *Now = Evolution.getSCEV(Address);
  return Evolution.hasComputableLoopEvolution(Now, &L)
             ? denormalizeForPostIncUse(Now, {&L}, Evolution)
             : nullptr;
}

/// Whether what \p Store wrote is still there when the next trip's \p Load
/// comes. Alias analysis compares within a trip, so it is asked about arrays.
static bool lastsUntil(StoreInst &Store, LoadInst &Load,
                       ArrayRef<Instruction *> Writes, const Loop &L,
                       FunctionAnalysisManager &Analyses) {
  Function &F = *Store.getFunction();
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  return Dominators.dominates(Store.getParent(), L.getLoopLatch()) &&
         all_of(Writes, [&](Instruction *Other) {
           auto *OtherStore = dyn_cast<StoreInst>(Other);
           return (Dominators.dominates(&Load, Other) &&
                   (Other == &Store || Dominators.dominates(Other, &Store))) ||
                  (OtherStore && areApart(Load.getPointerOperand(),
                                          OtherStore->getPointerOperand(), L,
                                          Analyses.getResult<AAManager>(F)));
         });
}

static void carry(StoreInst &Store, LoadInst &Load, const Loop &L) {
  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  B.SetCurrentDebugLocation(Load.getDebugLoc());
  Value *First = B.CreateAlignedLoad(Load.getType(),
                                     inFirstTrip(Load.getPointerOperand(), L),
                                     Load.getAlign());
  B.SetInsertPoint(&L.getHeader()->front());
  PHINode *Carried = B.CreatePHI(Load.getType(), 2);
  Carried->addIncoming(First, L.getLoopPreheader());
  Carried->addIncoming(Store.getValueOperand(), L.getLoopLatch());
  Load.replaceAllUsesWith(Carried);
}

static bool carryStores(const Loop &L, FunctionAnalysisManager &Analyses) {
  if (!L.isInnermost() || !L.isLoopSimplifyForm())
    return false;
  constexpr unsigned MaxWrites = 8;
  auto Writes = listPlainWrites(L);
  if (!Writes || Writes->empty() || Writes->size() > MaxWrites)
    return false;
  auto &Evolution =
      Analyses.getResult<ScalarEvolutionAnalysis>(*L.getHeader()->getParent());
  SmallVector<WeakTrackingVH> Unused;
  for (Instruction &I : *L.getHeader()) {
    auto *Load = dyn_cast<LoadInst>(&I);
    if (!Load || !followsFromPhis(Load->getPointerOperand(), L))
      continue;
    const SCEV *Next = inNextTrip(Load->getPointerOperand(), L, Evolution);
    for (Instruction *Write : *Writes)
      if (auto *Store = dyn_cast<StoreInst>(Write);
          Store && Load->isSimple() &&
          Store->getAccessType() == Load->getType() &&
          Evolution.getSCEV(Store->getPointerOperand()) == Next &&
          lastsUntil(*Store, *Load, *Writes, L, Analyses)) {
        carry(*Store, *Load, L);
        Unused.emplace_back(Load);
        break;
      }
  }
  bool Changed = !Unused.empty();
  RecursivelyDeleteTriviallyDeadInstructions(Unused);
  return Changed;
}

PreservedAnalyses CarriedStoresPass::run(Function &F,
                                         FunctionAnalysisManager &Analyses) {
  bool Changed = false;
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    Changed |= carryStores(*L, Analyses);
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace spancc
