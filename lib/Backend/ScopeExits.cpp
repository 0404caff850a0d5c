// clang sends each `break`, `continue` and `return` through one block that ends
// the scope's variables, and leaves a number there that says where to go on.
// LLVM threads no jumps on a GPU, so loops would compute and test that number
// in each trip. This gives the jumps of the source back.

#include "Optimizations.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;

/// Whether \p Slot is a variable that only a `switch` reads.
static bool holdsDestination(const Value *Slot) {
  return isa<AllocaInst>(Slot) && all_of(Slot->users(), [](const User *Access) {
           if (const auto *Store = dyn_cast<StoreInst>(Access))
             return Store->isSimple() &&
                    isa<ConstantInt>(Store->getValueOperand());
           const auto *Load = dyn_cast<LoadInst>(Access);
           return Load && Load->isSimple() && Load->hasOneUse() &&
                  isa<SwitchInst>(Load->user_back()) &&
                  Load->user_back() == Load->getNextNode();
         });
}

/// Where \p Block goes on after \p Choice, if it only ends variables. Or null.
static BasicBlock *follow(BasicBlock &Block, StoreInst &Choice) {
  Instruction *Rest = &*find_if_not(Block, IsaPred<LifetimeIntrinsic>);
  auto *Number = cast<ConstantInt>(Choice.getValueOperand());
  if (isa<LoadInst>(Rest) && Rest->getType() == Number->getType() &&
      Rest->getOperand(0) == Choice.getPointerOperand())
    return cast<SwitchInst>(Block.getTerminator())
        ->findCaseValue(Number)
        ->getCaseSuccessor();
  return isa<BranchInst>(Rest) ? Block.getSingleSuccessor() : nullptr;
}

/// Leads \p Jump, which follows \p Choice, past the last `switch` on that.
static bool shorten(BranchInst &Jump, StoreInst &Choice) {
  constexpr unsigned MaxScopes = 64;
  SmallVector<BasicBlock *> Passed;
  size_t Decided = 0;
  BasicBlock *Here = Jump.getSuccessor(0), *Target = nullptr;
  while (Passed.size() < MaxScopes) {
    BasicBlock *Next = follow(*Here, Choice);
    if (!Next || isa<PHINode>(Next->front()))
      break;
    Passed.push_back(Here);
    if (isa<SwitchInst>(Here->getTerminator()))
      Decided = Passed.size(), Target = Next;
    Here = Next;
  }
  if (!Target)
    return false;
  for (BasicBlock *Block : ArrayRef(Passed).take_front(Decided))
    for (Instruction &I : *Block)
      if (isa<LifetimeIntrinsic>(I))
        I.clone()->insertBefore(Jump.getIterator());
  Jump.setSuccessor(0, Target);
  return true;
}

void shortenScopeExits(Function &F) {
  bool Changed = false;
  for (Instruction &Slot : F.getEntryBlock())
    if (holdsDestination(&Slot))
      for (User *Access : Slot.users())
        if (auto *Choice = dyn_cast<StoreInst>(Access)) {
          Instruction *Next = Choice->getNextNode();
          while (isa<LifetimeIntrinsic>(Next))
            Next = Next->getNextNode();
          if (auto *Jump = dyn_cast<BranchInst>(Next);
              Jump && Jump->isUnconditional())
            Changed |= shorten(*Jump, *Choice);
        }
  if (Changed)
    removeUnreachableBlocks(F);
}

} // namespace spancc
