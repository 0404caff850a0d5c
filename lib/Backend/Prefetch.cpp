#include "Prefetch.h"
#include "llvm/IR/InlineAsm.h"

namespace spancc {

using namespace llvm;

Value *isFirstInLine(IRBuilderBase &B, Value *Address, uint64_t LaneStep) {
  constexpr uint64_t LineBytes = 128;
  return B.CreateIsNull(B.CreateAnd(B.CreatePtrToInt(Address, B.getInt32Ty()),
                                    LineBytes - bit_ceil(LaneStep)));
}

void prefetch(IRBuilderBase &B, Value *Wanted, Value *Address,
              uint64_t Offset) {
  auto *Type = FunctionType::get(
      B.getVoidTy(), {Wanted->getType(), Address->getType()}, false);
  std::string Text =
      ("@$0 prefetch.global.L2 [$1+" + Twine(Offset) + "];").str();
  CallInst *Call =
      B.CreateCall(InlineAsm::get(Type, Text, "b,l", /*hasSideEffects=*/true),
                   {Wanted, Address});
  Call->setOnlyAccessesInaccessibleMemory();
  Call->addFnAttr(Attribute::WillReturn);
  Call->setDoesNotThrow();
}

} // namespace spancc
