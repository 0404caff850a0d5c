// Has the L2 cache fetch a line. A prefetch cannot fault, but one past the
// mapped memory is very slow.

#ifndef SPANCC_LIB_BACKEND_PREFETCH_H
#define SPANCC_LIB_BACKEND_PREFETCH_H

#include "llvm/IR/IRBuilder.h"

namespace spancc {

/// Picks one thread to ask for each line, of those whose \p Address lie
/// \p LaneStep bytes apart.
llvm::Value *isFirstInLine(llvm::IRBuilderBase &B, llvm::Value *Address,
                           uint64_t LaneStep);

void prefetch(llvm::IRBuilderBase &B, llvm::Value *Wanted, llvm::Value *Address,
              uint64_t Offset = 0);

} // namespace spancc

#endif
