// Comparisons that hold in all trips of a loop, if a test before it says so.

#ifndef SPANCC_LIB_BACKEND_CLAIMS_H
#define SPANCC_LIB_BACKEND_CLAIMS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IRBuilder.h"

namespace spancc {

/// That a place stands in an \p Order to a \p Bound, from the \p First on for
/// as many more \p Steps.
struct Claim {
  llvm::CmpInst::Predicate Order;
  const llvm::SCEV *First, *Step, *Steps, *Bound;

  bool operator==(const Claim &) const = default;
  bool isUpper() const {
    return llvm::ICmpInst::isLT(Order) || llvm::ICmpInst::isLE(Order);
  }
};

/// Fails unless \p Place stands still in \p L, or advances evenly in one of its
/// loops, and all that this depends on is known before \p L.
std::optional<Claim> makeClaim(llvm::CmpInst::Predicate Order,
                               llvm::Value *Place, llvm::Value *Bound,
                               const llvm::Loop &L,
                               llvm::ScalarEvolution &Evolution);

/// Tests \p All, where \p B stands before their loop.
llvm::Value *testClaims(llvm::ArrayRef<Claim> All, llvm::IRBuilderBase &B,
                        llvm::ScalarEvolution &Evolution);

} // namespace spancc

#endif
