// An `if` without an `else`, whose body is one block.

#ifndef SPANCC_LIB_BACKEND_GUARD_H
#define SPANCC_LIB_BACKEND_GUARD_H

#include "llvm/IR/Instructions.h"
#include <optional>

namespace spancc {

struct Guard {
  llvm::BranchInst *Branch;
  llvm::BasicBlock *Arm, *Join;
};

/// The block that \p Branch skips unless it takes its successor \p Side.
llvm::BasicBlock *guardedBy(const llvm::BranchInst &Branch, unsigned Side);

/// The guard that \p Head ends with, if nothing else leads to its blocks.
std::optional<Guard> readGuard(llvm::BasicBlock &Head);

/// Ends the arm early. Every thread then runs \p Middle, and \p Last follows
/// under a second guard on the same test, which is returned.
Guard splitGuard(const Guard &G, llvm::ArrayRef<llvm::Instruction *> Middle,
                 llvm::ArrayRef<llvm::Instruction *> Last);

/// Keeps ptxas from predicating \p Arm, which all threads would then issue.
void keepBranchTo(llvm::BasicBlock &Arm);

} // namespace spancc

#endif
