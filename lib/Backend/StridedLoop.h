// Finds the loops whose loads can be issued some iterations ahead.

#ifndef SPANCC_LIB_BACKEND_STRIDEDLOOP_H
#define SPANCC_LIB_BACKEND_STRIDEDLOOP_H

#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"
#include <optional>

namespace llvm {
class Loop;
class SCEV;
} // namespace llvm

namespace spancc {

/// The most iterations whose loads are issued together.
constexpr unsigned MaxBatch = 4;

/// A store that loads may only pass if they turn out to be far enough from it.
struct Hazard {
  llvm::StoreInst *Store;
  const llvm::SCEV *Distance; ///< From a load's, the same in all iterations.
  bool ComesFirst; ///< Whether the store precedes the load in an iteration.
  bool Grows; ///< Or else its address changes by the same in each iteration.
};

/// An innermost loop that goes on at least while `(Index += Step) < Bound`.
struct StridedLoop {
  llvm::Loop *Loop = nullptr;
  llvm::PHINode *Index = nullptr;
  llvm::Value *Step = nullptr;
  llvm::Value *Bound = nullptr; ///< May be wider than the index.
  llvm::CmpInst::Predicate Test = llvm::CmpInst::ICMP_ULT;
  unsigned Size = 0; ///< In instructions.
  /// How many loads of global memory every iteration makes.
  unsigned Waits = 0;
  /// How many more it may make.
  unsigned Guarded = 0;
  /// Those that can move, at addresses that follow from the index and each
  /// other.
  llvm::SmallVector<llvm::LoadInst *> Loads;
  llvm::SmallVector<Hazard> Hazards;
};

/// The writes of \p L. None if it has any other effect, or involves other
/// threads.
std::optional<llvm::SmallVector<llvm::Instruction *>>
listPlainWrites(const llvm::Loop &L);

std::optional<StridedLoop>
findStridedLoop(llvm::Loop &L, llvm::FunctionAnalysisManager &Analyses);

/// The one operand of \p I that \p L changes, or null.
llvm::Value *onlyVaryingOperand(llvm::Instruction &I, const llvm::Loop &L);

} // namespace spancc

#endif
