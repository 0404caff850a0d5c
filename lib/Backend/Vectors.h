// What the passes share that make one access of several.

#ifndef SPANCC_LIB_BACKEND_VECTORS_H
#define SPANCC_LIB_BACKEND_VECTORS_H

#include "llvm/IR/IRBuilder.h"

namespace spancc {

/// The widest access that every GPU has.
constexpr uint64_t VectorBytes = 16;

/// A vector of \p Items, which are as large as the elements of \p Type.
inline llvm::Value *packItems(llvm::IRBuilder<> &B, llvm::FixedVectorType *Type,
                              llvm::ArrayRef<llvm::Value *> Items) {
  llvm::Value *Vector = llvm::PoisonValue::get(Type);
  for (auto [Place, Item] : llvm::enumerate(Items))
    Vector = B.CreateInsertElement(
        Vector, B.CreateBitCast(Item, Type->getElementType()), Place);
  return Vector;
}

/// Gives the users of the instruction \p Item an element of \p Vector instead.
inline void replaceByElement(llvm::IRBuilder<> &B, llvm::Value *Item,
                             llvm::Value *Vector, uint64_t Place) {
  Item->replaceAllUsesWith(
      B.CreateBitCast(B.CreateExtractElement(Vector, Place), Item->getType()));
}

/// The values that \p Stores write.
inline llvm::SmallVector<llvm::Value *>
storedValues(llvm::ArrayRef<llvm::Value *> Stores) {
  llvm::SmallVector<llvm::Value *> Values;
  for (llvm::Value *Store : Stores)
    Values.push_back(llvm::cast<llvm::StoreInst>(Store)->getValueOperand());
  return Values;
}

} // namespace spancc

#endif
