// How many copies of its body a loop gets that is not fully unrolled.

#ifndef SPANCC_LIB_BACKEND_COPYCOUNTS_H
#define SPANCC_LIB_BACKEND_COPYCOUNTS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace spancc {

/// How many iterations to join, where the source does not say. \p Collective
/// lists the calls of \p L that involve other threads.
unsigned chooseCount(const llvm::Loop &L,
                     llvm::ArrayRef<llvm::CallBase *> Collective,
                     llvm::ScalarEvolution &Evolution);

/// Whether it takes a division by a variable to count the trips of \p L. One
/// that gave the loop its bounds, as the size of a chunk, is made already.
bool hasCostlyTrips(const llvm::Loop &L, llvm::ScalarEvolution &Evolution);

/// Whether \p L counts its trips in 64 bits.
bool countsWide(const llvm::Loop &L, llvm::ScalarEvolution &Evolution);

/// Whether \p Call names the lanes that it waits for. From sm_70 on, those may
/// come to it in different copies.
bool namesLanes(const llvm::CallBase *Call);

/// The most trips of a small loop up to `min(First + 3, N)`, as over a window
/// that an edge may cut. Or zero.
unsigned countWindow(const llvm::Loop &L, llvm::ScalarEvolution &Evolution);

/// The copies for a loop whose threads may end it at different trips, where a
/// number that divides its most trips spares it a remainder, or whose trips
/// take turns with two local buffers. Or zero.
unsigned chooseDivisor(const llvm::Loop &L, llvm::ScalarEvolution &Evolution);

} // namespace spancc

#endif
