// LLVM converts a 128-bit integer to floating point with a general routine of
// many branches. The GPU's own conversion of 64 bits does most of that work.

#include "LongWords.h"
#include "Optimizations.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

namespace spancc {

using namespace llvm;

/// Rounds the leading 64 bits, of which the last also stands for all the rest.
static Value *toFloatingPoint(IRBuilder<> &B, Value *Magnitude, Type *Result) {
  auto [High, Low] = split(B, Magnitude);
  Value *IsLong = B.CreateIsNotNull(High);
  Value *Zeros = B.CreateBinaryIntrinsic(Intrinsic::ctlz, High, B.getFalse());
  Value *Leading =
      B.CreateIntrinsic(Intrinsic::fshl, B.getInt64Ty(), {High, Low, Zeros});
  Value *HasRest = B.CreateIsNotNull(B.CreateShl(Low, B.CreateAnd(Zeros, 63)));
  Leading = B.CreateOr(Leading, B.CreateZExt(HasRest, B.getInt64Ty()));
  Value *Rounded = B.CreateUIToFP(B.CreateSelect(IsLong, Leading, Low), Result);

  // Scaling is a sum of exponents. A float that rounds to 2^128 gets
  // infinity's.
  Type *Bits = B.getIntNTy(Result->getPrimitiveSizeInBits());
  Value *Places = B.CreateTrunc(B.CreateSub(B.getInt64(64), Zeros), Bits);
  return B.CreateBitCast(
      B.CreateAdd(B.CreateBitCast(Rounded, Bits),
                  B.CreateShl(Places, Result->getFPMantissaWidth() - 1)),
      Result);
}

void expandLongConversions(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<SIToFPInst, UIToFPInst>(I) ||
        !I.getOperand(0)->getType()->isIntegerTy(128) ||
        !(I.getType()->isFloatTy() || I.getType()->isDoubleTy()))
      continue;
    IRBuilder<> B(&I);
    Value *Number = B.CreateFreeze(I.getOperand(0));
    bool IsSigned = isa<SIToFPInst>(I);
    Value *Result =
        toFloatingPoint(B, magnitude(B, Number, IsSigned), I.getType());
    if (IsSigned)
      Result =
          B.CreateSelect(B.CreateIsNeg(Number), B.CreateFNeg(Result), Result);
    I.replaceAllUsesWith(Result);
    I.eraseFromParent();
  }
}

} // namespace spancc
