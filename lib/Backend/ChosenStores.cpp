// After an unrolled search, as in an insertion into a sorted local array, one
// store goes to whichever element a phi chooses. That alone keeps the array out
// of registers, so we make the store on each way into the phi.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace spancc {

using namespace llvm;

/// Whether \p Store can be made before its block's phis, but for other
/// accesses.
static bool isChosen(const StoreInst &Store) {
  const BasicBlock *Block = Store.getParent();
  const auto *Address = dyn_cast<PHINode>(Store.getPointerOperand());
  const auto *Stored = dyn_cast<Instruction>(Store.getValueOperand());
  return Store.isSimple() && Address && Address->getParent() == Block &&
         all_of(Address->incoming_values(), isLocalElement) &&
         (!Stored || Stored->getParent() != Block || isa<PHINode>(Stored)) &&
         all_of(Address->blocks(), [&](const BasicBlock *Before) {
           return count(successors(Before), Block) == 1;
         });
}

static void moveToEdges(StoreInst &Store) {
  BasicBlock *Block = Store.getParent();
  auto *Address = cast<PHINode>(Store.getPointerOperand());
  for (BasicBlock *Before : to_vector(Address->blocks())) {
    if (!Before->getSingleSuccessor())
      Before = SplitBlockPredecessors(Block, Before, "");
    Instruction *Copy = Store.clone();
    Copy->dropUnknownNonDebugMetadata();
    for (Use &Operand : Copy->operands())
      Operand = Operand->DoPHITranslation(Block, Before);
    Copy->insertBefore(Before->getTerminator()->getIterator());
  }
  Store.eraseFromParent();
  if (Address->use_empty())
    Address->eraseFromParent();
}

/// LLVM makes one store of `if (C) A = X; else B = X;`.
static bool storesToEither(const Instruction &I) {
  const auto *Address =
      isa<StoreInst>(I) ? dyn_cast<SelectInst>(I.getOperand(1)) : nullptr;
  return Address &&
         all_of(drop_begin(Address->operand_values()), isLocalElement);
}

static void moveToArms(Instruction &Store) {
  auto *Address = cast<SelectInst>(Store.getOperand(1));
  Instruction *Ends[2] = {};
  SplitBlockAndInsertIfThenElse(
      IRBuilder<>(&Store).CreateFreeze(Address->getCondition()),
      Store.getIterator(), &Ends[0], &Ends[1]);
  for (auto [Side, End] : enumerate(Ends)) {
    Instruction *Copy = Store.clone();
    Copy->setOperand(1, Address->getOperand(Side + 1));
    Copy->insertBefore(End->getIterator());
  }
  Store.eraseFromParent();
  if (Address->use_empty())
    Address->eraseFromParent();
}

PreservedAnalyses ChosenStoresPass::run(Function &F,
                                        FunctionAnalysisManager &Analyses) {
  SmallVector<StoreInst *> Stores;
  for (BasicBlock &Block : F)
    for (Instruction &I : Block) {
      if (auto *Store = dyn_cast<StoreInst>(&I); Store && isChosen(*Store))
        Stores.push_back(Store);
      else if (I.mayReadOrWriteMemory() || I.mayHaveSideEffects())
        break;
    }
  auto Picks = to_vector(
      make_pointer_range(make_filter_range(instructions(F), storesToEither)));
  if (Stores.empty() && Picks.empty())
    return PreservedAnalyses::all();
  for (StoreInst *Store : Stores)
    moveToEdges(*Store);
  for (Instruction *Store : Picks)
    moveToArms(*Store);
  Analyses.invalidate(F, PreservedAnalyses::none());
  SROAPass(SROAOptions::ModifyCFG).run(F, Analyses);
  return PreservedAnalyses::none();
}

} // namespace spancc
