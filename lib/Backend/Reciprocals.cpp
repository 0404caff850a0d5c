#include "Reciprocals.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

namespace spancc {

using namespace llvm;

bool isSigned(const Instruction &I) {
  return I.getOpcode() == Instruction::SDiv ||
         I.getOpcode() == Instruction::SRem;
}

bool isRemainder(const Instruction &I) {
  return I.getOpcode() == Instruction::SRem ||
         I.getOpcode() == Instruction::URem;
}

static Value *multiplyHigh(IRBuilder<> &B, Value *X, Value *Y) {
  return B.CreateIntrinsic(X->getType()->isIntegerTy(32)
                               ? Intrinsic::nvvm_mulhi_ui
                               : Intrinsic::nvvm_mulhi_ull,
                           {X, Y});
}

Results divide(IRBuilder<> &B, Value *Dividend, Value *Divisor,
               Value *Reciprocal, unsigned Shortfall) {
  Value *Quotient = multiplyHigh(B, Dividend, Reciprocal);
  Value *Rest = B.CreateSub(Dividend, B.CreateMul(Quotient, Divisor));
  Value *One = ConstantInt::get(Dividend->getType(), 1);
  for (; Shortfall; --Shortfall) {
    Value *Short = B.CreateICmpUGE(Rest, Divisor);
    Value *Less = B.CreateSub(Rest, Divisor);
    // One instruction subtracts and takes the lesser of 32 bits.
    Rest = Rest->getType()->isIntegerTy(32)
               ? B.CreateBinaryIntrinsic(Intrinsic::umin, Rest, Less)
               : B.CreateSelect(Short, Less, Rest);
    Quotient = B.CreateSelect(Short, B.CreateAdd(Quotient, One), Quotient);
  }
  return {Quotient, Rest};
}

Value *narrowReciprocal(IRBuilder<> &B, Value *Divisor) {
  Value *Inverse = B.CreateIntrinsic(
      Intrinsic::nvvm_rcp_approx_ftz_f,
      {B.CreateIntrinsic(Intrinsic::nvvm_ui2f_rp, {Divisor})});
  Value *Scaled = B.CreateAdd(B.CreateBitCast(Inverse, B.getInt32Ty()),
                              B.getInt32((32 << 23) - 2));
  Value *Guess = B.CreateIntrinsic(Intrinsic::nvvm_f2ui_rz_ftz,
                                   {B.CreateBitCast(Scaled, B.getFloatTy())});
  return B.CreateAdd(
      Guess, multiplyHigh(B, Guess, B.CreateMul(Guess, B.CreateNeg(Divisor))));
}

Value *withSign(IRBuilder<> &B, Value *Magnitude, Value *Sign) {
  return B.CreateSelect(B.CreateIsNeg(Sign), B.CreateNeg(Magnitude), Magnitude);
}

} // namespace spancc
