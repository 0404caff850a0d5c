// `if (X > Best) { Best = X; Place = I; }` is a comparison and two choices,
// which all wait for one unit of half the usual width. Of a branch, ptxas makes
// predicated moves, and gives those to whichever unit is idle.

#include "Guard.h"
#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "SlowPaths.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Choices of words by one test, which stand together.
using Choices = SmallVector<SelectInst *, 2>;

/// ptxas predicates the arm of an `if`, but not with another branch in it.
static bool isArm(BasicBlock &Block) {
  BasicBlock *Head = Block.getSinglePredecessor();
  auto *Branch = Head ? dyn_cast<BranchInst>(Head->getTerminator()) : nullptr;
  return Branch && Branch->isConditional() &&
         guardedBy(*Branch, Branch->getSuccessor(1) == &Block);
}

static void groupChoices(BasicBlock &Block, SmallVector<Choices> &Groups) {
  for (Instruction &I : Block) {
    auto *Choice = dyn_cast<SelectInst>(&I);
    if (!Choice || !(I.getType()->isFloatTy() || I.getType()->isIntegerTy(32)))
      continue;
    if (Groups.empty() || Groups.back().back() != I.getPrevNode() ||
        Groups.back().back()->getCondition() != Choice->getCondition() ||
        any_of(Groups.back(),
               [&](Value *V) { return is_contained(I.operands(), V); }))
      Groups.emplace_back();
    Groups.back().push_back(Choice);
  }
}

/// Whether all of \p Group keep an earlier record unless their test is \p When.
/// A sum that only its choice needs is predicated anyway.
static bool replacesRecord(const Choices &Group, bool When) {
  return all_of(Group, [&](SelectInst *Choice) {
    return isa<PHINode, SelectInst>(Choice->getOperand(When ? 2 : 1)) &&
           !match(Choice->getOperand(When ? 1 : 2),
                  m_OneUse(m_AddLike(m_Value(), m_Value())));
  });
}

static bool isSwap(const Choices &Group) {
  return any_of(Group, [&](SelectInst *One) {
    return any_of(Group, [&](SelectInst *Other) {
      return One->getTrueValue() == Other->getFalseValue() &&
             One->getFalseValue() == Other->getTrueValue();
    });
  });
}

/// Whether \p G inserts into a list of records, if a value beats the last of
/// them. That soon grows rare, so a whole warp mostly skips it.
static bool insertsRecord(const Guard &G) {
  constexpr int Several = 6;
  auto *Test = dyn_cast<CmpInst>(G.Branch->getCondition());
  return Test && !Test->isEquality() &&
         count_if(*G.Arm, IsaPred<SelectInst, MinMaxIntrinsic>) >= Several &&
         any_of(G.Join->phis(), [&](PHINode &Record) {
           Value *Old = Record.getIncomingValueForBlock(G.Branch->getParent());
           return isa<PHINode>(Old) && is_contained(Test->operands(), Old);
         });
}

void moveRecords(Function &F) {
  for (BasicBlock &Head : F)
    if (std::optional<Guard> G = readGuard(Head); G && insertsRecord(*G))
      keepBranchTo(*G->Arm);
  SmallVector<Choices> Groups;
  for (BasicBlock &Block : F)
    if (!isArm(Block))
      groupChoices(Block, Groups);
  unsigned Number = 0;
  for (const Choices &Group : Groups) {
    bool When = replacesRecord(Group, true);
    if (Group.size() < 2 || isSwap(Group) ||
        (!When && !replacesRecord(Group, false)))
      continue;
    IRBuilder<> B(Group.front());
    SmallVector<Instruction *> Moves;
    SmallVector<Value *> Kept;
    Value *Test = Group.front()->getCondition();
    for (SelectInst *Choice : Group) {
      Moves.push_back(numberedCopy(B, Choice->getOperand(When ? 1 : 2),
                                   ++Number, std::nullopt));
      Kept.push_back(Choice->getOperand(When ? 2 : 1));
    }
    for (auto [Choice, Move] : zip(Group, Moves)) {
      Choice->replaceAllUsesWith(Move);
      Choice->eraseFromParent();
    }
    branchAround(Moves, Test, When, Kept);
  }
}

} // namespace spancc
