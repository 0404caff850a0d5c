// `if (X == 0) Tile[Y][0] = I > 0 ? In[I - 1] : 0` is more branches than ptxas
// predicates, so each side of a tile's halo would wait for the memory in turn.
// So would the copies of a loop that fills a tile and may end after each. With
// one test each and no store between them, the loads overlap.

#include "Lifetimes.h"
#include "Optimizations.h"
#include "Preview.h"
#include "Queries.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;

/// Whether \p V goes to shared memory, within a few steps.
static bool fillsTile(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  return Depth < MaxDepth &&
         any_of(
             V->users(),
             [&](const User *Next) {
               const auto *Store = dyn_cast<StoreInst>(Next);
               return Store ? Store->getPointerAddressSpace() ==
                                  NVPTXAS::ADDRESS_SPACE_SHARED
                            : fillsTile(Next, Depth + 1);
             });
}

/// Whether only the threads at one edge of the block meet \p Wanted.
static bool isForOneLine(Condition Wanted) {
  auto *Test = dyn_cast<ICmpInst>(Wanted.first);
  return Test && Test->getPredicate() ==
                     (Wanted.second ? ICmpInst::ICMP_EQ : ICmpInst::ICMP_NE);
}

/// Whether \p Inner takes all the tests of \p Outer and more, as does the next
/// copy of a loop's body.
static bool liesWithin(const LoadGroup &Inner, const LoadGroup &Outer) {
  return Inner.Conditions.size() > Outer.Conditions.size() &&
         !Outer.Conditions.empty() &&
         Inner.Conditions.front() == Outer.Conditions.front();
}

static bool stopsLoads(const Instruction &I) {
  return mayWriteGlobal(I) || isCollective(I) || !I.willReturn();
}

/// Gathers at the end of \p Top the loads of the branches that follow it.
static bool gather(BasicBlock &Top, ArrayRef<BasicBlock *> Later,
                   const Flow &Blocks) {
  constexpr int MaxRegisters = 16;
  Preview Here(Top.getTerminator(), Blocks.Dominators);
  SmallVector<LoadGroup> Groups;
  int Registers = 0;
  bool Waits = false;
  for (BasicBlock *Block : Later) {
    if (!Blocks.Dominators.dominates(&Top, Block) ||
        Blocks.Loops.isLoopHeader(Block) ||
        Blocks.Loops.getLoopFor(Block) != Blocks.Loops.getLoopFor(&Top))
      break;
    auto End = find_if(*Block, stopsLoads);
    auto Group = findLoads({Block->begin(), End}, &Top, Blocks);
    if (!Group || !Here.knows(*Group) ||
        !all_of(Group->Loads,
                [](const GuardedLoad &Next) { return fillsTile(Next.Load); }))
      break;
    for (const GuardedLoad &Next : Group->Loads)
      Registers += registersOf(*Next.Load);
    if (Registers > MaxRegisters)
      break;
    if (!Group->Loads.empty()) {
      Waits |= !Groups.empty() && liesWithin(*Group, Groups.back());
      Groups.push_back(*Group);
      Waits |= Group->Conditions.size() > 1 &&
               any_of(drop_end(Group->Conditions), isForOneLine);
    }
    if (End != Block->end())
      break;
  }
  if (!Waits || Groups.size() < 2)
    return false;
  Here.prepare(Groups);
  replaceLoads(Groups, Here.load());
  return true;
}

void gatherHalos(Function &F) {
  if (none_of(instructions(F), isAlignedBarrier))
    return;
  bool IsLarge = isLarge(F);
  std::optional<Flow> Blocks(F);
  auto Order = to_vector(ReversePostOrderTraversal<Function *>(&F));
  for (auto [Index, Top] : enumerate(Order))
    if (Top->getTerminator()->getNumSuccessors() > 1 &&
        (!IsLarge || Blocks->Loops.getLoopFor(Top)) &&
        gather(*Top, ArrayRef(Order).drop_front(Index + 1), *Blocks))
      Blocks.emplace(F);
}

} // namespace spancc
