// Our own passes, which make kernels faster without changing their results.

#ifndef SPANCC_LIB_BACKEND_OPTIMIZATIONS_H
#define SPANCC_LIB_BACKEND_OPTIMIZATIONS_H

#include "llvm/IR/PassManager.h"

namespace spancc {

/// Tells the optimiser which inline PTX only computes its outputs.
struct PureAssemblyPass : llvm::PassInfoMixin<PureAssemblyPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// As nvcc, for a loop that does not say.
constexpr unsigned DefaultUnrollCount = 4;
/// Enough for the trip count of a loop with any constant step.
constexpr unsigned TripCountBudget = 12;

/// Unrolls the loops that nvcc does and LLVM would not, and the reverse.
struct UnrollingPass : llvm::PassInfoMixin<UnrollingPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Runs several iterations of a strided loop at once, all their loads first.
struct BatchLoadsPass : llvm::PassInfoMixin<BatchLoadsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Turns a 64-bit division by what a loop does not change into a product.
struct InvariantDivisionPass : llvm::PassInfoMixin<InvariantDivisionPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

/// Drops the handling of subnormal arguments where there cannot be one.
struct NormalArgumentsPass : llvm::PassInfoMixin<NormalArgumentsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace spancc

#endif
