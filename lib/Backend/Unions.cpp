// LLVM keeps a small union on the stack if a floating-point member is narrower
// than the whole. It can cut integers out of a register.

#include "LocalAccesses.h"
#include "Optimizations.h"
#include "llvm/IR/IRBuilder.h"

namespace spancc {

using namespace llvm;

PreservedAnalyses UnionsPass::run(Function &F, FunctionAnalysisManager &) {
  constexpr uint64_t MaxSize = 8;
  PreservedAnalyses Kept = PreservedAnalyses::all();
  for (AllocaInst *Variable : localVariablesOf(F)) {
    SmallVector<LocalAccess> Accesses;
    if (*Variable->getAllocationSize(F.getDataLayout()) > MaxSize ||
        !listAccesses(*Variable, Accesses))
      continue;
    for (auto [I, Offset] : Accesses)
      if (Offset && getLoadStoreType(I)->isFloatingPointTy()) {
        accessAs(*I,
                 Type::getIntNTy(F.getContext(),
                                 getLoadStoreType(I)->getScalarSizeInBits()));
        Kept = PreservedAnalyses::allInSet<CFGAnalyses>();
      }
  }
  return Kept;
}

} // namespace spancc
