// LLVM takes the addition out of `if (...) { Sum += In[I]; ++Count; }`, and
// leaves a copy in its place. That is two instructions for one.

#include "Guard.h"
#include "Optimizations.h"

namespace spancc {

using namespace llvm;

void sinkGuardedCounts(Function &F) {
  for (BasicBlock &Head : F)
    if (std::optional<Guard> G = readGuard(Head))
      for (PHINode &Phi : G->Join->phis())
        if (auto *Step =
                dyn_cast<BinaryOperator>(Phi.getIncomingValueForBlock(G->Arm));
            Step && Step->getParent() == &Head && Step->hasOneUse() &&
            is_contained(Step->operand_values(),
                         Phi.getIncomingValueForBlock(&Head)))
          Step->moveBefore(G->Arm->getTerminator()->getIterator());
}

} // namespace spancc
