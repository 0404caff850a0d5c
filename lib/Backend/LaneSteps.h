// How far a value lies from that of the thread before, for most of a warp's
// threads. It is a guess, on which only speed may depend.

#ifndef SPANCC_LIB_BACKEND_LANESTEPS_H
#define SPANCC_LIB_BACKEND_LANESTEPS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

namespace spancc {

class LaneSteps {
public:
  using Step = std::optional<int64_t>;

  explicit LaneSteps(llvm::Function &F);
  Step of(llvm::Value *V) const;

  /// Whether \p I is a plain load from global memory, and its warp leaves out
  /// no half of a cache line.
  bool readsAlong(llvm::Instruction &I) const;

private:
  Step compute(llvm::Instruction &I) const;
  Step ofAddress(llvm::GetElementPtrInst &Address) const;

  llvm::DenseMap<llvm::Value *, Step> Known;
};

} // namespace spancc

#endif
