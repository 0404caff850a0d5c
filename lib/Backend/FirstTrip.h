// Computes before a loop what a value will be in its first trip.

#ifndef SPANCC_LIB_BACKEND_FIRSTTRIP_H
#define SPANCC_LIB_BACKEND_FIRSTTRIP_H

#include "llvm/Analysis/LoopInfo.h"

namespace spancc {

/// Whether \p V follows from the phis of the header of \p L, by a few steps
/// that are harmless anywhere.
bool followsFromPhis(const llvm::Value *V, const llvm::Loop &L,
                     unsigned Depth = 0);

/// Copies the steps from the header's phis to \p V into the preheader.
llvm::Value *inFirstTrip(llvm::Value *V, const llvm::Loop &L);

} // namespace spancc

#endif
