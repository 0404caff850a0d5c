// A grid-stride loop that is too long to batch, or holds another loop, waits
// for the memory in each trip. The L2 cache can fetch the next trip's elements
// meanwhile, which takes no register for them and is right whatever the loop
// writes.

#include "LaneSteps.h"
#include "Optimizations.h"
#include "Prefetch.h"
#include "Preview.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// A thread that reads more in a trip keeps the memory busy itself.
constexpr unsigned MaxArrays = 3, MaxBytes = 32;
/// About a third of the threads that the GPU holds.
constexpr uint64_t FewThreads = 3 << 15;

/// The step of \p L if that is the grid's, and a trip makes only one.
static Value *gridStrideOf(const Loop &L) {
  if (BasicBlock *Latch = L.getLoopLatch())
    for (PHINode &Index : L.getHeader()->phis())
      if (Value *Step = nullptr;
          match(Index.getIncomingValueForBlock(Latch),
                m_c_Add(m_Specific(&Index), m_Value(Step))) &&
          isGridSize(Step))
        return Step;
  return nullptr;
}

/// The first load of each array that every trip of \p L reads along.
static SmallVector<LoadInst *> findFirstLoads(const Loop &L, const Flow &Blocks,
                                              const LaneSteps &Steps) {
  SmallMapVector<const Value *, LoadInst *, 4> Found;
  for (BasicBlock *Block : L.blocks())
    if (Blocks.Loops.getLoopFor(Block) == &L &&
        Blocks.Dominators.dominates(Block, L.getLoopLatch()))
      for (Instruction &I : *Block)
        if (Steps.readsAlong(I) && !L.isLoopInvariant(I.getOperand(0)))
          Found.try_emplace(arraysOf(I.getOperand(0)).front(),
                            cast<LoadInst>(&I));
  return to_vector(make_second_range(Found));
}

/// Whether \p L retries an atomic, or reduces in double. Other long loops are
/// bound by their stores, or have too few instructions to spare.
static bool hasTimeToSpare(const Loop &L) {
  constexpr unsigned ManySlowPaths = 3;
  if (countSlowPaths(L) >= ManySlowPaths)
    return false;
  if (countIn(L, mayWriteGlobal))
    return countIn(L, IsaPred<AtomicCmpXchgInst>);
  return countIn(L, [](const Instruction &I) {
    return isa<BinaryOperator, CallInst>(I) && I.getType()->isDoubleTy();
  });
}

static void fetchNext(const Loop &L, const Flow &Blocks,
                      const LaneSteps &Steps) {
  auto *Back = dyn_cast<BranchInst>(L.getLoopLatch()->getTerminator());
  SmallVector<LoadInst *> Loads = findFirstLoads(L, Blocks, Steps);
  auto Apart = [&](LoadInst *Load) -> uint64_t {
    return std::abs(Steps.of(Load->getPointerOperand()).value_or(0));
  };
  if (!Back || Loads.size() > MaxArrays ||
      sum_of(map_range(Loads, Apart)) > MaxBytes)
    return;
  Value *Stride = gridStrideOf(L);
  for (LoadInst *Load : Loads) {
    Instruction *Place = Load->getNextNode();
    Preview Running(Place, Blocks.Dominators),
        Next(Running, L, Back->getParent());
    if (!Running.knows(Back->getCondition()) || !Running.knows(Stride) ||
        !Next.knows(Load->getPointerOperand()))
      continue;
    Value *Wanted = Running.meets(
        {Back->getCondition(), Back->getSuccessor(0) == L.getHeader()});
    Value *Address = Next.get(Load->getPointerOperand());
    IRBuilder<> B(Place);
    // The atomics of a larger grid leave the cache no time to spare.
    if (countIn(L, std::mem_fn(&Instruction::isAtomic)))
      Wanted = B.CreateAnd(
          B.CreateICmpULE(Running.get(Stride),
                          ConstantInt::get(Stride->getType(), FewThreads)),
          Wanted);
    prefetch(B, B.CreateAnd(Wanted, isFirstInLine(B, Address, Apart(Load))),
             Address);
  }
}

void fetchForNextTrips(Function &F) {
  if (isLarge(F))
    return;
  Flow Blocks(F);
  std::optional<LaneSteps> Steps;
  for (Loop *L : Blocks.Loops.getLoopsInPreorder())
    // What a batch leaves over is marked as done, and has a trip or two.
    if (gridStrideOf(*L) && L->getExitingBlock() == L->getLoopLatch() &&
        !(hasUnrollTransformation(L) & TM_Disable) && hasTimeToSpare(*L)) {
      if (!Steps)
        Steps.emplace(F);
      fetchNext(*L, Blocks, *Steps);
    }
}

} // namespace spancc
