// LLVM writes `N - 1 - K` as `N + ~K`, and forgets that it does not overflow.
// In an unrolled loop `~(K + 1)` then becomes `K ^ -2`, and nothing sees that
// the copies read neighbours.

#include "Optimizations.h"
#include "Rewriting.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Does what LLVM would do, but keeps the promise of `int`.
static Value *reverseExactly(Instruction &I) {
  Value *End = nullptr, *Steps = nullptr;
  auto LessOne = [](auto Number) {
    return m_CombineOr(m_NSWSub(Number, m_One()),
                       m_NSWAdd(Number, m_AllOnes()));
  };
  if (!match(&I, m_NSWSub(m_OneUse(LessOne(m_Value(End))), m_Value(Steps))) &&
      !match(&I, LessOne(m_OneUse(m_NSWSub(m_Value(End), m_Value(Steps))))))
    return nullptr;
  if (!I.getType()->isIntegerTy(32) || isa<Constant>(End) ||
      isa<Constant>(Steps))
    return nullptr;
  IRBuilder<> B(&I);
  return B.CreateNSWAdd(End, B.CreateNot(Steps));
}

PreservedAnalyses ReversalsPass::run(Function &F, FunctionAnalysisManager &) {
  return rewriteAll(F, reverseExactly)
             ? PreservedAnalyses::allInSet<CFGAnalyses>()
             : PreservedAnalyses::all();
}

static Value *subtractLast(Instruction &I) {
  Value *End = nullptr, *Steps = nullptr;
  const APInt *Mask = nullptr;
  if (!I.getType()->isIntegerTy(32) ||
      !match(&I, m_c_Add(m_Value(End), m_Xor(m_Value(Steps), m_APInt(Mask)))) ||
      !Mask->isNegative() || Mask->isAllOnes() ||
      !MaskedValueIsZero(Steps, ~*Mask, I.getDataLayout()))
    return nullptr;
  IRBuilder<> B(&I);
  return B.CreateAdd(B.CreateAdd(End, B.CreateNot(Steps)), B.getInt(*Mask + 1));
}

void offsetReversals(Function &F) { rewriteAll(F, subtractLast); }

} // namespace spancc
