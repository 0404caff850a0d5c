#include "Guard.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

namespace spancc {

using namespace llvm;

BasicBlock *guardedBy(const BranchInst &Branch, unsigned Side) {
  BasicBlock *Arm = Branch.getSuccessor(Side);
  auto *Onward = dyn_cast<BranchInst>(Arm->getTerminator());
  return Arm->getSinglePredecessor() && !isa<PHINode>(Arm->front()) && Onward &&
                 Arm->getSingleSuccessor() == Branch.getSuccessor(1 - Side) &&
                 !Onward->hasMetadata(LLVMContext::MD_loop)
             ? Arm
             : nullptr;
}

std::optional<Guard> readGuard(BasicBlock &Head) {
  auto *Branch = dyn_cast<BranchInst>(Head.getTerminator());
  if (!Branch || !Branch->isConditional())
    return std::nullopt;
  for (unsigned Side : {0, 1})
    if (Guard G{Branch, guardedBy(*Branch, Side),
                Branch->getSuccessor(1 - Side)};
        G.Arm && G.Join->hasNPredecessors(2) && G.Join != &Head)
      return G;
  return std::nullopt;
}

Guard splitGuard(const Guard &G, ArrayRef<Instruction *> Middle,
                 ArrayRef<Instruction *> Last) {
  BasicBlock *Head = G.Branch->getParent();
  Function &F = *Head->getParent();
  auto *Between = BasicBlock::Create(F.getContext(), "", &F, G.Join);
  auto *Second = BasicBlock::Create(F.getContext(), "", &F, G.Join);
  auto Fill = [](BasicBlock *Block, ArrayRef<Instruction *> Work,
                 Instruction *End) {
    for (Instruction *I : Work)
      I->moveBefore(*Block, Block->end());
    End->clone()->insertInto(Block, Block->end());
  };
  Fill(Between, Middle, G.Branch);
  Fill(Second, Last, G.Arm->getTerminator());
  auto *Again = cast<BranchInst>(Between->getTerminator());
  Again->replaceSuccessorWith(G.Arm, Second);
  G.Branch->replaceSuccessorWith(G.Join, Between);
  G.Arm->getTerminator()->replaceSuccessorWith(G.Join, Between);
  G.Join->replacePhiUsesWith(Head, Between);
  G.Join->replacePhiUsesWith(G.Arm, Second);
  for (Instruction &I : *G.Arm)
    if (I.isUsedOutsideOfBlock(G.Arm)) {
      PHINode *Early = PHINode::Create(I.getType(), 2, "", Between->begin());
      I.replaceUsesOutsideBlock(Early, G.Arm);
      Early->addIncoming(&I, G.Arm);
      Early->addIncoming(PoisonValue::get(I.getType()), Head);
    }
  return {Again, Second, G.Join};
}

void keepBranchTo(BasicBlock &Arm) {
  IRBuilder<> B(Arm.getTerminator());
  // This signals no event, and ptxas does not predicate it.
  B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false),
                              "pmevent.mask 0;", "", /*hasSideEffects=*/true));
}

} // namespace spancc
