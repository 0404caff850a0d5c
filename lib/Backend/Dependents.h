// What waits for some instructions, found by a walk in the code's order.

#ifndef SPANCC_LIB_BACKEND_DEPENDENTS_H
#define SPANCC_LIB_BACKEND_DEPENDENTS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instruction.h"

namespace spancc {

struct Dependents : llvm::SmallSetVector<llvm::Instruction *, 16> {
  /// Whether \p I uses one of these. If so, it is one of them from now on.
  bool follow(llvm::Instruction &I) {
    bool Waits = llvm::any_of(I.operand_values(), [&](llvm::Value *Operand) {
      return contains(llvm::dyn_cast<llvm::Instruction>(Operand));
    });
    if (Waits)
      insert(&I);
    return Waits;
  }

  /// The product that \p Sum, one of these, is to be fused with, if that is in
  /// the same block and none of these.
  llvm::Instruction *earlyProductOf(llvm::Instruction &Sum) const {
    if (Sum.getOpcode() != llvm::Instruction::FAdd &&
        Sum.getOpcode() != llvm::Instruction::FSub)
      return nullptr;
    for (llvm::Value *Term : Sum.operand_values())
      if (auto *I = llvm::dyn_cast<llvm::Instruction>(Term);
          I && I->getOpcode() == llvm::Instruction::FMul && I->hasOneUse() &&
          I->getParent() == Sum.getParent() && !contains(I))
        return I;
    return nullptr;
  }
};

} // namespace spancc

#endif
