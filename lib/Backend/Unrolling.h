// What the choices of full and of partial unrolling share.

#ifndef SPANCC_LIB_BACKEND_UNROLLING_H
#define SPANCC_LIB_BACKEND_UNROLLING_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace spancc {

/// The most instructions that a loop may have once it is fully unrolled.
constexpr unsigned FullBudget = 230;
/// A pragma unrolls a loop that may end early up to this many trips, which
/// LLVM reads from an option.
constexpr unsigned MaxBound = 64, MaxLocalBound = 128;
constexpr llvm::StringLiteral BoundOption = "unroll-max-upperbound";

/// The instructions of one iteration, without those that count iterations.
uint64_t sizeOf(const llvm::Loop &L);

/// Whether a trip of \p L has as much work in `double` as `exp` does. Copies of
/// that fill the registers, and the memory has time to spare.
bool worksInDouble(const llvm::Loop &L);

/// Whether two loops lie around \p L. nvcc then counts no trips by a division.
inline bool isDeep(const llvm::Loop &L) { return L.getLoopDepth() > 2; }

/// Whether \p V is a constant in each trip of \p L, as a stride that doubles
/// is.
bool isSettledBy(const llvm::Value *V, const llvm::Loop &L, unsigned Depth = 0);

/// Whether the counter of \p L indexes an array in \p Space. Once all indices
/// are constants, a local array lives in registers and a constant one is read
/// as an operand.
bool indexesArray(const llvm::Loop &L, unsigned Space,
                  llvm::ScalarEvolution &Evolution);

/// Whether only an index with a step that is no constant ends \p L. Its most
/// trips are then those of a step of one, as for a block of one thread.
bool stepsByVariable(const llvm::Loop &L);

/// Whether all threads make the most trips that \p L can have.
bool hasEvenTrips(const llvm::Loop &L, llvm::ScalarEvolution &Evolution);

/// Whether \p L reads a tile, of which some threads may get more than others.
bool stridesUnevenly(const llvm::Loop &L, llvm::ScalarEvolution &Evolution);

/// The most trips of a short loop that copies a tile for each trip of another,
/// if a thread may make fewer. Or zero. With a copy of its body for each, its
/// loads can be made together, and ahead.
unsigned countTileTrips(const llvm::Loop &L, llvm::ScalarEvolution &Evolution);

/// Up to how many trips a bare pragma unrolls \p L, if that may end early.
unsigned mostForEarlyEnd(const llvm::Loop &L, llvm::ScalarEvolution &Evolution);

/// Ends \p L where it would leave a small local array, and has it unrolled.
void boundByArrays(llvm::Loop &L, llvm::ScalarEvolution &Evolution,
                   const llvm::DominatorTree &Dominators);

/// Replaces what the source of \p L says on unrolling.
void setPragma(llvm::Loop &L, llvm::StringRef Name,
               llvm::ArrayRef<llvm::Metadata *> Values = {});

} // namespace spancc

#endif
