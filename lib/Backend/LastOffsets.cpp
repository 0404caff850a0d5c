// LLVM shortens `(X & ~7) + 7` to `X | 7`. That parts the last element of an
// unrolled run from the others, so it needs an address and an access of its
// own.

#include "Optimizations.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// An `X & ~Offset` before \p Last, which is `X | Offset`. Its mask may lack
/// the bits that X cannot have.
static Value *findFirst(Instruction &Last, Instruction &X, const APInt &Offset,
                        const DominatorTree &Dominators) {
  for (User *U : X.users())
    if (const APInt *Mask = nullptr;
        match(U, m_And(m_Specific(&X), m_APInt(Mask))) &&
        !Mask->intersects(Offset) && Dominators.dominates(U, &Last) &&
        MaskedValueIsZero(&X, ~(*Mask | Offset), Last.getDataLayout()))
      return U;
  return nullptr;
}

PreservedAnalyses LastOffsetsPass::run(Function &F,
                                       FunctionAnalysisManager &Analyses) {
  for (Instruction &I : instructions(F)) {
    Instruction *X = nullptr;
    ConstantInt *Offset = nullptr;
    if (!match(&I, m_Or(m_Instruction(X), m_ConstantInt(Offset))) ||
        cast<PossiblyDisjointInst>(I).isDisjoint())
      continue;
    if (Value *First =
            findFirst(I, *X, Offset->getValue(),
                      Analyses.getResult<DominatorTreeAnalysis>(F))) {
      I.setOperand(0, First);
      cast<PossiblyDisjointInst>(I).setIsDisjoint(true);
    }
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
