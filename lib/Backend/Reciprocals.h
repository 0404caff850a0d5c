// The steps of an integer division, which the GPU has no instruction for.

#ifndef SPANCC_LIB_BACKEND_RECIPROCALS_H
#define SPANCC_LIB_BACKEND_RECIPROCALS_H

#include "llvm/IR/IRBuilder.h"

namespace spancc {

struct Results {
  llvm::Value *Quotient, *Remainder;
};

bool isSigned(const llvm::Instruction &Division);
bool isRemainder(const llvm::Instruction &Division);

/// Less than two below 2^32 / \p Divisor, by the steps that ptxas takes: the
/// GPU's approximation, lowered by two units and scaled, then one of Newton's
/// method.
llvm::Value *narrowReciprocal(llvm::IRBuilder<> &B, llvm::Value *Divisor);

/// Divides without signs. The product with the reciprocal is up to \p Shortfall
/// below the quotient.
Results divide(llvm::IRBuilder<> &B, llvm::Value *Dividend,
               llvm::Value *Divisor, llvm::Value *Reciprocal,
               unsigned Shortfall);

/// \p Magnitude, negated if \p Sign is negative.
llvm::Value *withSign(llvm::IRBuilder<> &B, llvm::Value *Magnitude,
                      llvm::Value *Sign);

} // namespace spancc

#endif
