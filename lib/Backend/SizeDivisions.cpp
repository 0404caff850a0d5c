// ptxas's 32-bit division provides for a divisor of zero, and corrects its
// first quotient twice. One by a size that the kernel was given, as splits an
// index into coordinates, can do without the first; and one correction is
// enough for a magnitude of at most 2^31.

#include "Optimizations.h"
#include "Queries.h"
#include "Reciprocals.h"
#include "SlowPaths.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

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

/// Whether \p V is from a table of sizes among the parameters or the constants,
/// as a loop over a tensor's dimensions reads one.
static bool isFromSizes(Value *V) {
  while (isa<CastInst, FreezeInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  auto *Load = dyn_cast<LoadInst>(V);
  return Load && is_contained({NVPTXAS::ADDRESS_SPACE_PARAM,
                               NVPTXAS::ADDRESS_SPACE_CONST},
                              Load->getPointerAddressSpace());
}

static bool dividesBySize(Instruction &I) {
  return I.isIntDivRem() && I.getType()->isIntegerTy(32) &&
         !isa<Constant>(I.getOperand(1)) &&
         (isUniform(I.getOperand(1)) || isFromSizes(I.getOperand(1)));
}

/// ptxas takes our reciprocals out of a loop, which then has too few registers
/// left for the routine of its 64-bit divisions.
static bool hasManyWideDivisions(const Loop &L) {
  constexpr unsigned Many = 6;
  return countIn(L, isWideDivision) > Many;
}

void expandSizeDivisions(Function &F) {
  if (none_of(instructions(F), dividesBySize))
    return;
  LoopInfo Loops((DominatorTree(F)));
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Loop *Around = Loops.getLoopFor(I.getParent());
    if (dividesBySize(I) && !(Around && hasManyWideDivisions(*Around))) {
      I.replaceAllUsesWith(expand(I));
      I.eraseFromParent();
    }
  }
}

} // namespace spancc
