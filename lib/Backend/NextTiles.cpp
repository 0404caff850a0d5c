// A loop that copies a tile to shared memory, meets at a barrier and works on
// the tile leaves its whole block waiting for the memory in each trip. The next
// trip's loads can be under way during the work.

#include "Lifetimes.h"
#include "Optimizations.h"
#include "Preview.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace {

/// The part of a trip before its work.
struct TileCopy {
  SmallVector<LoadGroup> Groups;
  Instruction *Barrier = nullptr;
  /// What the loads take.
  int Registers = 0;
  /// The stores to shared memory that every thread makes, or else all.
  SmallVector<StoreInst *> Stores;
};

} // namespace

static std::optional<TileCopy> findCopy(Loop &L, Flow &Blocks) {
  TileCopy Copy;
  SmallVector<StoreInst *> Guarded;
  LoopBlocksRPO Order(&L);
  Order.perform(&Blocks.Loops);
  for (BasicBlock *Block : Order) {
    bool IsCertain = Blocks.Dominators.dominates(Block, L.getLoopLatch()) &&
                     Blocks.Loops.getLoopFor(Block) == &L;
    auto End = Block->begin();
    for (; End != Block->end() && !Copy.Barrier; ++End)
      if (isGlobalLoad(*End))
        Copy.Registers += registersOf(*End);
      else if (auto *Store = dyn_cast<StoreInst>(End);
               Store && Store->getPointerAddressSpace() == ADDRESS_SPACE_SHARED)
        (IsCertain ? Copy.Stores : Guarded).push_back(Store);
      else if (IsCertain && Copy.Registers && isAlignedBarrier(*End))
        Copy.Barrier = &*End;
    auto Group = findLoads({Block->begin(), End}, L.getHeader(), Blocks);
    if (!Group)
      return std::nullopt;
    if (!Group->Loads.empty())
      Copy.Groups.push_back(*Group);
    if (!Copy.Barrier)
      continue;
    if (Copy.Stores.empty())
      Copy.Stores = Guarded;
    return Copy;
  }
  return std::nullopt;
}

/// Whether warps that take another branch than \p L may write global memory and
/// meet its threads at a barrier of their own, as GPUs since Volta let them.
static bool hasProducers(const Loop &L) {
  SmallPtrSet<BasicBlock *, 32> Related;
  Related.insert_range(depth_first(L.getHeader()));
  Related.insert_range(inverse_depth_first(L.getHeader()));
  auto Others = make_filter_range(
      instructions(*L.getHeader()->getParent()),
      [&](Instruction &I) { return !Related.contains(I.getParent()); });
  return any_of(Others, mayWriteGlobal) && any_of(Others, isCollective);
}

/// Whether nothing changes what \p Copy reads until \p L is over. Another block
/// could show its writes only through a fence or an atomic.
static bool readsSettled(const TileCopy &Copy, const Loop &L) {
  auto IsReadOnly = [](const GuardedLoad &Next) {
    return Next.Load->hasMetadata(LLVMContext::MD_invariant_load);
  };
  if (all_of(Copy.Groups, [&](const LoadGroup &Group) {
        return all_of(Group.Loads, IsReadOnly);
      }))
    return true;
  auto Writes = [](BasicBlock *Block) {
    return any_of(*Block, mayWriteGlobal);
  };
  return Copy.Barrier->getFunction()->getCallingConv() ==
             CallingConv::PTX_Kernel &&
         none_of(inverse_depth_first(L.getHeader()), Writes) &&
         !hasProducers(L);
}

/// How many threads the block has at most, if they store to places of their
/// own.
static uint64_t estimateThreads(const TileCopy &Copy) {
  constexpr uint64_t Warp = 32, Largest = 1024;
  const Function &F = *Copy.Barrier->getFunction();
  uint64_t Most = readBound(F, "nvvm.maxntid", Largest);
  SmallPtrSet<const Value *, 4> Tiles;
  uint64_t Stored = 0, Room = 0;
  for (const StoreInst *Store : Copy.Stores) {
    Stored += F.getDataLayout().getTypeStoreSize(Store->getAccessType());
    Tiles.insert_range(arraysOf(Store->getPointerOperand()));
  }
  for (const Value *Tile : Tiles) {
    const auto *Variable = dyn_cast<GlobalVariable>(Tile);
    if (!Variable || Variable->isDeclaration())
      return Most;
    Room += F.getDataLayout().getTypeAllocSize(Variable->getValueType());
  }
  return std::min(
      Most,
      std::max(alignDown(Room / std::max<uint64_t>(Stored, 1), Warp), Warp));
}

/// Whether the loads' registers leave room for two blocks on a multiprocessor,
/// or for as many as there were or must be. Small blocks cover each other's
/// waits, so none of those may have to go.
static bool hasRoom(const TileCopy &Copy, const Loop &L) {
  constexpr int MaxLoaded = 32, Most = 240, SmallBlock = 64;
  // ptxas needs a few of its own, and holds only so many beside the sums.
  constexpr int Extra = 8, MaxOperands = 64;
  Function &F = *Copy.Barrier->getFunction();
  int Sums = 0;
  for (PHINode &Phi : L.getHeader()->phis())
    Sums += registersOf(Phi);
  int Needed = std::min(Lifetimes(F).peak(), Sums + MaxOperands) + Extra;
  int Wanted = Needed + Copy.Registers;
  int Threads = int(estimateThreads(Copy)), Shares = RegisterFile / Threads;
  int Kept = std::min(Shares / Needed, Threads > SmallBlock ? 2 : INT_MAX);
  int Asked = readBound(F, "nvvm.minctasm", 1);
  return Copy.Registers <= MaxLoaded &&
         Wanted <= readBound(F, "nvvm.maxnreg", Most) &&
         Shares / Wanted >= std::max(Kept, Asked);
}

/// About how many instructions a trip of \p L runs.
static uint64_t workOf(Loop &L, Flow &Blocks) {
  constexpr unsigned UsualTrips = 32;
  Function &F = *L.getHeader()->getParent();
  TargetLibraryInfoImpl Known(F.getParent()->getTargetTriple());
  TargetLibraryInfo Library(Known);
  AssumptionCache Assumptions(F);
  ScalarEvolution Evolution(F, Library, Assumptions, Blocks.Dominators,
                            Blocks.Loops);
  uint64_t Work = 0;
  for (BasicBlock *Block : L.blocks()) {
    uint64_t Size = count_if(*Block, [](const Instruction &I) {
      return !isa<PHINode, GetElementPtrInst, ExtractElementInst,
                  InsertElementInst, ExtractValueInst, CastInst>(I);
    });
    for (Loop *Inner = Blocks.Loops.getLoopFor(Block); Inner != &L;
         Inner = Inner->getParentLoop()) {
      unsigned Trips = Evolution.getSmallConstantTripCount(Inner);
      Size = SaturatingMultiply<uint64_t>(Size, Trips ? Trips : UsualTrips);
    }
    Work = SaturatingAdd(Work, Size);
  }
  return Work;
}

/// Whether \p I may end the thread, or shows that the loop is no walk over the
/// tiles of a sum: a stencil's is short of registers.
static bool isInTheWay(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return Call->doesNotReturn() ||
           (!Call->getIntrinsicID() && !Call->willReturn());
  const auto *Store = dyn_cast<StoreInst>(&I);
  return Store && Store->getPointerAddressSpace() == ADDRESS_SPACE_GLOBAL;
}

/// Whether the work comes before the barrier, as in a loop with two buffers.
/// Its loads are ahead already.
static bool worksFirst(const TileCopy &Copy, const Loop &L,
                       const Flow &Blocks) {
  return none_of(L.blocks(), [&](BasicBlock *Block) {
    return any_of(*Block, [&](Instruction &I) {
      return (isSharedLoad(I) || (isa<CallBase>(I) && I.mayReadFromMemory())) &&
             Blocks.Dominators.dominates(Copy.Barrier, &I);
    });
  });
}

static bool loadAhead(Loop &L, Flow &Blocks) {
  constexpr unsigned MaxBarriers = 2;
  // With more, the wait is too small a part of the trip.
  constexpr unsigned MaxWorkPerRegister = 170;
  BasicBlock *Header = L.getHeader(), *Latch = L.getLoopLatch();
  if (!Latch || L.getExitingBlock() != Latch ||
      !isa<BranchInst>(Latch->getTerminator()) || !Blocks.IsReducible ||
      countIn(L, isAlignedBarrier) > MaxBarriers || countIn(L, isInTheWay))
    return false;
  std::optional<TileCopy> Copy = findCopy(L, Blocks);
  if (!Copy || Copy->Stores.empty() || worksFirst(*Copy, L, Blocks) ||
      !readsSettled(*Copy, L))
    return false;
  auto *Back = cast<BranchInst>(Latch->getTerminator());
  Preview Running(Copy->Barrier->getNextNode(), Blocks.Dominators),
      Next(Running, L, Latch);
  if (!Running.knows(Back->getCondition()) ||
      !all_of(Copy->Groups,
              [&](const LoadGroup &Group) { return Next.knows(Group); }) ||
      workOf(L, Blocks) / Copy->Registers > MaxWorkPerRegister ||
      !hasRoom(*Copy, L) ||
      !(L.getLoopPreheader() ||
        InsertPreheaderForLoop(&L, &Blocks.Dominators, &Blocks.Loops, nullptr,
                               false)))
    return false;

  Instruction *Enter = L.getLoopPreheader()->getTerminator();
  Preview Outside(Enter, Blocks.Dominators),
      First(Outside, L, Enter->getParent());
  First.prepare(Copy->Groups);
  Next.prepare(Copy->Groups, Running.meets({Back->getCondition(),
                                            Back->getSuccessor(0) == Header}));
  SmallVector<Value *> Firsts = First.load(), Nexts = Next.load(), Loaded;
  for (auto [Initial, Later] : zip(Firsts, Nexts)) {
    PHINode *Phi = PHINode::Create(Later->getType(), 2, "", Header->begin());
    Phi->addIncoming(Initial, Enter->getParent());
    Phi->addIncoming(Later, Back->getParent());
    Loaded.push_back(Phi);
  }
  replaceLoads(Copy->Groups, Loaded);
  return true;
}

void loadNextTiles(Function &F) {
  if (none_of(instructions(F), isAlignedBarrier))
    return;
  std::optional<Flow> Blocks(F);
  SmallVector<BasicBlock *> Headers;
  for (Loop *L : Blocks->Loops.getLoopsInPreorder())
    Headers.push_back(L->getHeader());
  for (BasicBlock *Header : Headers)
    if (loadAhead(*Blocks->Loops.getLoopFor(Header), *Blocks))
      Blocks.emplace(F);
}

} // namespace spancc
