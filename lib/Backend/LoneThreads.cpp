// A block's reduction often ends with every thread adding up the warps' parts,
// and `if (threadIdx.x == 0)` then uses the sum. ptxas moves arithmetic under
// such a test, but no load, so all warps would read the parts in vain.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// The successor of \p Head that only threads with one index reach, or those
/// that have more to do.
static BasicBlock *findLoneArm(BasicBlock &Head) {
  CmpPredicate Order;
  Value *Test = nullptr;
  BasicBlock *IfTrue = nullptr, *IfFalse = nullptr;
  if (!match(Head.getTerminator(), m_Br(m_Value(Test), IfTrue, IfFalse)))
    return nullptr;
  if (match(Test,
            m_ICmp(Order, m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_tid_x>(),
                   m_ConstantInt())) &&
      ICmpInst::isEquality(Order))
    return Order == ICmpInst::ICMP_EQ ? IfTrue : IfFalse;
  if (isa<ReturnInst>(IfTrue->front()))
    return IfFalse;
  return isa<ReturnInst>(IfFalse->front()) ? IfTrue : nullptr;
}

void sinkToLoneThreads(Function &F) {
  std::optional<DominatorTree> Dominators;
  for (BasicBlock &Head : F) {
    BasicBlock *Arm = findLoneArm(Head);
    if (!Arm || !Arm->getSinglePredecessor())
      continue;
    auto Tail = make_range(std::next(Head.rbegin()),
                           find_if(reverse(Head), [](Instruction &I) {
                             return I.mayHaveSideEffects() || isCollective(I) ||
                                    isa<PHINode, AllocaInst>(I);
                           }));
    if (none_of(Tail, isSharedLoad))
      continue;
    if (!Dominators)
      Dominators.emplace(F);
    for (Instruction *I : to_vector(make_pointer_range(Tail)))
      if ((isSharedLoad(*I) || !I->mayReadFromMemory()) &&
          all_of(I->uses(), [&](Use &U) {
            return Dominators->dominates(BasicBlockEdge(&Head, Arm), U) &&
                   !(isa<PHINode>(U.getUser()) &&
                     cast<PHINode>(U.getUser())->getParent() == Arm);
          }))
        I->moveBefore(Arm->getFirstInsertionPt());
  }
}

} // namespace spancc
