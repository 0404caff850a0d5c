#include "Work.h"
#include "Guard.h"
#include "llvm/IR/Constants.h"

namespace spancc {

using namespace llvm;

static unsigned workOf(const Instruction &I) {
  constexpr unsigned ByConstant = 4, ByVariable = 10, WideProduct = 3;
  if (isa<BranchInst, ZExtInst, SExtInst, TruncInst, FreezeInst,
          AddrSpaceCastInst, BitCastInst>(I))
    return 0;
  if (I.isIntDivRem())
    return isa<Constant>(I.getOperand(1)) ? ByConstant : ByVariable;
  if (isa<PHINode>(I))
    return any_of(I.operands(), IsaPred<Constant>);
  if (const auto *Element = dyn_cast<GetElementPtrInst>(&I)) {
    if (Element->hasAllConstantIndices())
      return 0;
    return isa<SExtInst, ZExtInst>(I.getOperand(1)) ? 1 : 2;
  }
  if (none_of(I.operand_values(),
              [](const Value *V) { return V->getType()->isIntegerTy(64); }))
    return 1;
  return I.getOpcode() == Instruction::Mul ? WideProduct : 2;
}

unsigned countWorkUpTo(BasicBlock &Last, const DominatorTree &Dominators) {
  auto WorkIn = [](const BasicBlock &Block) {
    return sum_of(map_range(Block, workOf));
  };
  unsigned Work = WorkIn(Last);
  for (const DomTreeNode *Node = Dominators.getNode(&Last);
       Node && Node->getIDom(); Node = Node->getIDom()) {
    BasicBlock *Above = Node->getIDom()->getBlock();
    Work += WorkIn(*Above);
    if (std::optional<Guard> G = readGuard(*Above);
        G && G->Arm != Node->getBlock())
      Work += WorkIn(*G->Arm);
  }
  return Work;
}

} // namespace spancc
