// A 64-bit number's remainder by a small constant fits in 32 bits, so the upper
// halves of its product and difference need not be worked out.

#include "Optimizations.h"
#include "Rewriting.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// The quotient that the remainder \p I needs, or null if it is none.
static BinaryOperator *quotientFor(Instruction &I) {
  Value *Dividend = nullptr;
  const APInt *Divisor = nullptr, *Again = nullptr;
  BinaryOperator *Quotient = nullptr;
  auto IsSmall = [&] { return Divisor->isIntN(31) && Divisor->popcount() > 1; };
  if (match(&I, m_IRem(m_Value(Dividend), m_APInt(Divisor))) && IsSmall())
    return BinaryOperator::Create(
        I.getOpcode() == Instruction::SRem ? Instruction::SDiv
                                           : Instruction::UDiv,
        Dividend, I.getOperand(1), "", I.getIterator());
  // Where the quotient is wanted too, LLVM has multiplied it back.
  return match(&I, m_Sub(m_Value(Dividend),
                         m_Mul(m_BinOp(Quotient), m_APInt(Again)))) &&
                 match(Quotient,
                       m_IDiv(m_Specific(Dividend), m_APInt(Divisor))) &&
                 *Divisor == *Again && IsSmall()
             ? Quotient
             : nullptr;
}

static Value *narrow(Instruction &I) {
  BinaryOperator *Quotient =
      I.getType()->isIntegerTy(64) ? quotientFor(I) : nullptr;
  if (!Quotient)
    return nullptr;
  IRBuilder<> B(&I);
  auto Low = [&](Value *V) { return B.CreateTrunc(V, B.getInt32Ty()); };
  Value *Product = B.CreateMul(Low(Quotient), Low(Quotient->getOperand(1)));
  return B.CreateIntCast(B.CreateSub(Low(Quotient->getOperand(0)), Product),
                         I.getType(),
                         Quotient->getOpcode() == Instruction::SDiv);
}

void narrowRemainders(Function &F) { rewriteAll(F, narrow); }

} // namespace spancc
