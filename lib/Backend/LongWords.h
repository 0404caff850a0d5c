// The parts of a 128-bit integer, which the GPU works on one at a time.

#ifndef SPANCC_LIB_BACKEND_LONGWORDS_H
#define SPANCC_LIB_BACKEND_LONGWORDS_H

#include "Reciprocals.h"

namespace spancc {

struct Words {
  llvm::Value *High, *Low;
};

inline Words split(llvm::IRBuilder<> &B, llvm::Value *Whole) {
  return {B.CreateTrunc(B.CreateLShr(Whole, 64), B.getInt64Ty()),
          B.CreateTrunc(Whole, B.getInt64Ty())};
}

inline llvm::Value *magnitude(llvm::IRBuilder<> &B, llvm::Value *Number,
                              bool IsSigned) {
  return IsSigned ? withSign(B, Number, Number) : Number;
}

} // namespace spancc

#endif
