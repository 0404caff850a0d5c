// Hopper converts a word to `float` at several times the rate of a byte or a
// short, and a load widens those at no cost.

#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Whether \p Number is a byte or a short, or the byte at either end of a word.
/// ptxas converts the two between in place, on the unit that is now less busy.
static bool isSmall(Value *Number) {
  Type *Kind = Number->getType();
  auto Low = m_And(m_Unless(m_LShr(m_Value(), m_Value())), m_SpecificInt(255));
  return Kind->isIntegerTy(8) || Kind->isIntegerTy(16) ||
         (Kind->isIntegerTy(32) &&
          match(Number,
                m_CombineOr(Low, m_LShr(m_Value(), m_SpecificInt(24)))));
}

void convertFromWords(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<SIToFPInst, UIToFPInst>(I) || !I.getType()->isFloatTy() ||
        !isSmall(I.getOperand(0)))
      continue;
    IRBuilder<> B(&I);
    Value *Word =
        B.CreateIntCast(I.getOperand(0), B.getInt32Ty(), isa<SIToFPInst>(I));
    // Or the code generator would narrow it again.
    I.replaceAllUsesWith(B.CreateSIToFP(hideFromLLVM(B, Word), I.getType()));
    I.eraseFromParent();
  }
}

} // namespace spancc
