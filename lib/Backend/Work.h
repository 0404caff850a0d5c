// Estimates how many instructions ptxas makes of some code.

#ifndef SPANCC_LIB_BACKEND_WORK_H
#define SPANCC_LIB_BACKEND_WORK_H

#include "llvm/IR/Dominators.h"

namespace spancc {

/// What each thread runs to get through \p Last, if loops make one trip. The
/// arm of a guard counts, as most threads take it or have it predicated.
unsigned countWorkUpTo(llvm::BasicBlock &Last,
                       const llvm::DominatorTree &Dominators);

} // namespace spancc

#endif
