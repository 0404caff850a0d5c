// Puts a second loop in front of a strided one, which runs while a whole batch
// of iterations is left:
//
//   entry:    if (3 * Stride >= N - First) goto rest
//   setup:    what the next two need
//   guard:    if (I >= N - 3 * Stride) goto rest
//   hazards:  if (the batch's stores may overlap its loads) goto rest
//   batch:    all the loads; four bodies; if (I < N) goto guard, else leave
//   rest:     the original loop
//
// A batch without loads makes the guard's test at its own end instead. Where
// each thread has a bound of its own, the test for the end comes before the
// rest.
//
// The arithmetic keeps its order, so no result changes.

#ifndef SPANCC_LIB_BACKEND_BATCHER_H
#define SPANCC_LIB_BACKEND_BATCHER_H

#include "StridedLoop.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Transforms/Utils/ValueMapper.h"
#include <deque>

namespace llvm {
class SCEVExpander;
} // namespace llvm

namespace spancc {

class Batcher {
public:
  Batcher(const StridedLoop &Strided, unsigned Count,
          llvm::SCEVExpander &Expander);
  /// Batches what \p Whole, which has run, leaves over.
  Batcher(const Batcher &Whole, unsigned Count);

  void run();
  /// Moves what only the batch needs past the first test. Distances may be
  /// shared, so this must wait until all loops are done.
  void sinkSetup();
  void joinTests();
  /// For batches with loads, in a loop that hands on only what its phis carry.
  void meetBeforeRest();

private:
  /// What \p V of the original loop is in one iteration of the batch.
  llvm::Value *in(unsigned Iteration, llvm::Value *V) {
    llvm::Value *Copy = Copies[Iteration].lookup(V);
    return Copy ? Copy : V;
  }
  /// Whether the batch is only to save tests, as no load can go ahead.
  bool onlyUnrolls() const {
    return Strided.Loads.empty() && !llvm::isa<llvm::Constant>(Strided.Step);
  }
  llvm::Value *emitLimit();
  llvm::BasicBlock *shareRest();
  void skipIfShort();
  void testAtEnd();
  llvm::BasicBlock *copyBody(llvm::BasicBlock *Previous);
  void hoist(llvm::Value *V, llvm::BasicBlock *To);
  llvm::Value *emitHazardChecks();

  StridedLoop Strided;
  llvm::Loop &L;
  unsigned Count;
  llvm::BasicBlock *Header, *Latch, *Entry, *Preheader, *Exit;
  llvm::Value *First; ///< The first thread's first index, if that is known.
  llvm::BasicBlock *Guard = nullptr, *Checks = nullptr, *Loads = nullptr,
                   *Last = nullptr, *Rest = nullptr;
  llvm::SmallVector<llvm::Value *> Distances; ///< Of the hazards.
  bool IsRemainder = false;
  llvm::SmallDenseMap<llvm::PHINode *, llvm::PHINode *> GuardPhis;
  std::deque<llvm::ValueToValueMapTy> Copies;
  llvm::SmallPtrSet<llvm::BasicBlock *, 16> Bodies;
};

} // namespace spancc

#endif
