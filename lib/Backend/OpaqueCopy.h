// A copy in inline PTX, which no later pass of LLVM sees through.

#ifndef SPANCC_LIB_BACKEND_OPAQUECOPY_H
#define SPANCC_LIB_BACKEND_OPAQUECOPY_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

namespace spancc {

/// \p Text moves operand 1, which is \p V, to operand 0.
inline llvm::CallInst *opaqueCopy(llvm::IRBuilderBase &B, llvm::Value *V,
                                  llvm::StringRef Text,
                                  llvm::StringRef Constraints) {
  auto *Type = llvm::FunctionType::get(V->getType(), V->getType(), false);
  llvm::CallInst *Copy = B.CreateCall(
      llvm::InlineAsm::get(Type, Text, Constraints, /*hasSideEffects=*/false),
      V);
  Copy->setDoesNotAccessMemory();
  return Copy;
}

} // namespace spancc

#endif
