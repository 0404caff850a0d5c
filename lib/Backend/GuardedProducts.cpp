// In `if (I < N) X = X * A + In[I]`, LLVM computes the product before the
// branch, while the sum must wait for its load. The two would then not be
// fused, which costs an instruction and a rounding.

#include "Dependents.h"
#include "Optimizations.h"

namespace spancc {

using namespace llvm;

void anchorProducts(Function &F) {
  for (BasicBlock &Block : F) {
    if (!Block.getSinglePredecessor())
      continue;
    Dependents Loaded;
    for (Instruction &I : Block)
      if (isa<LoadInst>(I))
        Loaded.insert(&I);
      else if (Loaded.follow(I))
        if (Instruction *Product = Loaded.earlyProductOf(I))
          anchor(Product->getOperandUse(isa<Constant>(Product->getOperand(0))));
  }
}

} // namespace spancc
