// Unrolled, `if (Row < Rows) Sums[J] += In[J]` tests Row once for each J, and
// each load waits in a branch of its own. LLVM threads no jumps on a GPU, as
// that keeps a warp's threads apart. Here the others have nothing to do.

#include "Guard.h"
#include "Optimizations.h"
#include "Queries.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Whether \p I is a part of an address that needs no phi of its block.
static bool isIndependentIndex(const Instruction &I) {
  return isa<GetElementPtrInst, BinaryOperator, CastInst>(I) &&
         I.getType()->isIntOrPtrTy() && !I.isIntDivRem() &&
         none_of(I.operands(), [&](const Value *Operand) {
           auto *Phi = dyn_cast<PHINode>(Operand);
           return Phi && Phi->getParent() == I.getParent();
         });
}

/// Moves the next guard's arm to the end of the one that \p First guards.
static bool takeNextArm(BranchInst &First, unsigned Side) {
  BasicBlock *Head = First.getParent(), *Arm = guardedBy(First, Side),
             *Join = First.getSuccessor(1 - Side);
  auto *Second = dyn_cast<BranchInst>(Join->getTerminator());
  if (!Arm || Join == Head || !Join->hasNPredecessors(2) || !Second ||
      !Second->isConditional() ||
      Second->getCondition() != First.getCondition())
    return false;
  BasicBlock *Next = guardedBy(*Second, Side),
             *End = Second->getSuccessor(1 - Side);
  // Joined, products of matrices hold the fragments of all their trips at once.
  if (!Next || End == Head || End == Join || any_of(*Next, isCollective) ||
      !all_of(make_range(Join->getFirstNonPHIIt(), Second->getIterator()),
              isIndependentIndex))
    return false;
  Head->splice(First.getIterator(), Join, Join->getFirstNonPHIIt(),
               Second->getIterator());
  for (Instruction &I : *Next)
    for (Use &Operand : I.operands())
      Operand = Operand->DoPHITranslation(Join, Arm);
  Arm->splice(Arm->getTerminator()->getIterator(), Next, Next->begin(),
              Next->getTerminator()->getIterator());
  for (PHINode &Result : End->phis()) {
    auto *Early = PHINode::Create(Result.getType(), 2, "", Join->begin());
    Early->addIncoming(
        Result.getIncomingValueForBlock(Next)->DoPHITranslation(Join, Arm),
        Arm);
    Early->addIncoming(
        Result.getIncomingValueForBlock(Join)->DoPHITranslation(Join, Head),
        Head);
    Result.setIncomingValueForBlock(Join, Early);
  }
  ReplaceInstWithInst(Second, BranchInst::Create(End));
  DeleteDeadBlock(Next);
  MergeBlockIntoPredecessor(End);
  return true;
}

/// Whether the phis of \p Join are used only under \p Rest, or by the phis that
/// its other edge leads to.
static bool isUsedOnlyUnder(BasicBlock &Join, BasicBlock &Rest) {
  if (Join.phis().empty())
    return true;
  DominatorTree Dominators(*Join.getParent());
  return all_of(Join.phis(), [&](PHINode &Phi) {
    return all_of(Phi.uses(), [&](Use &U) {
      auto *Later = dyn_cast<PHINode>(U.getUser());
      return (Later && Later->getIncomingBlock(U) == &Join) ||
             Dominators.dominates(BasicBlockEdge(&Join, &Rest), U);
    });
  });
}

/// Of `if (A && B) ...; if (A) { ... }`, makes one branch on A. LLVM leaves
/// that where it joins the tests of an unrolled loop's first trip, and no
/// others.
static bool takeUnderNextTest(BasicBlock &Head) {
  std::optional<Guard> G = readGuard(Head);
  auto *Second =
      G ? dyn_cast<BranchInst>(&*G->Join->getFirstNonPHIIt()) : nullptr;
  Value *Own = nullptr;
  if (!Second || !Second->isConditional() ||
      G->Branch->getSuccessor(0) != G->Arm ||
      none_of(*G->Arm, IsaPred<LoadInst>) ||
      !match(G->Branch->getCondition(),
             m_LogicalAnd(m_Specific(Second->getCondition()), m_Value(Own))))
    return false;
  BasicBlock *Rest = Second->getSuccessor(0), *End = Second->getSuccessor(1);
  if (Rest == End || !Rest->getSinglePredecessor() || End == &Head ||
      Second->hasMetadata(LLVMContext::MD_loop) ||
      isa<PHINode>(Rest->front()) || !isUsedOnlyUnder(*G->Join, *Rest))
    return false;
  BasicBlock *Inner = Head.splitBasicBlock(G->Branch);
  for (PHINode &Result : End->phis()) {
    Result.addIncoming(
        Result.getIncomingValueForBlock(G->Join)->DoPHITranslation(G->Join,
                                                                   Inner),
        &Head);
    Result.removeIncomingValue(G->Join);
  }
  G->Branch->setCondition(Own);
  ReplaceInstWithInst(Head.getTerminator(),
                      BranchInst::Create(Inner, End, Second->getCondition()));
  ReplaceInstWithInst(Second, BranchInst::Create(Rest));
  return true;
}

PreservedAnalyses RepeatedGuardsPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  bool Changed = false;
  for (BasicBlock &Head : F)
    Changed |= takeUnderNextTest(Head);
  for (BasicBlock &Head : F)
    if (auto *Branch = dyn_cast<BranchInst>(Head.getTerminator());
        Branch && Branch->isConditional())
      for (unsigned Side : {0, 1})
        while (takeNextArm(*Branch, Side))
          Changed = true;
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace spancc
