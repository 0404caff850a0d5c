// `exp` in double is a series of steps that each wait for the last, and then a
// branch around its special cases. ptxas moves nothing across that branch. With
// the next call's series above it, the two overlap and share their constants.

#include "Dependents.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr int MinTerms = 10;

/// Whether \p I is a step of Horner's rule.
static bool isTerm(const Instruction &I) {
  return I.getType()->isDoubleTy() &&
         match(&I, m_Intrinsic<Intrinsic::fma>(m_Value(), m_Value(),
                                               m_ConstantFP()));
}

static bool onlyComputes(const Instruction &I) {
  return !I.mayHaveSideEffects() && !isCollective(I) && !hasSlowPath(I);
}

/// The block in which the arms of \p Head meet, if they are few, only compute
/// and are its only way in.
static BasicBlock *findJoin(BasicBlock &Head, const PostDominatorTree &After) {
  constexpr unsigned MaxArms = 4;
  DomTreeNode *Node = After.getNode(&Head)->getIDom();
  BasicBlock *Join = Node ? Node->getBlock() : nullptr;
  if (!Join || Join == &Head)
    return nullptr;
  SmallSetVector<BasicBlock *, 8> Way;
  Way.insert(&Head);
  for (unsigned Index = 0; Index < Way.size(); ++Index)
    for (BasicBlock *Next : successors(Way[Index]))
      if (Next != Join && (Next == &Head || !all_of(*Next, onlyComputes) ||
                           (Way.insert(Next) && Way.size() > MaxArms + 1)))
        return nullptr;
  auto IsClosed = [&](BasicBlock *Block) {
    return all_of(predecessors(Block),
                  [&](BasicBlock *Last) { return Way.contains(Last); });
  };
  return IsClosed(Join) && all_of(drop_begin(Way), IsClosed) ? Join : nullptr;
}

/// What \p Join begins with that needs no result of the arms.
static SmallVector<Instruction *> listIndependent(BasicBlock &Join) {
  SmallVector<Instruction *> Free;
  Dependents Waiting;
  for (Instruction &I : drop_end(Join)) {
    if (!onlyComputes(I))
      break;
    if (isa<PHINode>(I))
      Waiting.insert(&I);
    else if (!Waiting.follow(I))
      Free.push_back(&I);
  }
  return Free;
}

void pairSeries(Function &F) {
  if (count_if(instructions(F), isTerm) < 2 * MinTerms)
    return;
  PostDominatorTree After(F);
  for (BasicBlock *Head : ReversePostOrderTraversal<Function *>(&F)) {
    BasicBlock *Join =
        count_if(*Head, isTerm) >= MinTerms ? findJoin(*Head, After) : nullptr;
    if (!Join)
      continue;
    SmallVector<Instruction *> Free = listIndependent(*Join);
    if (count_if(make_pointee_range(Free), isTerm) < MinTerms)
      continue;
    for (Instruction *I : Free)
      I->moveBefore(Head->getTerminator()->getIterator());
    followSums(*Head, *Join);
  }
}

} // namespace spancc
