// The unroller counts a loop's trips from zero, and ends on equality. ptxas's
// further copies are shorter with `<`, which means the same below 2^31 trips. A
// loop that may make more starts over for as long as the two are not equal.

#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

bool tripsFitInt(const Loop &L, ScalarEvolution &Evolution) {
  if (unsigned Most = Evolution.getSmallConstantMaxTripCount(&L);
      Most && isInt<32>(Most))
    return true;
  // Or it tests an int that grows from zero or more, and does not overflow.
  ICmpInst *Test = L.getLatchCmpInst();
  return Test && any_of(L.getHeader()->phis(), [&](PHINode &Counter) {
           Value *Next = Counter.getIncomingValueForBlock(L.getLoopLatch());
           return Counter.getType()->isIntegerTy(32) &&
                  Test->getOperand(0) == Next &&
                  match(Next,
                        m_NSWAdd(m_Specific(&Counter), m_StrictlyPositive())) &&
                  Evolution.isKnownNonNegative(Evolution.getSCEV(
                      Counter.getIncomingValueForBlock(L.getLoopPreheader())));
         });
}

/// The test that ends \p L when a number equals its limit, or null.
static ICmpInst *findEnd(const Loop &L) {
  ICmpInst *Test = L.getLatchCmpInst();
  if (!Test || !Test->isEquality() || !Test->hasOneUse() ||
      L.getExitingBlock() != L.getLoopLatch() || !L.getLoopPredecessor() ||
      !L.isLoopInvariant(Test->getOperand(1)))
    return nullptr;
  Instruction *Branch = L.getLoopLatch()->getTerminator();
  return L.contains(Branch->getSuccessor(Test->isTrueWhenEqual())) ? Test
                                                                   : nullptr;
}

static void goOnWhileLess(ICmpInst &Test) {
  Test.setPredicate(Test.isTrueWhenEqual() ? CmpInst::ICMP_SGE
                                           : CmpInst::ICMP_SLT);
}

void countUpToLimit(const Loop &L, unsigned Count, bool TripsFit) {
  ICmpInst *Test = findEnd(L);
  Value *Next = Test ? Test->getOperand(0) : nullptr;
  if (!Next || Next->getType()->getScalarSizeInBits() < 32 ||
      none_of(L.getHeader()->phis(), [&](PHINode &Counter) {
        return match(Counter.getIncomingValueForBlock(L.getLoopPredecessor()),
                     m_Zero()) &&
               Counter.getIncomingValueForBlock(L.getLoopLatch()) == Next &&
               match(Next, m_Add(m_Specific(&Counter), m_SpecificInt(Count)));
      }))
    return;
  if (TripsFit)
    goOnWhileLess(*Test);
  // ptxas makes no copies of a loop with such a routine.
  else if (Next->getType()->isIntegerTy(32) && !countIn(L, isWideDivision))
    Test->setMetadata(MayStartOver, MDNode::get(Test->getContext(), {}));
}

static void startOver(const Loop &L, ICmpInst &Test) {
  BasicBlock *Header = L.getHeader(), *Latch = L.getLoopLatch(),
             *Exit = L.getExitBlock();
  BasicBlock *Start =
      SplitBlockPredecessors(Header, L.getLoopPredecessor(), "");
  BasicBlock *Check = SplitBlockPredecessors(Exit, Latch, "");
  for (PHINode &Phi : Header->phis()) {
    PHINode *Outer = PHINode::Create(Phi.getType(), 2, "", Start->begin());
    for (BasicBlock *Before : predecessors(Start))
      Outer->addIncoming(Phi.getIncomingValueForBlock(Start), Before);
    Outer->addIncoming(Phi.getIncomingValueForBlock(Latch), Check);
    IRBuilder<> B(Start->getTerminator());
    // With nothing between their starts, ptxas makes one loop of the two.
    Phi.setIncomingValueForBlock(
        Start, Phi.getIncomingValueForBlock(Latch) == Test.getOperand(0)
                   ? numberedCopy(B, Outer, /*Number=*/0, /*Earlier=*/0)
                   : cast<Value>(Outer));
  }
  Check->back().eraseFromParent();
  IRBuilder<> B(Check);
  B.CreateCondBr(B.CreateICmpNE(Test.getOperand(0), Test.getOperand(1)), Start,
                 Exit);
  goOnWhileLess(Test);
}

void startLoopsOver(Function &F) {
  auto IsMarked = [](Instruction &I) { return I.hasMetadata(MayStartOver); };
  if (none_of(instructions(F), IsMarked))
    return;
  LoopInfo Loops((DominatorTree(F)));
  for (Loop *L : Loops.getLoopsInPreorder())
    if (ICmpInst *Test = L->isInnermost() ? findEnd(*L) : nullptr;
        Test && IsMarked(*Test))
      startOver(*L, *Test);
}

} // namespace spancc
