// The code generator computes each step of `X = X * A + C` from the first X,
// with constants of its own. An instruction holds only one of those, so each
// step would take two.

#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

void chainGenerators(Function &F) {
  unsigned Number = 0;
  for (Instruction &I : instructions(F)) {
    ConstantInt *Factor = nullptr;
    Value *State = nullptr;
    if (match(&I, m_Mul(m_Value(State), m_ConstantInt(Factor))) &&
        is_contained({32U, 64U}, Factor->getBitWidth()) &&
        !State->hasOneUse() &&
        match(State,
              m_Add(m_Mul(m_Value(), m_Specific(Factor)), m_ConstantInt()))) {
      IRBuilder<> B(&I);
      I.setOperand(0, numberedCopy(B, State, ++Number, std::nullopt));
    }
  }
}

} // namespace spancc
