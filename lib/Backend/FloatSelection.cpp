// Some ways in which LLVM's choice of floating-point instructions is worse than
// nvcc's.

#include "Optimizations.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Whether \p V is one instruction that only \p Choice needs, and that no
/// product could be fused with.
static bool isPredicable(Value *V, const SelectInst &Choice) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !I->hasOneUse() || I->getParent() != Choice.getParent())
    return false;
  return match(I, m_Intrinsic<Intrinsic::fma>()) ||
         (is_contained({Instruction::FAdd, Instruction::FSub},
                       I->getOpcode()) &&
          none_of(I->operand_values(), [](Value *Term) {
            return match(Term, m_FMul(m_Value(), m_Value()));
          }));
}

/// Choosing between doubles takes two instructions. ptxas turns a branch around
/// one of them into a predicate, which takes none; libdevice is written so.
static void predicate(SelectInst &Choice) {
  bool When = isPredicable(Choice.getTrueValue(), Choice);
  if (!When && !isPredicable(Choice.getFalseValue(), Choice))
    return;
  auto *Taken = cast<Instruction>(Choice.getOperand(When ? 1 : 2));
  BasicBlock *Before = Choice.getParent();
  IRBuilder<> B(&Choice);
  Value *Test = B.CreateFreeze(Choice.getCondition());
  Instruction *End = When ? SplitBlockAndInsertIfThen(Test, &Choice, false)
                          : SplitBlockAndInsertIfElse(Test, &Choice, false);
  Taken->moveBefore(End->getIterator());
  B.SetInsertPoint(&Choice);
  PHINode *Joined = B.CreatePHI(Choice.getType(), 2);
  Joined->addIncoming(Choice.getOperand(When ? 2 : 1), Before);
  Joined->addIncoming(Taken, End->getParent());
  Choice.replaceAllUsesWith(Joined);
  Choice.eraseFromParent();
}

/// The code generator takes the result of inline PTX for an integer, and
/// changes its sign with an instruction where an operand's modifier would do.
static void keepSignChangeFree(Instruction &I) {
  Value *Number = nullptr;
  if (!match(&I,
             m_CombineOr(m_FAbs(m_Value(Number)), m_FNeg(m_Value(Number)))) ||
      I.getOperand(0) != Number)
    return;
  Value *Source = Number;
  match(Number, m_ExtractValue(m_Value(Source)));
  if (auto *Call = dyn_cast<CallInst>(Source); Call && Call->isInlineAsm())
    I.setOperand(
        0, IRBuilder<>(&I).CreateArithmeticFence(Number, Number->getType()));
}

PreservedAnalyses FloatSelectionPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  SmallVector<SelectInst *> Choices;
  for (Instruction &I : instructions(F)) {
    // This flag lets LLVM fuse a product that is also used as it is, so that
    // its uses see different values. NVPTX's own rule is nvcc's.
    if (isa<FPMathOperator>(I))
      I.setHasAllowContract(false);
    keepSignChangeFree(I);
    if (isa<SelectInst>(I) && I.getType()->isDoubleTy())
      Choices.push_back(cast<SelectInst>(&I));
  }
  for (SelectInst *Choice : Choices)
    predicate(*Choice);
  return PreservedAnalyses::none();
}

} // namespace spancc
