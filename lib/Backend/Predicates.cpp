// The code generator takes NVPTX for a CPU with one set of flags. A GPU has
// several predicates, and joins one with a comparison at no cost.

#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Joins the tests of `A ? (B ? X : Y) : Y`, whichever side Y is on.
static void joinNestedChoice(SelectInst &Outer) {
  for (unsigned Side : {1, 2}) {
    auto *Inner = dyn_cast<SelectInst>(Outer.getOperand(Side));
    Value *Otherwise = Outer.getOperand(3 - Side);
    if (!Inner || !Inner->hasOneUse() ||
        Inner->getParent() != Outer.getParent() ||
        Inner->getCondition()->getType() != Outer.getCondition()->getType() ||
        !is_contained(drop_begin(Inner->operand_values()), Otherwise))
      continue;
    IRBuilder<> B(&Outer);
    auto Test = [&](SelectInst &Choice, bool Holds) {
      return Holds ? Choice.getCondition() : B.CreateNot(Choice.getCondition());
    };
    bool IsFirst = Inner->getFalseValue() == Otherwise;
    Value *Reached = Test(Outer, Side == 1);
    Outer.setCondition(B.CreateLogicalAnd(Reached, Test(*Inner, IsFirst)));
    Outer.setTrueValue(Inner->getOperand(IsFirst ? 1 : 2));
    Outer.setFalseValue(Otherwise);
    Inner->eraseFromParent();
    return;
  }
}

void keepTestsJoined(Function &F) {
  Type *Predicate = Type::getInt1Ty(F.getContext());
  for (Instruction &I : instructions(F)) {
    auto *Choice = dyn_cast<SelectInst>(&I);
    if (!Choice || I.getType() == Predicate ||
        Choice->getCondition()->getType() != Predicate)
      continue;
    joinNestedChoice(*Choice);
    if (!match(Choice->getCondition(), m_OneUse(m_LogicalOp())))
      continue;
    IRBuilder<> B(&I);
    Choice->setCondition(
        opaqueCopy(B, Choice->getCondition(), "mov.pred $0, $1;", "=b,b"));
  }
}

} // namespace spancc
