// A function's local variables, and what touches each.

#ifndef SPANCC_LIB_BACKEND_LOCALACCESSES_H
#define SPANCC_LIB_BACKEND_LOCALACCESSES_H

#include "llvm/IR/Instructions.h"

namespace spancc {

/// Those of a fixed size.
llvm::SmallVector<llvm::AllocaInst *> localVariablesOf(llvm::Function &F);

struct LocalAccess {
  llvm::Instruction *I;
  /// Known for a plain load or store of a fixed part of the variable.
  std::optional<uint64_t> Offset;
};

/// Lists what touches \p Address, which is at \p Offset in its variable, or
/// fails if that cannot be known.
bool listAccesses(llvm::Instruction &Address,
                  llvm::SmallVector<LocalAccess> &Accesses,
                  std::optional<uint64_t> Offset = 0);

/// Has the plain load or store \p I move its bits as \p Other.
void accessAs(llvm::Instruction &I, llvm::Type *Other);

} // namespace spancc

#endif
