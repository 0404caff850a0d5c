// In `for (J...) Y[I] += A[I * N + J] * X[J]`, each load waits for the store
// before it, as Y may lie in A or X. Such a loop gets a copy for when it does
// not, which keeps the sum in a register and stores it once.

#include "GlobalOptions.h"
#include "Optimizations.h"
#include "Queries.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Utils/LCSSA.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopVersioning.h"

namespace spancc {

using namespace llvm;

constexpr unsigned MaxInstructions = 80, MaxChecks = 10;

/// Whether \p L writes some arrays, and stays at fixed places in those.
static bool accumulates(const Loop &L, const DominatorTree &Dominators) {
  if (!L.isInnermost() || L.getExitingBlock() != L.getLoopLatch())
    return false;
  SmallPtrSet<const Value *, 4> Sums;
  SmallVector<const Value *> Addresses;
  unsigned Size = 0;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      const Value *Address = getLoadStorePointerOperand(&I);
      if (++Size > MaxInstructions || I.isVolatile() || I.isAtomic() ||
          isCollective(I) ||
          (!Address && (I.mayReadOrWriteMemory() || I.mayHaveSideEffects())))
        return false;
      if (Address)
        Addresses.push_back(Address);
      if (!isa<StoreInst>(I))
        continue;
      if (!L.isLoopInvariant(Address) ||
          !Dominators.dominates(Block, L.getLoopLatch()))
        return false;
      Sums.insert(getUnderlyingObject(Address));
    }
  return !Sums.empty() && all_of(Addresses, [&](const Value *Address) {
    return L.isLoopInvariant(Address) ||
           !Sums.contains(getUnderlyingObject(Address));
  });
}

static bool addCopy(Loop &L, FunctionAnalysisManager &Analyses) {
  Function &F = *L.getHeader()->getParent();
  const LoopAccessInfo &Accesses =
      Analyses.getResult<LoopAccessAnalysis>(F).getInfo(L);
  ArrayRef<RuntimePointerCheck> Checks =
      Accesses.getRuntimePointerChecking()->getChecks();
  if (!L.isLoopSimplifyForm() || Checks.empty() || Checks.size() > MaxChecks)
    return false;
  LoopVersioning Versions(Accesses, Checks, &L,
                          &Analyses.getResult<LoopAnalysis>(F),
                          &Analyses.getResult<DominatorTreeAnalysis>(F),
                          &Analyses.getResult<ScalarEvolutionAnalysis>(F));
  Versions.versionLoop();
  Versions.annotateLoopWithNoAlias();
  Versions.getNonVersionedLoop()->setLoopAlreadyUnrolled();
  Analyses.getResult<LoopAccessAnalysis>(F).clear();
  return true;
}

PreservedAnalyses AccumulatorsPass::run(Function &F,
                                        FunctionAnalysisManager &Analyses) {
  auto FindLoops = [&] {
    return filter_to_vector(
        Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder(),
        [&](const Loop *L) {
          return accumulates(*L, Analyses.getResult<DominatorTreeAnalysis>(F));
        });
  };
  if (FindLoops().empty())
    return PreservedAnalyses::all();
  Analyses.invalidate(F, LoopSimplifyPass().run(F, Analyses));
  Analyses.invalidate(F, LCSSAPass().run(F, Analyses));
  // Or the copy would be for a stride of one.
  setOption("enable-mem-access-versioning", false);
  bool Changed = false;
  for (Loop *L : FindLoops())
    Changed |= addCopy(*L, Analyses);
  if (!Changed)
    return PreservedAnalyses::all();
  Analyses.invalidate(F, PreservedAnalyses::none());
  createFunctionToLoopPassAdaptor(LoopInvariantsPass(),
                                  /*UseMemorySSA=*/true)
      .run(F, Analyses);
  return PreservedAnalyses::none();
}

} // namespace spancc
