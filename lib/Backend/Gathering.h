// Issues together the loads that consecutive branches guard.

#ifndef SPANCC_LIB_BACKEND_GATHERING_H
#define SPANCC_LIB_BACKEND_GATHERING_H

#include "Preview.h"

namespace spancc {

struct Gathering {
  /// Whether no load may pass an instruction.
  bool (*Stops)(const llvm::Instruction &);
  /// Whether a load may be one of them.
  bool (*Suits)(const llvm::LoadInst &);
  /// Whether two groups or more would wait in turn where they are.
  bool (*Wait)(llvm::ArrayRef<LoadGroup>, const Flow &);
};

/// Moves such loads to the first of their branches.
void gatherLoads(llvm::Function &F, Gathering Rules);

} // namespace spancc

#endif
