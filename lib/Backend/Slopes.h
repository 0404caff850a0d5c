// How much a value grows from one block of the grid to the next. It is a guess,
// on which only speed may depend.

#ifndef SPANCC_LIB_BACKEND_SLOPES_H
#define SPANCC_LIB_BACKEND_SLOPES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"

namespace spancc {

/// A constant times numbers that all of a block's threads have alike.
struct Slope {
  double Scale = 0;
  llvm::SmallVector<llvm::Value *, 2> Factors;
  bool operator==(const Slope &) const = default;
};

/// The slopes of a kernel's values along one dimension of its grid.
class Slopes {
public:
  Slopes(llvm::Function &F, llvm::Intrinsic::ID BlockIndex);
  /// None if \p V does not grow evenly.
  std::optional<Slope> of(llvm::Value *V) const {
    return Known.lookup_or(V, Slope());
  }
  /// Whether the kernel never asks for this index.
  bool empty() const { return Known.empty(); }

private:
  std::optional<Slope> compute(llvm::Instruction &I) const;

  llvm::DenseMap<llvm::Value *, std::optional<Slope>> Known;
};

} // namespace spancc

#endif
