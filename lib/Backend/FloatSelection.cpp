// Some ways in which LLVM's choice of floating-point instructions is worse than
// nvcc's.

#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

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
  Taken->moveBefore(Choice.getIterator());
  Choice.replaceAllUsesWith(Taken);
  branchAround(Taken, Choice.getCondition(), When,
               Choice.getOperand(When ? 2 : 1));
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

/// ptxas takes an instruction for `|X| * -|X|`, as libdevice's `erfc` has, to
/// change a sign twice.
static void squareWithoutMagnitude(Instruction &I) {
  if (I.getOpcode() != Instruction::FMul &&
      !match(&I, m_Intrinsic<Intrinsic::fma>()))
    return;
  Value *Number = nullptr;
  auto Magnitude =
      m_CombineOr(m_FAbs(m_Value(Number)),
                  m_Intrinsic<Intrinsic::nvvm_fabs_ftz>(m_Value(Number)));
  for (unsigned Side : {0, 1})
    if (match(I.getOperand(Side), Magnitude) &&
        match(I.getOperand(1 - Side), m_FNeg(m_Specific(I.getOperand(Side))))) {
      I.setOperand(Side, Number);
      I.setOperand(1 - Side, IRBuilder<>(&I).CreateFNeg(Number));
    }
}

/// LLVM moves a sign from a use of `1 / X` to the one. That makes a division of
/// a reciprocal, which is shorter.
static void keepReciprocal(Instruction &I) {
  Value *Divisor = nullptr;
  if (!I.getType()->isFloatTy() || !hasSlowPath(I) ||
      !match(&I, m_FDiv(m_SpecificFP(-1), m_Value(Divisor))))
    return;
  IRBuilder<> B(&I);
  I.setOperand(0, ConstantFP::get(I.getType(), 1));
  I.setOperand(1, B.CreateArithmeticFence(B.CreateFNeg(Divisor), I.getType()));
}

/// The `X` of a term `C ? -X : X` or `C ? X : -X`, if only a sum needs the term
/// and that has no product to fuse.
static Value *matchSignedTerm(SelectInst &Choice) {
  Value *Number = nullptr, *Rest = nullptr;
  auto Term = m_Specific(&Choice);
  if (!match(&Choice, m_OneUse(m_c_Select(m_FNeg(m_Value(Number)),
                                          m_Deferred(Number)))) ||
      !(Choice.getType()->isFloatTy() || Choice.getType()->isDoubleTy()) ||
      !match(Choice.user_back(), m_CombineOr(m_c_FAdd(Term, m_Value(Rest)),
                                             m_FSub(m_Value(Rest), Term))))
    return nullptr;
  return match(Rest, m_FMul(m_Value(), m_Value())) ? nullptr : Number;
}

/// LLVM makes a choice of each product with `C ? -1 : 1`, as a butterfly has
/// many. The products are exact, and cost nothing in their sums.
static void multiplyBySigns(Function &F) {
  MapVector<Value *, SmallVector<SelectInst *>> Terms;
  for (Instruction &I : instructions(F))
    if (auto *Choice = dyn_cast<SelectInst>(&I);
        Choice && matchSignedTerm(*Choice))
      Terms[Choice->getCondition()].push_back(Choice);
  for (ArrayRef<SelectInst *> Group : make_second_range(Terms))
    for (SelectInst *Choice : Group) {
      Value *Number = matchSignedTerm(*Choice);
      if (!Number || Group.size() == 1)
        continue;
      auto *Sum = cast<Instruction>(Choice->user_back());
      double Sign = Choice->getTrueValue() == Number ? 1 : -1;
      if (Sum->getOpcode() == Instruction::FSub)
        Sign = -Sign;
      IRBuilder<> B(Sum);
      Value *Factor = B.CreateSelect(Choice->getCondition(),
                                     ConstantFP::get(Sum->getType(), Sign),
                                     ConstantFP::get(Sum->getType(), -Sign));
      Sum->replaceAllUsesWith(B.CreateFMA(
          Factor, Number, Sum->getOperand(Sum->getOperand(0) == Choice)));
      Sum->eraseFromParent();
      Choice->eraseFromParent();
    }
}

PreservedAnalyses FloatSelectionPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  multiplyBySigns(F);
  SmallVector<SelectInst *> Choices;
  for (Instruction &I : instructions(F)) {
    // This flag lets LLVM fuse a product that is also used as it is, so that
    // its uses see different values. NVPTX's own rule is nvcc's.
    if (isa<FPMathOperator>(I))
      I.setHasAllowContract(false);
    keepSignChangeFree(I);
    squareWithoutMagnitude(I);
    keepReciprocal(I);
    // ptxas would predicate special cases that have no branch of their own.
    if (isa<SelectInst>(I) &&
        (I.getType()->isDoubleTy() || holdsSpecialCases(I.getParent())))
      Choices.push_back(cast<SelectInst>(&I));
  }
  for (SelectInst *Choice : Choices)
    predicate(*Choice);
  return PreservedAnalyses::none();
}

} // namespace spancc
