// A reference to `struct alignas(16) { __half2 Pairs[4]; }` is aligned, but
// each pair is copied by a function that knows only its own type. Once all are
// inlined, nothing would tell that the copy can be one access.

#include "Optimizations.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

namespace spancc {

using namespace llvm;

void alignByReferences(Function &F) {
  if (none_of(F.args(), std::mem_fn(&Argument::getParamAlign)))
    return;
  for (Instruction &I : instructions(F)) {
    Value *Address = getLoadStorePointerOperand(&I);
    int64_t Offset = 0;
    auto *Reference = Address
                          ? dyn_cast<Argument>(GetPointerBaseWithConstantOffset(
                                Address, Offset, F.getDataLayout()))
                          : nullptr;
    if (Reference)
      setLoadStoreAlignment(
          &I, std::max(getLoadStoreAlignment(&I),
                       commonAlignment(Reference->getParamAlign().valueOrOne(),
                                       Offset)));
  }
}

PreservedAnalyses ReferenceAlignmentPass::run(Function &F,
                                              FunctionAnalysisManager &) {
  alignByReferences(F);
  return PreservedAnalyses::all();
}

} // namespace spancc
