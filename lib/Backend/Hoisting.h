// Moves instructions up, to where they serve more of a function.

#ifndef SPANCC_LIB_BACKEND_HOISTING_H
#define SPANCC_LIB_BACKEND_HOISTING_H

#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instruction.h"

namespace spancc {

/// The last point that every path to one of \p All passes.
template <typename Instructions>
llvm::Instruction *beforeAll(const Instructions &All,
                             const llvm::DominatorTree &Dominators) {
  llvm::Instruction *Earliest = *All.begin();
  for (llvm::Instruction *I : All)
    Earliest = Dominators.findNearestCommonDominator(Earliest, I);
  return Earliest;
}

/// Moves before \p To whatever it takes for \p V to be known there.
inline void hoist(llvm::Value *V, llvm::Instruction *To,
                  const llvm::DominatorTree &Dominators) {
  if (Dominators.dominates(V, To))
    return;
  auto *I = llvm::cast<llvm::Instruction>(V);
  for (llvm::Value *Operand : I->operand_values())
    hoist(Operand, To, Dominators);
  I->moveBefore(To->getIterator());
  I->updateLocationAfterHoist();
}

} // namespace spancc

#endif
