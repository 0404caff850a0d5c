// No other thread can see a local variable, so `volatile` means nothing there.
// nvcc keeps such a variable in a register, and programs count on that.

#include "LocalAccesses.h"
#include "Optimizations.h"

namespace spancc {

using namespace llvm;

PreservedAnalyses VolatileLocalsPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  bool Changed = false;
  for (AllocaInst *Variable : localVariablesOf(F))
    if (SmallVector<LocalAccess> All; listAccesses(*Variable, All))
      for (const LocalAccess &Access : All) {
        Changed |= Access.I->isVolatile();
        if (auto *Load = dyn_cast<LoadInst>(Access.I))
          Load->setVolatile(false);
        if (auto *Store = dyn_cast<StoreInst>(Access.I))
          Store->setVolatile(false);
      }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace spancc
