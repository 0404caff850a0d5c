// Finds the arrays that a grid reads from one end to the other, each block a
// part of its own.

#ifndef SPANCC_LIB_BACKEND_STREAMS_H
#define SPANCC_LIB_BACKEND_STREAMS_H

#include "Slopes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace spancc {

/// The outermost dimension of the grid that a kernel asks for, and the slopes
/// along all those.
struct Grid {
  explicit Grid(llvm::Function &F);
  llvm::Intrinsic::ID Index = 0, Count = 0;
  llvm::SmallVector<Slopes, 3> Dimensions;
};

/// A test of `Index < Bound`, which a thread must pass to make a load.
struct StreamEnd {
  llvm::CmpInst::Predicate Order;
  llvm::Value *Index, *Bound;
  /// How far the load moves for each step of the index.
  double Bytes;
  bool operator==(const StreamEnd &) const = default;
};

struct Stream {
  /// The array's first load.
  llvm::LoadInst *Load;
  /// Of its address, along the outermost dimension.
  Slope Growth;
  uint64_t BytesPerThread, LaneStep;
  std::optional<StreamEnd> End;
};

/// Those that come before any long loop.
llvm::SmallVector<Stream> findStreams(llvm::Function &F, const Grid &Blocks,
                                      const llvm::DominatorTree &Dominators,
                                      const llvm::LoopInfo &Loops);

} // namespace spancc

#endif
