// The walk of the passes that swap one instruction for better ones.

#ifndef SPANCC_LIB_BACKEND_REWRITING_H
#define SPANCC_LIB_BACKEND_REWRITING_H

#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

/// Replaces each instruction of \p F for which \p Rewrite gives a value, and
/// deletes what that leaves unused. Returns whether there was one.
inline bool
rewriteAll(llvm::Function &F,
           llvm::function_ref<llvm::Value *(llvm::Instruction &)> Rewrite) {
  llvm::SmallVector<llvm::WeakTrackingVH> Unused;
  for (llvm::Instruction &I : instructions(F))
    if (llvm::Value *Better = Rewrite(I)) {
      I.replaceAllUsesWith(Better);
      Unused.emplace_back(&I);
    }
  return RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

} // namespace spancc

#endif
