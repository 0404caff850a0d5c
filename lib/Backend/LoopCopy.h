// A second version of a loop, for the trips of which more is known.

#ifndef SPANCC_LIB_BACKEND_LOOPCOPY_H
#define SPANCC_LIB_BACKEND_LOOPCOPY_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace spancc {

/// Copies \p L, which is in simplified and LCSSA form. Nothing leads there yet.
void copyLoop(const llvm::Loop &L, llvm::ValueToValueMapTy &Copies);

/// What stands for \p V in that copy.
llvm::Value *copyOf(llvm::Value *V, const llvm::ValueToValueMapTy &Copies);

/// Runs that copy in place of \p L where \p Test holds.
void chooseCopy(const llvm::Loop &L, llvm::ValueToValueMapTy &Copies,
                llvm::Value *Test);

/// Draws the conclusions from what has been replaced in such copies.
void simplifyCopies(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

} // namespace spancc

#endif
