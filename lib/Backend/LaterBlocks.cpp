// Where each thread reads an element or two, a block spends its short life
// waiting, and all the blocks that fit on the GPU ask for half of what the
// memory could deliver. So each block also has the L2 cache fetch what a later
// one will read.

#include "Guard.h"
#include "Hoisting.h"
#include "LaneSteps.h"
#include "Optimizations.h"
#include "Preview.h"
#include "Slopes.h"
#include "SlowPaths.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Threads that read more keep the memory busy themselves. More arrays are
/// often read in turn.
constexpr uint64_t MaxBytesPerThread = 12, MaxArrays = 4;
/// The most bytes and threads that are fetched ahead: about two waves of
/// blocks.
constexpr uint64_t LeadBytes = 4 << 20, LeadThreads = 1 << 19;
/// A grid that reads no more likely finds it in the cache, and one with no more
/// threads likely loops.
constexpr uint64_t FewBytes = 24 << 20, FewThreads = 4 << 20;
constexpr uint64_t LineBytes = 128;

namespace {

/// The outermost dimension of the grid that a kernel asks for, and the slopes
/// along all those.
struct Grid {
  explicit Grid(Function &F);
  Intrinsic::ID Index = 0, Count = 0;
  SmallVector<Slopes, 3> Dimensions;
};

/// The first load of an array of which each block reads a part of its own.
struct Stream {
  LoadInst *Load;
  Slope Growth;
  uint64_t BytesPerThread, LaneStep;
  /// Where to fetch, and the guard of the load if that lies behind.
  Instruction *Place = nullptr;
  std::optional<Condition> Test;
};

} // namespace

Grid::Grid(Function &F) {
  using namespace Intrinsic;
  for (auto [NextIndex, NextCount] :
       {std::pair(nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_nctaid_x),
        {nvvm_read_ptx_sreg_ctaid_y, nvvm_read_ptx_sreg_nctaid_y},
        {nvvm_read_ptx_sreg_ctaid_z, nvvm_read_ptx_sreg_nctaid_z}})
    if (Slopes Along(F, NextIndex); !Along.empty()) {
      Dimensions.push_back(std::move(Along));
      Index = NextIndex;
      Count = NextCount;
    }
}

/// What a thread reads of the array of \p Load, which has \p Growth from block
/// to block in a row of the grid.
static uint64_t bytesPerThread(LoadInst &Load, const Slope &Growth) {
  constexpr double UsualThreads = 256;
  double Share = Growth.Factors.empty() ? Growth.Scale / UsualThreads : 0;
  if (Growth.Factors.size() == 1 &&
      match(Growth.Factors[0],
            m_ZExtOrSelf(m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_ntid_x>())))
    Share = Growth.Scale;
  return std::max<uint64_t>(
      Load.getDataLayout().getTypeStoreSize(Load.getType()), uint64_t(Share));
}

/// Whether the threads of \p L share out a row, in perhaps a trip or two.
static bool walksRow(const Loop &L, const LaneSteps &Steps) {
  ICmpInst *End = L.getLatchCmpInst();
  return End && L.isInnermost() && any_of(End->operand_values(), [&](Value *V) {
           return Steps.of(V).value_or(0) != 0;
         });
}

/// Sets the place of \p Found after the loads that are under way together, and
/// outside any arm that ptxas would predicate.
static void findPlace(Stream &Found, const DominatorTree &Dominators) {
  constexpr unsigned MaxArm = 12;
  auto Waits = [](const Instruction &I) {
    return isCollective(I) || hasSlowPath(I) || mayWriteGlobal(I);
  };
  auto ShortGuard = [&](BasicBlock *Head) {
    auto G = Head ? readGuard(*Head) : std::nullopt;
    return G && G->Arm->size() <= MaxArm && none_of(*G->Arm, Waits)
               ? G
               : std::nullopt;
  };
  BasicBlock *Block = Found.Load->getParent();
  Instruction *Next = Found.Load->getNextNode();
  if (auto G = ShortGuard(Block->getSinglePredecessor());
      G && G->Arm == Block &&
      Preview(G->Branch, Dominators).knows(Found.Load->getPointerOperand())) {
    hoist(Found.Load->getPointerOperand(), G->Branch, Dominators);
    Found.Test = {G->Branch->getCondition(),
                  G->Branch->getSuccessor(0) == Block};
    Next = &*G->Join->getFirstNonPHIIt();
  }
  for (Found.Place = Next; Next && !Waits(*Next);) {
    bool Loads = isGlobalLoad(*Next);
    auto G =
        Next->isTerminator() ? ShortGuard(Next->getParent()) : std::nullopt;
    Next = G ? &*G->Join->getFirstNonPHIIt() : Next->getNextNode();
    if (Loads || (G && any_of(*G->Arm, isGlobalLoad)))
      Found.Place = Next;
  }
}

static SmallVector<Stream> findStreams(Function &F, const Grid &Blocks,
                                       const DominatorTree &Dominators) {
  LaneSteps Steps(F);
  LoopInfo Loops(Dominators);
  SmallVector<Stream> Streams;
  SmallPtrSet<const Value *, 4> Arrays;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    Loop *L = Loops.getLoopFor(Block);
    // The blocks of a kernel with any other loop are not short-lived.
    if (L && !walksRow(*L, Steps)) {
      if (any_of(*Block, [](Instruction &I) { return isa<LoadInst>(I); }))
        break;
      continue;
    }
    for (Instruction &I : *Block) {
      if (!Steps.readsAlong(I))
        continue;
      auto &Load = cast<LoadInst>(I);
      Value *Address = Load.getPointerOperand();
      const Value *Array = arraysOf(Address).front();
      auto ReadsArray = [&](const Instruction &Other) {
        return isa<LoadInst>(Other) &&
               arraysOf(Other.getOperand(0)).front() == Array;
      };
      auto Grows = [&](const Slopes &Along) {
        return Along.of(Address).value_or(Slope()).Scale > 0;
      };
      // A batch of trips asks for enough.
      if (all_of(Blocks.Dimensions, Grows) &&
          (!L || countIn(*L, ReadsArray) == 1) && Arrays.insert(Array).second)
        Streams.push_back(
            {&Load, *Blocks.Dimensions.back().of(Address),
             bytesPerThread(Load, *Blocks.Dimensions.front().of(Address)),
             uint64_t(std::abs(*Steps.of(Address)))});
    }
  }
  return Streams;
}

/// Whether the grid has more than \p Least threads, and \p Lead of them after
/// this block; to judge by the array of \p Main.
static Value *isWorthFetching(IRBuilderBase &B, const Stream &Main,
                              const Grid &Blocks, uint64_t Least,
                              uint64_t Lead) {
  // Counting in units of the scale saves a product.
  Value *Index = B.CreateIntrinsic(Blocks.Index, {}),
        *Count = B.CreateIntrinsic(Blocks.Count, {}), *Units = nullptr;
  for (Value *Factor : Main.Growth.Factors) {
    Factor = B.CreateZExtOrTrunc(Factor, B.getInt32Ty());
    Units = Units ? B.CreateMul(Units, Factor) : Factor;
  }
  if (Units) {
    Index = B.CreateMul(Index, Units);
    Count = B.CreateMul(Count, Units);
  }
  auto InUnits = [&](uint64_t Threads) {
    return B.getInt32(uint32_t(std::min(
        std::ceil(double(Threads * Main.BytesPerThread) / Main.Growth.Scale),
        double(INT32_MAX))));
  };
  return B.CreateICmpUGT(
      Count, B.CreateBinaryIntrinsic(Intrinsic::umax,
                                     B.CreateAdd(Index, InUnits(Lead)),
                                     InUnits(Least)));
}

/// Whether a thread makes so many tests and choices before it stores that they
/// take longer than the memory. They run at half the rate of other work.
static bool isBusy(Function &F, const DominatorTree &Dominators) {
  constexpr int MaxTests = 50;
  auto Store = find_if(instructions(F), mayWriteGlobal);
  if (Store == inst_end(F) || any_of(instructions(F), isCollective))
    return false;
  return count_if(instructions(F), [&](const Instruction &I) {
           return isa<CmpInst, SelectInst, MinMaxIntrinsic>(I) &&
                  Dominators.dominates(I.getParent(), Store->getParent());
         }) > MaxTests;
}

static void prefetch(IRBuilderBase &B, Value *Wanted, Value *Address,
                     uint64_t Offset) {
  auto *Type = FunctionType::get(
      B.getVoidTy(), {Wanted->getType(), Address->getType()}, false);
  std::string Text =
      ("@$0 prefetch.global.L2 [$1+" + Twine(Offset) + "];").str();
  CallInst *Call =
      B.CreateCall(InlineAsm::get(Type, Text, "b,l", /*hasSideEffects=*/true),
                   {Wanted, Address});
  Call->setOnlyAccessesInaccessibleMemory();
  Call->addFnAttr(Attribute::WillReturn);
  Call->setDoesNotThrow();
}

void fetchForLaterBlocks(Function &F) {
  if (F.getCallingConv() != CallingConv::PTX_Kernel || isLarge(F))
    return;
  Grid Blocks(F);
  if (Blocks.Dimensions.empty())
    return;
  DominatorTree Dominators(F);
  SmallVector<Stream> Streams = findStreams(F, Blocks, Dominators);
  uint64_t Bytes = 0;
  for (const Stream &Next : Streams)
    Bytes += Next.BytesPerThread;
  if (!Bytes || (Bytes > MaxBytesPerThread &&
                 (Streams.size() != MaxArrays || Bytes > 4 * MaxArrays)))
    return;
  if (isBusy(F, Dominators))
    return;
  for (Stream &Next : Streams)
    findPlace(Next, Dominators);
  const Stream &Main = Streams.front();
  IRBuilder<> B(
      beforeAll(map_range(Streams, std::mem_fn(&Stream::Place)), Dominators));
  if (!all_of(Main.Growth.Factors, [&](Value *Factor) {
        return Dominators.dominates(Factor, &*B.GetInsertPoint());
      }))
    return;
  uint64_t Lead = std::min(bit_floor(LeadBytes / Bytes), LeadThreads);
  Value *IsWorth = isWorthFetching(
      B, Main, Blocks, std::max(FewThreads, FewBytes / Bytes), Lead);
  SmallDenseMap<uint64_t, Value *> Firsts;
  for (const Stream &Next : Streams) {
    B.SetInsertPoint(Next.Place);
    Value *Address = Next.Load->getPointerOperand();
    // One thread asks for each line.
    Value *&First = Firsts[Next.LaneStep];
    if (!First || !Dominators.dominates(First, Next.Place))
      First = B.CreateAnd(
          IsWorth,
          B.CreateIsNull(B.CreateAnd(B.CreatePtrToInt(Address, B.getInt32Ty()),
                                     LineBytes - bit_ceil(Next.LaneStep))));
    Value *Wanted = First;
    if (Next.Test)
      Wanted = B.CreateAnd(Wanted,
                           Preview(Next.Place, Dominators).meets(*Next.Test));
    prefetch(B, Wanted, Address, Lead * Next.BytesPerThread);
  }
}

} // namespace spancc
