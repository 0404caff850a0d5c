// clang takes all inline PTX to involve other threads and perhaps never to end.
// That keeps a loop with so much as a half-precision conversion from being
// unrolled, and the conversion from being hoisted or deleted.

#include "Optimizations.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

namespace spancc {

using namespace llvm;

static bool isWithinOneThread(StringRef Text) {
  // People leave `volatile` off these too.
  static constexpr StringRef Collective[] = {
      "sync",       "aligned", "bar", "shfl", "vote",
      "activemask", "call",    "bra", "exit", "trap"};
  return none_of(Collective,
                 [&](StringRef Word) { return Text.contains(Word); });
}

PreservedAnalyses PureAssemblyPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    auto *Assembly =
        Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
    if (!Assembly || !isWithinOneThread(Assembly->getAsmString()))
      continue;
    Call->removeFnAttr(Attribute::Convergent);
    if (!Assembly->hasSideEffects())
      Call->addFnAttr(Attribute::WillReturn);
  }
  return PreservedAnalyses::none();
}

} // namespace spancc
