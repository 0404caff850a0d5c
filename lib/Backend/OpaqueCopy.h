// A copy or a multiple in inline PTX, which no later pass of LLVM sees through.

#ifndef SPANCC_LIB_BACKEND_OPAQUECOPY_H
#define SPANCC_LIB_BACKEND_OPAQUECOPY_H

#include "llvm/IR/IRBuilder.h"

namespace spancc {

/// \p Text moves operand 1, which is \p V, to operand 0.
llvm::CallInst *opaqueCopy(llvm::IRBuilderBase &B, llvm::Value *V,
                           llvm::StringRef Text, llvm::StringRef Constraints);

/// The 64-bit product of the signed word \p V and \p Factor, which fits one.
llvm::Value *opaqueProduct(llvm::IRBuilderBase &B, llvm::Value *V,
                           int64_t Factor);

/// The highest value of Earlier that has a spelling of its own.
constexpr unsigned LastCopy = 15;

/// Copies the 32 or 64 bits of \p V. The code generator merges no copies that
/// differ in \p Number, and ptxas none that differ in \p Earlier, which counts
/// such copies of \p V before this one.
llvm::CallInst *numberedCopy(llvm::IRBuilderBase &B, llvm::Value *V,
                             unsigned Number, std::optional<unsigned> Earlier);

/// A copy that ptxas sees through.
inline llvm::CallInst *hideFromLLVM(llvm::IRBuilderBase &B, llvm::Value *V) {
  return numberedCopy(B, V, /*Number=*/0, std::nullopt);
}

} // namespace spancc

#endif
