// An exact division or square root is a dozen instructions and a branch to a
// long routine for unusual operands, such as zero.

#ifndef SPANCC_LIB_BACKEND_SLOWPATHS_H
#define SPANCC_LIB_BACKEND_SLOWPATHS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

namespace spancc {

/// The module's flags for `--prec-div=false` and `--prec-sqrt=false`.
constexpr llvm::StringLiteral RoughDivision = "spancc-rough-division",
                              RoughRoot = "spancc-rough-root";

/// Whether ptxas makes such a branch of \p I, and so moves no load across it.
bool hasSlowPath(const llvm::Instruction &I);
unsigned countSlowPaths(const llvm::Loop &L);

/// Whether \p I divides 64-bit integers by a variable, which is a routine too.
bool isWideDivision(const llvm::Instruction &I);

unsigned countIn(const llvm::Loop &L,
                 llvm::function_ref<bool(const llvm::Instruction &)> Matches);

/// Repeats in \p Tail the products of \p Head that its sums need. They fuse
/// only within a block.
void followSums(llvm::BasicBlock &Head, llvm::BasicBlock &Tail);

/// Puts \p Group, which stands together, under a branch that is taken if \p
/// Test is \p When. Other threads get the values \p Otherwise.
void branchAround(llvm::ArrayRef<llvm::Instruction *> Group, llvm::Value *Test,
                  bool When, llvm::ArrayRef<llvm::Value *> Otherwise,
                  llvm::LoopInfo *Loops = nullptr);

} // namespace spancc

#endif
