#include "Gathering.h"
#include "Lifetimes.h"
#include "Queries.h"
#include "llvm/ADT/PostOrderIterator.h"

namespace spancc {

using namespace llvm;

/// Gathers at the end of \p Top the loads of the branches that follow it.
static bool gather(BasicBlock &Top, ArrayRef<BasicBlock *> Later,
                   const Flow &Blocks, Gathering Rules) {
  constexpr int MaxRegisters = 16;
  Preview Here(Top.getTerminator(), Blocks.Dominators);
  SmallVector<LoadGroup> Groups;
  int Registers = 0;
  for (BasicBlock *Block : Later) {
    if (!Blocks.Dominators.dominates(&Top, Block) ||
        Blocks.Loops.isLoopHeader(Block) ||
        Blocks.Loops.getLoopFor(Block) != Blocks.Loops.getLoopFor(&Top))
      break;
    auto End = find_if(*Block, Rules.Stops);
    auto Group = findLoads({Block->begin(), End}, &Top, Blocks);
    if (!Group || !Here.knows(*Group) ||
        !all_of(Group->Loads, [&](const GuardedLoad &Next) {
          return Rules.Suits(*Next.Load);
        }))
      break;
    for (const GuardedLoad &Next : Group->Loads)
      Registers += registersOf(*Next.Load);
    if (Registers > MaxRegisters)
      break;
    if (!Group->Loads.empty())
      Groups.push_back(*Group);
    if (End != Block->end())
      break;
  }
  if (Groups.size() < 2 || !Rules.Wait(Groups, Blocks))
    return false;
  Here.prepare(Groups);
  replaceLoads(Groups, Here.load());
  return true;
}

void gatherLoads(Function &F, Gathering Rules) {
  bool IsLarge = isLarge(F);
  std::optional<Flow> Blocks(F);
  auto Order = to_vector(ReversePostOrderTraversal<Function *>(&F));
  for (auto [Index, Top] : enumerate(Order))
    if (Top->getTerminator()->getNumSuccessors() > 1 &&
        (!IsLarge || Blocks->Loops.getLoopFor(Top)) &&
        gather(*Top, ArrayRef(Order).drop_front(Index + 1), *Blocks, Rules))
      Blocks.emplace(F);
}

} // namespace spancc
