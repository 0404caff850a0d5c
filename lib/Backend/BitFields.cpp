// From Volta on, ptxas takes two instructions for the `bfe` with which LLVM
// reads a field of a word. Other spellings take one, or merge with their uses.

#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "Rewriting.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// One of a word's two middle bytes, with its sign.
static Value *readSignedByte(Instruction &I) {
  Value *Word = nullptr, *Byte = nullptr;
  uint64_t Shift = 0;
  if (match(&I, m_AShr(m_Shl(m_Value(Word), m_ConstantInt(Shift)),
                       m_SpecificInt(24))))
    Shift = 24 - Shift;
  else if (!match(&I, m_SExt(m_Value(Byte,
                                     m_Trunc(m_Shr(m_Value(Word),
                                                   m_ConstantInt(Shift)))))) ||
           !Byte->getType()->isIntegerTy(8))
    return nullptr;
  if (Word->getType() != I.getType() || (Shift != 8 && Shift != 16))
    return nullptr;
  constexpr unsigned SignsAbove = 0x8880, EachByte = 0x1111;
  IRBuilder<> B(&I);
  return B.CreateIntrinsic(
      Intrinsic::nvvm_prmt,
      {Word, B.getInt32(0), B.getInt32(SignsAbove + Shift / 8 * EachByte)});
}

/// A mask and the bitwise operation after it are one instruction.
static void keepMask(Instruction &I) {
  const APInt *Mask = nullptr;
  if (match(&I, m_OneUse(m_And(m_Shr(m_Value(), m_ConstantInt()),
                               m_LowBitMask(Mask)))) &&
      *Mask != UINT8_MAX &&
      match(I.user_back(), m_BitwiseLogic(m_Value(), m_Value()))) {
    IRBuilder<> B(&I);
    I.setOperand(0, hideFromLLVM(B, I.getOperand(0)));
  }
}

void respellBitFields(Function &F) {
  rewriteAll(F, [](Instruction &I) -> Value * {
    if (!I.getType()->isIntegerTy(32))
      return nullptr;
    keepMask(I);
    return readSignedByte(I);
  });
}

} // namespace spancc
