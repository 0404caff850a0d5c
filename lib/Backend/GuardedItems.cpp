// A thread with several items, each as `if (I < N) Out[I] = f(In[I])`, waits
// for the memory once for each that ptxas does not predicate: the last, and all
// with a long function. Read-only loads can all come first.

#include "Gathering.h"
#include "Optimizations.h"
#include "Queries.h"
#include "llvm/IR/InstIterator.h"

namespace spancc {

using namespace llvm;

static bool stopsLoads(const Instruction &I) {
  return I.mayHaveSideEffects() && !isPlainWrite(I);
}

static bool isReadOnly(const Instruction &I) {
  return I.hasMetadata(LLVMContext::MD_invariant_load);
}

/// Whether each thread tests an index of its own against the end.
static bool isWithinEnd(const LoadGroup &Group) {
  auto *Test = Group.Conditions.empty()
                   ? nullptr
                   : dyn_cast<ICmpInst>(Group.Conditions.back().first);
  return Test && !Test->isEquality() && !isUniform(Test);
}

/// Whether a store lies under the guard of \p First, and not under \p Second's.
static bool hasOwnStore(const LoadGroup &First, const LoadGroup &Second,
                        const DominatorTree &Dominators) {
  BasicBlock *Arm = First.Loads.front().Load->getParent();
  SmallVector<BasicBlock *> Under;
  Dominators.getDescendants(Arm, Under);
  return any_of(Under, [&](BasicBlock *Block) {
    return any_of(*Block, mayWriteGlobal) &&
           !Dominators.dominates(Second.Loads.front().Load->getParent(), Block);
  });
}

/// Whether \p Groups are like items of the same arrays, and the first is stored
/// under its guard.
static bool areItems(ArrayRef<LoadGroup> Groups, const Flow &Blocks) {
  auto ArrayOf = [](const GuardedLoad &Next) {
    return arraysOf(Next.Load->getPointerOperand()).front();
  };
  const LoadGroup &First = Groups.front();
  return all_of(Groups,
                [&](const LoadGroup &Group) {
                  return isWithinEnd(Group) &&
                         equal(map_range(Group.Loads, ArrayOf),
                               map_range(First.Loads, ArrayOf));
                }) &&
         hasOwnStore(First, Groups[1], Blocks.Dominators);
}

void gatherItems(Function &F) {
  // A kernel that reduces a row needs its registers for the row.
  if (count_if(instructions(F), isReadOnly) > 1 &&
      none_of(instructions(F), isCollective) &&
      count_if(instructions(F), mayWriteGlobal) > 1)
    gatherLoads(F, {stopsLoads,
                    [](const LoadInst &Load) { return isReadOnly(Load); },
                    areItems});
}

} // namespace spancc
