// ptxas's 32-bit division provides for a divisor of zero, and corrects its
// first quotient twice. One by a size that the kernel was given, as splits an
// index into coordinates, can do without the first; and one correction is
// enough for a magnitude of at most 2^31.

#include "Optimizations.h"
#include "Reciprocals.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

namespace spancc {

using namespace llvm;

static Value *expand(Instruction &Division) {
  IRBuilder<> B(&Division);
  SimplifyQuery Query(Division.getDataLayout());
  auto MayBeNegative = [&](Value *V) {
    return isSigned(Division) && !isKnownNonNegative(V, Query);
  };
  auto Magnitude = [&](Value *V) {
    return MayBeNegative(V)
               ? B.CreateBinaryIntrinsic(Intrinsic::abs, V, B.getFalse())
               : V;
  };
  Value *Dividend = Division.getOperand(0), *Divisor = Division.getOperand(1);
  Value *Size = Magnitude(Divisor);
  bool IsSmall = isSigned(Division) || isKnownNonNegative(Dividend, Query);
  Results Unsigned = divide(B, Magnitude(Dividend), Size,
                            narrowReciprocal(B, Size), IsSmall ? 1 : 2);
  Value *Result =
      isRemainder(Division) ? Unsigned.Remainder : Unsigned.Quotient;
  Value *Sign = isRemainder(Division) || !MayBeNegative(Divisor) ? Dividend
                : MayBeNegative(Dividend) ? B.CreateXor(Dividend, Divisor)
                                          : Divisor;
  return MayBeNegative(Sign) ? withSign(B, Result, Sign) : Result;
}

void expandSizeDivisions(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (I.isIntDivRem() && I.getType()->isIntegerTy(32) &&
        !isa<Constant>(I.getOperand(1)) && isUniform(I.getOperand(1))) {
      I.replaceAllUsesWith(expand(I));
      I.eraseFromParent();
    }
}

} // namespace spancc
