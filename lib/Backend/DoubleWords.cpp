// libdevice takes doubles apart with intrinsics that LLVM does not evaluate. So
// `pow(X, 1.5)` would test at run time whether 1.5 is odd, negative or zero.

#include "Optimizations.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

static Constant *evaluate(Instruction &I) {
  const APFloat *Whole = nullptr;
  uint64_t Low = 0, High = 0;
  if (match(&I, m_Intrinsic<Intrinsic::nvvm_d2i_lo>(m_APFloat(Whole))))
    return ConstantInt::get(I.getType(), Whole->bitcastToAPInt().trunc(32));
  if (match(&I, m_Intrinsic<Intrinsic::nvvm_d2i_hi>(m_APFloat(Whole))))
    return ConstantInt::get(I.getType(),
                            Whole->bitcastToAPInt().extractBits(32, 32));
  if (match(&I, m_Intrinsic<Intrinsic::nvvm_lohi_i2d>(m_ConstantInt(Low),
                                                      m_ConstantInt(High))))
    return ConstantFP::get(I.getType(), APFloat(APFloat::IEEEdouble(),
                                                APInt(64, High << 32 | Low)));
  return nullptr;
}

PreservedAnalyses DoubleWordsPass::run(Function &F, FunctionAnalysisManager &) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (Constant *Known = evaluate(I)) {
      I.replaceAllUsesWith(Known);
      I.eraseFromParent();
      Changed = true;
    }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace spancc
