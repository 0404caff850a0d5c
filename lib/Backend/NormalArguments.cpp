// The GPU's approximate roots and logarithm do not take subnormal numbers, so
// ptxas scales their argument and result unless told to flush. That triples
// their cost, for nothing where a constant was added to keep clear of zero.

#include "Optimizations.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr unsigned MaxDepth = 8;

/// A sum that cancels is a multiple of its terms' last bits. Next to such a
/// constant those are normal, even in the 48 bits of a fused product.
static bool isLargeConstant(Value *V) {
  const APFloat *C = nullptr;
  return match(V, m_APFloat(C)) && C->isNormal() && ilogb(*C) >= -70;
}

static bool isNeverNegative(Value *V, const DataLayout &Layout) {
  return cannotBeOrderedLessThanZero(V, SimplifyQuery(Layout));
}

/// Whether \p V is NaN, or else positive and not subnormal.
static bool isPositiveNormal(Value *V, const DataLayout &Layout,
                             unsigned Depth = 0) {
  if (isLargeConstant(V))
    return !cast<ConstantFP>(V)->isNegative();
  if (Depth == MaxDepth)
    return false;
  auto Bounds = [&](Value *Floor, Value *Rest) {
    return isNeverNegative(Rest, Layout) &&
           isPositiveNormal(Floor, Layout, Depth + 1);
  };
  Value *A = nullptr, *B = nullptr;
  if (match(V, m_FAdd(m_Value(A), m_Value(B))))
    return Bounds(A, B) || Bounds(B, A);
  if (match(V,
            m_Intrinsic<Intrinsic::fma>(m_Value(A), m_Deferred(A), m_Value(B))))
    return isPositiveNormal(B, Layout, Depth + 1);
  // The maximum of NaN and a number is the number, so only a constant bounds.
  return match(V, m_Intrinsic<Intrinsic::maxnum>(m_Value(), m_Value(B))) &&
         isLargeConstant(B) && isPositiveNormal(B, Layout);
}

static bool isNeverSubnormal(Value *V, const DataLayout &Layout) {
  Value *Term = nullptr;
  if ((match(V, m_FAdd(m_Value(), m_Value(Term))) ||
       match(V, m_Intrinsic<Intrinsic::fma>(m_Value(), m_Value(),
                                            m_Value(Term)))) &&
      isLargeConstant(Term))
    return true;
  return isPositiveNormal(V, Layout);
}

/// None of these gives a subnormal result for a normal argument.
static Intrinsic::ID flushingForm(Intrinsic::ID Function) {
  switch (Function) {
  case Intrinsic::nvvm_rsqrt_approx_f:
    return Intrinsic::nvvm_rsqrt_approx_ftz_f;
  case Intrinsic::nvvm_sqrt_approx_f:
    return Intrinsic::nvvm_sqrt_approx_ftz_f;
  case Intrinsic::nvvm_lg2_approx_f:
    return Intrinsic::nvvm_lg2_approx_ftz_f;
  default:
    return Intrinsic::not_intrinsic;
  }
}

PreservedAnalyses NormalArgumentsPass::run(Function &F,
                                           FunctionAnalysisManager &) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I))
      if (Intrinsic::ID Flushing = flushingForm(Call->getIntrinsicID());
          Flushing && isNeverSubnormal(Call->getOperand(0), F.getDataLayout()))
        Call->setCalledFunction(
            Intrinsic::getOrInsertDeclaration(F.getParent(), Flushing));
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
