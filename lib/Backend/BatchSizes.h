// How many trips of a strided loop should have their loads issued together.

#ifndef SPANCC_LIB_BACKEND_BATCHSIZES_H
#define SPANCC_LIB_BACKEND_BATCHSIZES_H

#include "StridedLoop.h"

namespace llvm {
class ScalarEvolution;
} // namespace llvm

namespace spancc {

/// The size of a batch, and maybe of a second for what that leaves over. None
/// to leave a loop alone.
using BatchSizes = llvm::SmallVector<unsigned, 2>;

/// The sizes that suit \p Strided.
BatchSizes chooseSizes(const StridedLoop &Strided,
                       llvm::ScalarEvolution &Evolution);

/// The same under `#pragma unroll`. Where the trips cannot be counted, the
/// unroller would make one copy, or test for the end after each. Nor would its
/// loads pass a store.
BatchSizes obeyPragma(const StridedLoop &Strided,
                      llvm::ScalarEvolution &Evolution);

/// Whether the loop strides by the grid, writes nothing and has no slow path.
bool reducesOverGrid(const StridedLoop &Strided);

/// Whether the sum that steps the index is signed.
bool cannotOverflow(const StridedLoop &Strided);

/// Whether the index has a step that is no constant, and cannot overflow. nvcc
/// then counts the trips with a division, and unrolls the loop.
bool isUnrolledByNvcc(const StridedLoop &Strided);

} // namespace spancc

#endif
