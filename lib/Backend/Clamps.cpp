// From Hopper on, `max(min(X, 255), 0)` is one instruction. LLVM takes the
// maximum first, and then ptxas needs two.

#include "Optimizations.h"
#include "Rewriting.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

static Value *swapBounds(Instruction &I) {
  Value *X = nullptr, *Top = nullptr;
  auto FromZero = m_OneUse(m_SMax(m_Value(X), m_Zero()));
  if (!I.getType()->isIntegerTy(32) ||
      !match(&I, m_CombineOr(m_c_SMin(FromZero, m_Value(Top)),
                             m_c_UMin(FromZero, m_Value(Top)))) ||
      !isKnownNonNegative(Top, I.getDataLayout()))
    return nullptr;
  IRBuilder<> B(&I);
  return B.CreateBinaryIntrinsic(
      Intrinsic::smax, B.CreateBinaryIntrinsic(Intrinsic::smin, X, Top),
      B.getInt32(0));
}

void clampAtZeroLast(Function &F) { rewriteAll(F, swapBounds); }

} // namespace spancc
