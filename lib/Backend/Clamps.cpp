// From Hopper on, `max(min(X, 255), 0)` is one instruction. LLVM takes the
// maximum first, and then ptxas needs two.

#include "Optimizations.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

void clampAtZeroLast(Function &F) {
  SmallVector<WeakTrackingVH> Unused;
  for (Instruction &I : instructions(F)) {
    Value *X = nullptr, *Top = nullptr;
    auto FromZero = m_OneUse(m_SMax(m_Value(X), m_Zero()));
    if (!I.getType()->isIntegerTy(32) ||
        !match(&I, m_CombineOr(m_c_SMin(FromZero, m_Value(Top)),
                               m_c_UMin(FromZero, m_Value(Top)))) ||
        !isKnownNonNegative(Top, F.getDataLayout()))
      continue;
    IRBuilder<> B(&I);
    I.replaceAllUsesWith(B.CreateBinaryIntrinsic(
        Intrinsic::smax, B.CreateBinaryIntrinsic(Intrinsic::smin, X, Top),
        B.getInt32(0)));
    Unused.emplace_back(&I);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

} // namespace spancc
