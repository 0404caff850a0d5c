#include "LocalAccesses.h"
#include "Queries.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

namespace spancc {

using namespace llvm;

SmallVector<AllocaInst *> localVariablesOf(Function &F) {
  SmallVector<AllocaInst *> Found;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I);
        Variable && Variable->isStaticAlloca())
      Found.push_back(Variable);
  return Found;
}

bool isLocalElement(const Value *Address) {
  return isa<AllocaInst>(Address->stripInBoundsConstantOffsets());
}

bool listAccesses(Instruction &Address, SmallVector<LocalAccess> &Accesses,
                  std::optional<uint64_t> Offset) {
  for (Use &U : Address.uses()) {
    auto *I = cast<Instruction>(U.getUser());
    if (auto *Element = dyn_cast<GetElementPtrInst>(I)) {
      APInt Sum(64, Offset.value_or(0));
      bool IsFixed =
          Offset && Element->accumulateConstantOffset(I->getDataLayout(), Sum);
      if (!listAccesses(*I, Accesses,
                        IsFixed ? std::optional(Sum.getZExtValue())
                                : std::nullopt))
        return false;
    } else if (isa<LoadInst, StoreInst>(I)) {
      if (U.getOperandNo() != isa<StoreInst>(I))
        return false;
      bool IsPlain = !I->isVolatile() && !I->isAtomic();
      Accesses.push_back({I, IsPlain ? Offset : std::nullopt});
    } else if (isa<MemIntrinsic, LifetimeIntrinsic>(I)) {
      Accesses.push_back({I, std::nullopt});
    } else {
      return false;
    }
  }
  return true;
}

void accessAs(Instruction &I, Type *Other) {
  IRBuilder<> B(&I);
  if (isa<StoreInst>(I))
    return I.setOperand(0, B.CreateBitCast(I.getOperand(0), Other));
  I.replaceAllUsesWith(B.CreateBitCast(
      B.CreateAlignedLoad(Other, I.getOperand(0), getLoadStoreAlignment(&I)),
      I.getType()));
  I.eraseFromParent();
}

} // namespace spancc
