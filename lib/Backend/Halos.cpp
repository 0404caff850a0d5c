// `if (X == 0) Tile[Y][0] = I > 0 ? In[I - 1] : 0` is more branches than ptxas
// predicates, so each side of a tile's halo would wait for the memory in turn.
// So would the copies of a loop that fills a tile and may end after each. With
// one test each and no store between them, the loads overlap.

#include "Gathering.h"
#include "Optimizations.h"
#include "Queries.h"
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

static bool waitInTurn(ArrayRef<LoadGroup> Groups, const Flow &) {
  return any_of(zip(Groups, Groups.drop_front()),
                [](auto Pair) {
                  return liesWithin(std::get<1>(Pair), std::get<0>(Pair));
                }) ||
         any_of(Groups, [](const LoadGroup &Group) {
           return Group.Conditions.size() > 1 &&
                  any_of(drop_end(Group.Conditions), isForOneLine);
         });
}

void gatherHalos(Function &F) {
  if (any_of(instructions(F), isAlignedBarrier))
    gatherLoads(F, {stopsLoads,
                    [](const LoadInst &Load) { return fillsTile(&Load); },
                    waitInTurn});
}

} // namespace spancc
