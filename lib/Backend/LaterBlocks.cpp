// Where each thread reads an element or two, a block spends its short life
// waiting, and all the blocks that fit on the GPU ask for half of what the
// memory could deliver. So each block also has the L2 cache fetch what a later
// one will read. The last threads of a stream have no such block.

#include "Dependents.h"
#include "Guard.h"
#include "Hoisting.h"
#include "LaneSteps.h"
#include "Optimizations.h"
#include "Prefetch.h"
#include "Preview.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "Streams.h"
#include "Work.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace spancc {

using namespace llvm;

/// Threads that read more keep the memory busy themselves, unless it is from
/// this many arrays of words, which are often read in turn.
constexpr uint64_t MaxBytesPerThread = 12, MaxArrays = 4;
/// The most bytes and threads that are fetched ahead: about two waves of
/// blocks.
constexpr uint64_t LeadBytes = 4 << 20, LeadThreads = 1 << 19;
/// A grid that reads no more likely finds it in the cache, and one with no more
/// threads likely loops.
constexpr uint64_t FewBytes = 24 << 20, FewThreads = 4 << 20;

namespace {

struct Place {
  Instruction *Before = nullptr;
  /// The load's guard, if that lies behind.
  std::optional<Condition> Test;
};

/// How much of the first stream the grid has read with this block, and reads in
/// all. Both count in units of its scale, which saves a product.
struct Progress {
  Progress(IRBuilderBase &B, const Stream &First, const Grid &Blocks);
  Value *Done, *Whole;
};

} // namespace

Progress::Progress(IRBuilderBase &B, const Stream &First, const Grid &Blocks) {
  Value *Units = B.getInt32(1);
  for (auto [Index, Factor] : enumerate(First.Growth.Factors)) {
    Value *Next = B.CreateZExtOrTrunc(Factor, B.getInt32Ty());
    Units = Index ? B.CreateMul(Units, Next) : Next;
  }
  Done = B.CreateAdd(B.CreateMul(B.CreateIntrinsic(Blocks.Index, {}), Units),
                     Units);
  Whole = B.CreateMul(B.CreateIntrinsic(Blocks.Count, {}), Units);
}

/// \p Bytes in steps of \p Unit, as a number like \p Like.
static Constant *inUnits(double Bytes, double Unit, const Value *Like) {
  return ConstantInt::get(
      Like->getType(),
      uint64_t(std::min<double>(std::ceil(Bytes / Unit), INT32_MAX)));
}

/// Lets a guarded load that \p Head ends with have a join of its own, where it
/// is the last thing under an outer test.
static void partJoin(BasicBlock &Head, DominatorTree &Dominators) {
  auto *Branch = dyn_cast<BranchInst>(Head.getTerminator());
  if (!Branch || !Branch->isConditional() || readGuard(Head))
    return;
  for (unsigned Side : {0, 1})
    if (BasicBlock *Arm = guardedBy(*Branch, Side);
        Arm && any_of(*Arm, isGlobalLoad)) {
      SplitBlockPredecessors(Arm->getSingleSuccessor(), {&Head, Arm}, "",
                             &Dominators);
      return;
    }
}

/// A place after the loads that are under way together, and outside any arm
/// that ptxas would predicate.
static Place findPlace(LoadInst &Load, DominatorTree &Dominators) {
  Place Found;
  constexpr unsigned MaxArm = 24;
  auto Waits = [](const Instruction &I) {
    return isCollective(I) || hasSlowPath(I) || mayWriteGlobal(I);
  };
  auto ShortGuard = [&](BasicBlock *Head) {
    auto G = Head ? readGuard(*Head) : std::nullopt;
    return G && G->Arm->size() <= MaxArm && none_of(*G->Arm, Waits)
               ? G
               : std::nullopt;
  };
  BasicBlock *Block = Load.getParent();
  Instruction *Next = Load.getNextNode();
  if (auto G = ShortGuard(Block->getSinglePredecessor());
      G && G->Arm == Block &&
      Preview(G->Branch, Dominators).knows(Load.getPointerOperand())) {
    hoist(Load.getPointerOperand(), G->Branch, Dominators);
    Found.Test = {G->Branch->getCondition(),
                  G->Branch->getSuccessor(0) == Block};
    Next = &*G->Join->getFirstNonPHIIt();
  }
  for (Found.Before = Next; Next && !Waits(*Next);) {
    bool Loads = isGlobalLoad(*Next);
    if (Next->isTerminator())
      partJoin(*Next->getParent(), Dominators);
    auto G =
        Next->isTerminator() ? ShortGuard(Next->getParent()) : std::nullopt;
    Next = G ? &*G->Join->getFirstNonPHIIt() : Next->getNextNode();
    if (Loads || (G && any_of(*G->Arm, isGlobalLoad)))
      Found.Before = Next;
  }
  return Found;
}

/// Whether a thread does so much for its \p Bytes that the memory has time to
/// spare, and the prefetch's own instructions count.
static bool isBusy(Function &F, uint64_t Bytes,
                   const DominatorTree &Dominators) {
  constexpr unsigned Least = 30, PerByte = 20;
  if (F.hasFnAttribute(HasInteriors))
    return true;
  auto Store = find_if(instructions(F), mayWriteGlobal);
  return Store != inst_end(F) && none_of(instructions(F), isCollective) &&
         countWorkUpTo(*Store->getParent(), Dominators) >
             Least + PerByte * Bytes;
}

/// Whether \p I reads global memory, other than a table of the math library.
static bool readsData(const Instruction &I) {
  return isGlobalLoad(I) &&
         !isa<GlobalVariable>(arraysOf(I.getOperand(0)).front());
}

/// Whether a thread spends its time in a loop that only computes: a long one,
/// or one that makes do with registers.
static bool iterates(const LoopInfo &Loops) {
  constexpr unsigned MaxSize = 50;
  return any_of(Loops, [](const Loop *L) {
    unsigned Size = countIn(*L, [](const Instruction &I) {
      return I.getType()->isFloatingPointTy();
    });
    return !countIn(*L, readsData) && !countIn(*L, isCollective) &&
           !countIn(*L, mayWriteGlobal) &&
           Size > (countIn(*L, IsaPred<LoadInst>) ? MaxSize : 0);
  });
}

/// Whether a stream's loop has so many exact divisions and roots that it waits
/// for those, and has no registers to spare.
static bool divides(ArrayRef<Stream> Streams, const LoopInfo &Loops) {
  constexpr unsigned Many = 4;
  return any_of(Streams, [&](const Stream &Next) {
    const Loop *L = Loops.getLoopFor(Next.Load->getParent());
    return L && countSlowPaths(*L) >= Many;
  });
}

/// Whether a thread takes so much of a stream, in so many steps, that the cache
/// has no time to spare: as the doubles of a stencil, or neighbouring words
/// with a store between them.
static bool strainsCache(Function &F, const Stream &Next,
                         const DominatorTree &Dominators) {
  constexpr uint64_t Wide = 8, Star = 5;
  if (Next.LaneStep < Wide)
    return false;
  const Value *Array = arraysOf(Next.Load->getPointerOperand()).front();
  auto Reads = make_filter_range(instructions(F), [&](Instruction &I) {
    return isGlobalLoad(I) && arraysOf(I.getOperand(0)).front() == Array;
  });
  if (F.getDataLayout().getTypeStoreSize(Next.Load->getType()) >= Wide)
    return range_size(Reads) >= Star && none_of(instructions(F), isCollective);
  auto Store = find_if(instructions(F), mayWriteGlobal);
  return Store != inst_end(F) && any_of(Reads, [&](Instruction &Read) {
           return Dominators.dominates(&*Store, &Read);
         });
}

/// Whether a stream gives the index of another load, or of a global atomic. Its
/// table needs the cache.
static bool gathers(Function &F, ArrayRef<Stream> Streams) {
  Dependents Loaded;
  Loaded.insert_range(map_range(Streams, std::mem_fn(&Stream::Load)));
  auto IsIndexedAtomic = [&](Instruction &I) {
    return isa<AtomicRMWInst>(I) && mayWriteGlobal(I) &&
           Loaded.contains(dyn_cast<Instruction>(I.getOperand(0)));
  };
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (Loaded.follow(I) && (readsData(I) || IsIndexedAtomic(I)))
        return true;
  return false;
}

/// Whether a warp writes to many lines in each trip of a loop, as in a
/// transposition. Those stores set the pace, and need the cache.
static bool scatters(Function &F, const LoopInfo &Loops) {
  LaneSteps Steps(F);
  return any_of(instructions(F), [&](Instruction &I) {
    return isa<StoreInst>(I) && mayWriteGlobal(I) &&
           Loops.getLoopFor(I.getParent()) && !Steps.of(I.getOperand(1));
  });
}

/// Fetches what lies \p Lead threads ahead, if the grid has over \p Least.
static void fetch(ArrayRef<Stream> Streams, const Grid &Blocks, uint64_t Lead,
                  uint64_t Least, DominatorTree &Dominators) {
  const Stream &First = Streams.front();
  auto Places = map_to_vector(Streams, [&](const Stream &Next) {
    return findPlace(*Next.Load, Dominators);
  });
  IRBuilder<> B(
      beforeAll(map_range(Places, std::mem_fn(&Place::Before)), Dominators));
  if (!all_of(First.Growth.Factors, [&](Value *Factor) {
        return Dominators.dominates(Factor, &*B.GetInsertPoint());
      }))
    return;
  auto [Done, Whole] = Progress(B, First, Blocks);
  double Scale = First.Growth.Scale,
         Distance = double(Lead * First.BytesPerThread);
  Value *IsLarge = B.CreateICmpUGT(
      Whole, inUnits(double(Least * First.BytesPerThread), Scale, Whole));
  Value *Wanted = nullptr;
  const Stream *Last = nullptr;
  for (auto [Next, Where] : zip(Streams, Places)) {
    double Offset = Distance * Next.Growth.Scale / Scale;
    // The grid may pass through another array at quite another pace.
    if (Next.Growth.Factors != First.Growth.Factors || Offset > LeadBytes)
      continue;
    B.SetInsertPoint(Where.Before);
    Value *Address = Next.Load->getPointerOperand();
    if (!Last || Last->LaneStep != Next.LaneStep || Last->End != Next.End ||
        !Dominators.dominates(Wanted, Where.Before)) {
      const std::optional<StreamEnd> &End = Next.End;
      Value *HasMore =
          End ? B.CreateICmp(End->Order,
                             B.CreateAdd(End->Index, inUnits(Offset, End->Bytes,
                                                             End->Index)),
                             End->Bound)
              : B.CreateICmpULE(
                    B.CreateAdd(Done, inUnits(Distance, Scale, Done)), Whole);
      Wanted = B.CreateAnd(
          {HasMore, isFirstInLine(B, Address, Next.LaneStep), IsLarge});
      Last = &Next;
    }
    prefetch(
        B,
        Where.Test
            ? B.CreateAnd(Wanted,
                          Preview(Where.Before, Dominators).meets(*Where.Test))
            : Wanted,
        Address, uint64_t(Offset));
  }
}

void fetchForLaterBlocks(Function &F) {
  if (F.getCallingConv() != CallingConv::PTX_Kernel || isLarge(F))
    return;
  Grid Blocks(F);
  if (Blocks.Dimensions.empty())
    return;
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  SmallVector<Stream> Streams = findStreams(F, Blocks, Dominators, Loops);
  uint64_t Bytes = 0, Fetched = 0;
  for (const Stream &Next : Streams) {
    Bytes += Next.BytesPerThread;
    if (Next.Growth.Factors == Streams.front().Growth.Factors)
      Fetched += Next.BytesPerThread;
  }
  uint64_t Most =
      Streams.size() == MaxArrays ? 4 * MaxArrays : MaxBytesPerThread;
  if (Bytes && Bytes <= Most && !isBusy(F, Fetched, Dominators) &&
      !iterates(Loops) && !divides(Streams, Loops) && !gathers(F, Streams) &&
      !scatters(F, Loops) && none_of(Streams, [&](const Stream &Next) {
        return strainsCache(F, Next, Dominators);
      }))
    fetch(Streams, Blocks, std::min(bit_floor(LeadBytes / Bytes), LeadThreads),
          std::max(FewThreads, FewBytes / Bytes), Dominators);
}

} // namespace spancc
