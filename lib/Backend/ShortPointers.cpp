// Shared, constant and local addresses need only 32 bits, and so one register.

#include "Optimizations.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace spancc {

using namespace llvm;

/// NVPTX mixes up the widths where a local address is not a stack slot's.
static bool needsWideLocalAddresses(const Function &F) {
  if (F.isDeclaration())
    return false;
  if (F.getCallingConv() != CallingConv::PTX_Kernel &&
      (F.isVarArg() || F.getAttributes().hasAttrSomewhere(Attribute::ByVal)))
    return true;
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Variable = dyn_cast<AllocaInst>(&I);
    return Variable && !Variable->isStaticAlloca();
  });
}

bool shortenPointers(Module &M) {
  if (any_of(M, needsWideLocalAddresses))
    return false;
  M.setDataLayout(M.getTargetTriple().computeDataLayout("shortptr"));
  return true;
}

} // namespace spancc
