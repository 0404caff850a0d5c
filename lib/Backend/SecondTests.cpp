// ptxas predicates `if (X == 0) ...; if (X == 15) ...`, as loads a tile's halo,
// and overlaps the two. LLVM would make a switch of them, whose arms take
// turns.

#include "Optimizations.h"
#include "llvm/IR/Instructions.h"

namespace spancc {

using namespace llvm;

/// What \p Block branches on being a constant, or null.
static Use *caseTestedBy(BasicBlock &Block) {
  auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  auto *Test = Branch && Branch->isConditional()
                   ? dyn_cast<ICmpInst>(Branch->getCondition())
                   : nullptr;
  return Test && Test->isEquality() && isa<ConstantInt>(Test->getOperand(1))
             ? &Test->getOperandUse(0)
             : nullptr;
}

void anchorSecondTests(Function &F) {
  SmallVector<Use *> Second;
  for (BasicBlock &Block : F)
    if (Use *Own = caseTestedBy(Block);
        Own && Block.hasNPredecessorsOrMore(2) &&
        any_of(predecessors(&Block), [&](BasicBlock *Before) {
          Use *First = caseTestedBy(*Before);
          return First && First != Own && First->get() == Own->get();
        }))
      Second.push_back(Own);
  for (Use *Tested : Second)
    anchor(*Tested);
}

} // namespace spancc
