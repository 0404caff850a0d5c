// An anchor is a copy that LLVM can neither move nor see through. It keeps one
// of LLVM's passes off an instruction, and is dropped after that pass.

#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

namespace spancc {

using namespace llvm;

constexpr StringLiteral Anchor = "// anchored by spancc";

void anchor(Use &Operand) {
  IRBuilder<> B(cast<Instruction>(Operand.getUser()));
  CallInst *Copy = opaqueCopy(B, Operand, Anchor, "=r,r");
  Copy->setDoesNotThrow();
  Copy->addFnAttr(Attribute::WillReturn);
  Operand = Copy;
}

void dropAnchors(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->isInlineAsm() &&
        cast<InlineAsm>(Call->getCalledOperand())->getAsmString() == Anchor) {
      Call->replaceAllUsesWith(Call->getArgOperand(0));
      Call->eraseFromParent();
    }
}

PreservedAnalyses AnchoredPass::run(Function &F,
                                    FunctionAnalysisManager &Analyses) {
  anchorCostlyArms(F);
  anchorProducts(F);
  anchorSecondTests(F);
  anchorSpecialCases(F);
  PreservedAnalyses Kept = Inner.run(F, Analyses);
  dropAnchors(F);
  return Kept;
}

} // namespace spancc
