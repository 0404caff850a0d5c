#include "Streams.h"
#include "LaneSteps.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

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

/// The most lines of the array of \p Load that a thread reads at fixed
/// distances from one another.
static uint64_t countItems(LoadInst &Load) {
  constexpr int64_t Line = 128;
  const Value *Array = arraysOf(Load.getPointerOperand()).front();
  SmallDenseMap<Value *, std::pair<int64_t, SmallDenseSet<int64_t, 8>>> Runs;
  uint64_t Most = 0;
  for (Instruction &I : instructions(Load.getFunction()))
    if (isGlobalLoad(I) && arraysOf(I.getOperand(0)).front() == Array) {
      int64_t Offset = 0;
      Value *Start = GetPointerBaseWithConstantOffset(I.getOperand(0), Offset,
                                                      I.getDataLayout());
      auto &[First, Lines] = Runs.insert({Start, {Offset, {}}}).first->second;
      Lines.insert((Offset - First) / Line);
      Most = std::max<uint64_t>(Most, Lines.size());
    }
  return Most;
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
      countItems(Load) * Load.getDataLayout().getTypeStoreSize(Load.getType()),
      uint64_t(Share));
}

/// Whether the threads of \p L share out a row, in perhaps a trip or two.
static bool walksRow(const Loop &L, const LaneSteps &Steps) {
  ICmpInst *End = L.getLatchCmpInst();
  return End && L.isInnermost() && any_of(End->operand_values(), [&](Value *V) {
           return Steps.of(V).value_or(0) != 0;
         });
}

/// The part of \p Test that ends an address with \p Growth, if it gives \p
/// Answer.
static std::optional<StreamEnd>
readEnd(Value *Test, bool Answer, const Slope &Growth, const Slopes &Along) {
  if (Value *Left = nullptr, *Right = nullptr;
      Answer ? match(Test, m_LogicalAnd(m_Value(Left), m_Value(Right)))
             : match(Test, m_LogicalOr(m_Value(Left), m_Value(Right)))) {
    auto Found = readEnd(Left, Answer, Growth, Along);
    return Found ? Found : readEnd(Right, Answer, Growth, Along);
  }
  auto *Comparison = dyn_cast<ICmpInst>(Test);
  if (!Comparison || Comparison->isEquality())
    return std::nullopt;
  StreamEnd End{Answer ? Comparison->getPredicate()
                       : Comparison->getInversePredicate(),
                Comparison->getOperand(0), Comparison->getOperand(1)};
  if (ICmpInst::isGT(End.Order) || ICmpInst::isGE(End.Order))
    End = {CmpInst::getSwappedPredicate(End.Order), End.Bound, End.Index};
  Slope Rise = Along.of(End.Index).value_or(Slope());
  if (Rise.Scale <= 0 || Rise.Factors != Growth.Factors ||
      !End.Index->getType()->isIntegerTy() ||
      End.Index->getType()->getIntegerBitWidth() < 32)
    return std::nullopt;
  End.Bytes = Growth.Scale / Rise.Scale;
  return End;
}

static std::optional<StreamEnd> findEnd(BasicBlock *Block, const Slope &Growth,
                                        const Slopes &Along,
                                        const DominatorTree &Dominators) {
  for (DomTreeNode *Node = Dominators.getNode(Block); Node->getIDom();
       Node = Node->getIDom()) {
    BasicBlock *Before = Node->getBlock()->getSinglePredecessor();
    auto *Branch =
        Before ? dyn_cast<BranchInst>(Before->getTerminator()) : nullptr;
    if (Branch && Branch->isConditional())
      if (auto End = readEnd(Branch->getCondition(),
                             Branch->getSuccessor(0) == Node->getBlock(),
                             Growth, Along))
        return End;
  }
  return std::nullopt;
}

/// Whether \p L is short and has a constant step, as over a range of pointers.
static bool isUnrolledByPtxas(const Loop &L) {
  constexpr unsigned Short = 20;
  ICmpInst *End = L.getLatchCmpInst();
  class_match<PHINode> Counter;
  return End && L.getNumBlocks() == 1 && L.getHeader()->size() <= Short &&
         !(hasUnrollTransformation(&L) & TM_Disable) &&
         match(End, m_c_ICmp(m_CombineOr(m_Add(Counter, m_ConstantInt()),
                                         m_GEP(Counter, m_ConstantInt())),
                             m_Value()));
}

/// Whether \p Load stands in a batch of trips, which asks for enough.
static bool isBatched(const LoadInst &Load, const Loop *L) {
  const Value *Array = arraysOf(Load.getPointerOperand()).front();
  auto ReadsArray = [&](const Instruction &Other) {
    return isa<LoadInst>(Other) &&
           arraysOf(Other.getOperand(0)).front() == Array;
  };
  return L && (countIn(*L, ReadsArray) > 1 || isUnrolledByPtxas(*L));
}

SmallVector<Stream> findStreams(Function &F, const Grid &Blocks,
                                const DominatorTree &Dominators,
                                const LoopInfo &Loops) {
  LaneSteps Steps(F);
  SmallVector<Stream> Streams;
  SmallPtrSet<const Value *, 4> Arrays;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    Loop *L = Loops.getLoopFor(Block);
    if (L && !walksRow(*L, Steps) && any_of(*Block, IsaPred<LoadInst>))
      break;
    for (Instruction &I : *Block) {
      if (!Steps.readsAlong(I))
        continue;
      auto &Load = cast<LoadInst>(I);
      Value *Address = Load.getPointerOperand();
      auto Growths = map_to_vector(Blocks.Dimensions, [&](const Slopes &Along) {
        return Along.of(Address).value_or(Slope());
      });
      if (all_of(Growths, [](const Slope &S) { return S.Scale > 0; }) &&
          !isBatched(Load, L) &&
          Arrays.insert(arraysOf(Address).front()).second)
        Streams.push_back({&Load, Growths.back(),
                           bytesPerThread(Load, Growths.front()),
                           uint64_t(std::abs(Steps.of(Address).value_or(0))),
                           findEnd(Block, Growths.back(),
                                   Blocks.Dimensions.back(), Dominators)});
    }
  }
  return Streams;
}

} // namespace spancc
