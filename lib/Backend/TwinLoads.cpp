// Where both arms of a branch load the same element, it is loaded before the
// branch. It then need not wait for the loads that the test needs.

#include "Hoisting.h"
#include "Optimizations.h"
#include "Queries.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;

/// The global loads that \p Arm makes before it changes anything.
static SmallVector<LoadInst *> listFirstLoads(BasicBlock &Arm) {
  constexpr unsigned MaxLoads = 8;
  SmallVector<LoadInst *> Loads;
  for (Instruction &I : Arm) {
    if (I.mayHaveSideEffects() || isCollective(I) || Loads.size() == MaxLoads)
      break;
    if (isGlobalLoad(I))
      Loads.push_back(cast<LoadInst>(&I));
  }
  return Loads;
}

/// Whether \p A and \p B are one value, or the same harmless steps from such.
static bool areTwins(const Value *A, const Value *B, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 5;
  const auto *First = dyn_cast<Instruction>(A),
             *Second = dyn_cast<Instruction>(B);
  return A == B || (First && Second && Depth < MaxDepth &&
                    isa<GetElementPtrInst, CastInst, BinaryOperator>(First) &&
                    !First->isIntDivRem() && First->isSameOperationAs(Second) &&
                    First->hasSameSubclassOptionalData(Second) &&
                    equal(
                        First->operand_values(), Second->operand_values(),
                        [&](const Value *Ours, const Value *Theirs) {
                          return areTwins(Ours, Theirs, Depth + 1);
                        }));
}

void hoistTwinLoads(Function &F) {
  std::optional<DominatorTree> Dominators;
  for (BasicBlock &Head : F) {
    auto *Branch = dyn_cast<BranchInst>(Head.getTerminator());
    if (!Branch || !Branch->isConditional() ||
        !all_of(successors(&Head), [](const BasicBlock *Arm) {
          return Arm->getSinglePredecessor();
        }))
      continue;
    SmallVector<LoadInst *> Others = listFirstLoads(*Branch->getSuccessor(1));
    for (LoadInst *Load : listFirstLoads(*Branch->getSuccessor(0))) {
      auto *Twin = find_if(Others, [&](const LoadInst *Other) {
        return Load->isSameOperationAs(Other) &&
               areTwins(Load->getPointerOperand(), Other->getPointerOperand());
      });
      if (Twin == Others.end())
        continue;
      if (!Dominators)
        Dominators.emplace(F);
      hoist(Load, Branch, *Dominators);
      combineMetadataForCSE(Load, *Twin, /*DoesKMove=*/true);
      (*Twin)->replaceAllUsesWith(Load);
      (*Twin)->eraseFromParent();
      Others.erase(Twin);
    }
  }
}

} // namespace spancc
