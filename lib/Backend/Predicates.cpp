// The code generator takes NVPTX for a CPU with one set of flags. A GPU has
// several predicates, and joins one with a comparison at no cost.

#include "Optimizations.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

void keepTestsJoined(Function &F) {
  Type *Predicate = Type::getInt1Ty(F.getContext());
  auto *Hide = InlineAsm::get(FunctionType::get(Predicate, Predicate, false),
                              "mov.pred $0, $1;", "=b,b",
                              /*hasSideEffects=*/false);
  for (Instruction &I : instructions(F)) {
    auto *Choice = dyn_cast<SelectInst>(&I);
    if (!Choice || I.getType() == Predicate ||
        Choice->getCondition()->getType() != Predicate ||
        !match(Choice->getCondition(), m_OneUse(m_LogicalOp())))
      continue;
    CallInst *Hidden = IRBuilder<>(&I).CreateCall(Hide, Choice->getCondition());
    Hidden->setDoesNotAccessMemory();
    Choice->setCondition(Hidden);
  }
}

} // namespace spancc
