#include "StridedLoop.h"
#include "Lines.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// A longer body hides much of a load's latency by itself.
constexpr unsigned MaxInstructions = 80;
constexpr unsigned MaxHazards = 8;

static std::optional<StridedLoop> matchCounting(Loop &L) {
  BasicBlock *Latch = L.getLoopLatch();
  if (!L.isInnermost() || !L.isLoopSimplifyForm() ||
      L.getExitingBlock() != Latch)
    return std::nullopt;
  ICmpInst *Test = L.getLatchCmpInst();
  if (!Test)
    return std::nullopt;
  StridedLoop Found;
  Found.Loop = &L;
  Value *Next = Test->getOperand(0);
  Found.Bound = Test->getOperand(1);
  CmpInst::Predicate GoesOn =
      L.contains(Latch->getTerminator()->getSuccessor(0))
          ? Test->getPredicate()
          : Test->getInversePredicate();
  if (L.isLoopInvariant(Next)) {
    std::swap(Next, Found.Bound);
    GoesOn = CmpInst::getSwappedPredicate(GoesOn);
  }
  if (!L.isLoopInvariant(Found.Bound) ||
      !(ICmpInst::isLT(GoesOn) || ICmpInst::isLE(GoesOn) ||
        GoesOn == CmpInst::ICMP_NE))
    return std::nullopt;
  Found.Test = GoesOn;

  for (PHINode &Index : L.getHeader()->phis()) {
    Value *Increment = Index.getIncomingValueForBlock(Latch);
    Type *IndexType = Index.getType();
    if (!(IndexType->isIntegerTy(32) || IndexType->isIntegerTy(64)) ||
        !match(Increment, m_c_Add(m_Specific(&Index), m_Value(Found.Step))) ||
        !L.isLoopInvariant(Found.Step))
      continue;
    Found.Index = &Index;
    if (match(Next, m_ZExtOrSExtOrSelf(m_Specific(Increment))))
      return Found;
    // LLVM makes `I < 24` of `I + 8 < 32`.
    const APInt *Step = nullptr, *Bound = nullptr;
    if (Next == &Index && match(Found.Step, m_APInt(Step)) &&
        match(Found.Bound, m_APInt(Bound)) && Step->isIntN(30) &&
        Bound->isIntN(30)) {
      Found.Bound = ConstantInt::get(IndexType, *Bound + *Step);
      return Found;
    }
  }
  return std::nullopt;
}

Value *onlyVaryingOperand(Instruction &I, const Loop &L) {
  auto Varying = make_filter_range(I.operand_values(), [&](Value *Part) {
    return !L.isLoopInvariant(Part);
  });
  return hasSingleElement(Varying) ? *Varying.begin() : nullptr;
}

/// Whether \p V is the index, offset and scaled up. Over a span of under 2^30
/// it then grows, unless it wraps around and ends below where it began.
static bool growsWithIndex(Value *V, const StridedLoop &Strided) {
  if (V == Strided.Index)
    return true;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !Strided.Loop->contains(I))
    return false;
  if (!isa<GetElementPtrInst, SExtInst, ZExtInst, AddrSpaceCastInst>(I) &&
      I->getOpcode() != Instruction::Add)
    return false;
  Value *Varying = onlyVaryingOperand(*I, *Strided.Loop);
  return Varying && growsWithIndex(Varying, Strided);
}

/// Whether a later iteration's \p V can be had at the start of this one.
static bool isKnownAhead(Value *V, const StridedLoop &Strided,
                         unsigned Depth = 0) {
  if (V == Strided.Index || Strided.Loop->isLoopInvariant(V) ||
      is_contained(Strided.Loads, V))
    return true;
  constexpr unsigned MaxDepth = 10;
  auto *I = cast<Instruction>(V);
  return Depth < MaxDepth && !isa<PHINode>(I) && !I->mayReadOrWriteMemory() &&
         isSafeToSpeculativelyExecute(I) &&
         all_of(
             I->operand_values(),
             [&](Value *Operand) {
               return isKnownAhead(Operand, Strided, Depth + 1);
             });
}

static bool mayBeGlobal(const Value *Pointer) {
  unsigned Space = stateSpaceOf(Pointer);
  return Space == NVPTXAS::ADDRESS_SPACE_GENERIC ||
         Space == NVPTXAS::ADDRESS_SPACE_GLOBAL;
}

// Alias analysis compares within one iteration, so it is asked about whole
// objects.
bool areApart(Value *Read, Value *Written, const Loop &L, AAResults &Aliases) {
  Value *Source = getUnderlyingObject(Read),
        *Target = getUnderlyingObject(Written);
  if (stateSpaceOf(Read) == NVPTXAS::ADDRESS_SPACE_GLOBAL &&
      !mayBeGlobal(Written))
    return true;
  return L.isLoopInvariant(Source) && L.isLoopInvariant(Target) &&
         Aliases.isNoAlias(MemoryLocation::getBeforeOrAfter(Source),
                           MemoryLocation::getBeforeOrAfter(Target));
}

/// For accesses in step, as in `Y[I] = f(X[I])`, returns how far apart they
/// are: a whole number of elements.
static const SCEV *distance(LoadInst &Load, StoreInst &Store, const Loop &L,
                            ScalarEvolution &Evolution) {
  const DataLayout &Layout = Load.getDataLayout();
  uint64_t Size = Layout.getTypeStoreSize(Load.getType());
  if (Layout.getTypeStoreSize(Store.getAccessType()) != Size ||
      !isPowerOf2_64(Size) ||
      std::min(Load.getAlign(), Store.getAlign()) < Size ||
      Load.getPointerOperandType() != Store.getPointerOperandType())
    return nullptr;
  auto Address = [&](Value *Pointer) {
    return Evolution.getPtrToIntExpr(Evolution.getSCEV(Pointer),
                                     Layout.getIntPtrType(Pointer->getType()));
  };
  const SCEV *Read = Address(Load.getPointerOperand());
  const SCEV *Written = Address(Store.getPointerOperand());
  if (isa<SCEVCouldNotCompute>(Read) || isa<SCEVCouldNotCompute>(Written))
    return nullptr;
  const SCEV *Distance = Evolution.getMinusSCEV(Written, Read);
  return Evolution.isLoopInvariant(Distance, &L) &&
                 SCEVExpander(Evolution, "").isSafeToExpand(Distance)
             ? Distance
             : nullptr;
}

/// Whether \p Distance is known to lie within a few steps, as in `X[I + 1] =
/// X[I]`. No batch would pass the test at run time.
static bool isNear(const SCEV *Distance, const StoreInst &Store,
                   const StridedLoop &Strided) {
  const auto *Known = dyn_cast<SCEVConstant>(Distance);
  if (!Known || Known->getAPInt().isNonPositive())
    return false;
  const auto *Step = dyn_cast<ConstantInt>(Strided.Step);
  uint64_t Size = Store.getDataLayout().getTypeStoreSize(Store.getAccessType());
  return Known->getAPInt().getLimitedValue() / Size / MaxBatch <
         (Step ? Step->getLimitedValue() : 1);
}

static void addIfMovable(LoadInst &Load, ArrayRef<Instruction *> Writes,
                         StridedLoop &Strided,
                         FunctionAnalysisManager &Analyses) {
  Function &F = *Load.getFunction();
  const Loop &L = *Strided.Loop;
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  Value *Address = Load.getPointerOperand();
  if (!mayBeGlobal(Address) || L.isLoopInvariant(Address))
    return;
  if (!Dominators.dominates(Load.getParent(), L.getLoopLatch())) {
    ++Strided.Guarded;
    return;
  }
  ++Strided.Waits;
  if (!Load.isSimple() || !isKnownAhead(Address, Strided))
    return;
  auto Hazards = Strided.Hazards;
  for (Instruction *Write : Writes) {
    auto *Store = dyn_cast<StoreInst>(Write);
    Value *Target = Store ? Store->getPointerOperand()
                          : cast<AtomicRMWInst>(Write)->getPointerOperand();
    if (Load.hasMetadata(LLVMContext::MD_invariant_load) ||
        areApart(Address, Target, L, Analyses.getResult<AAManager>(F)))
      continue;
    // The address of a store that may be skipped need not be a valid one.
    if (!Store || !Dominators.dominates(Store->getParent(), L.getLoopLatch()))
      return;
    auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
    bool Grows = growsWithIndex(Target, Strided);
    if (!Grows && !(isKnownAhead(Target, Strided) &&
                    advancesEvenly(Target, L, Evolution)))
      return;
    const SCEV *Distance = distance(Load, *Store, L, Evolution);
    bool ComesFirst = !Dominators.dominates(&Load, Store);
    if (!Distance || (ComesFirst && Distance->isZero()) ||
        isNear(Distance, *Store, Strided))
      return;
    Hazards.push_back({Store, Distance, ComesFirst, Grows});
  }
  if (Hazards.size() > MaxHazards)
    return;
  Strided.Hazards = std::move(Hazards);
  Strided.Loads.push_back(&Load);
}

bool isGridSize(Value *V, unsigned Depth) {
  constexpr unsigned MaxDepth = 2;
  auto HasBlocks = [&](Value *Factor) {
    return match(Factor,
                 m_ZExtOrSExtOrSelf(
                     m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_nctaid_x>())) ||
           (Depth < MaxDepth && isGridSize(Factor, Depth + 1));
  };
  Value *Left = nullptr, *Right = nullptr;
  if (match(V, m_ZExtOrSExtOrSelf(m_Shl(m_Value(Left), m_ConstantInt()))))
    return HasBlocks(Left);
  return match(V, m_ZExtOrSExtOrSelf(m_Mul(m_Value(Left), m_Value(Right)))) &&
         (HasBlocks(Left) || HasBlocks(Right));
}

/// Once \p L is unrolled, its last step starts from the one before.
bool stridesByGrid(const Loop &L) {
  return L.getLoopLatch() && any_of(L.getHeader()->phis(), [&](PHINode &Index) {
           Value *Left = nullptr, *Right = nullptr;
           return match(Index.getIncomingValueForBlock(L.getLoopLatch()),
                        m_Add(m_Value(Left), m_Value(Right))) &&
                  (isGridSize(Left) || isGridSize(Right));
         });
}

bool isPlainWrite(const Instruction &I) {
  if (const auto *Atomic = dyn_cast<AtomicRMWInst>(&I))
    return !Atomic->isVolatile() &&
           Atomic->getOrdering() == AtomicOrdering::Monotonic;
  const auto *Store = dyn_cast<StoreInst>(&I);
  return Store && Store->isSimple();
}

std::optional<SmallVector<Instruction *>> listPlainWrites(const Loop &L) {
  SmallVector<Instruction *> Writes;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (isPlainWrite(I))
        Writes.push_back(&I);
      else if (I.mayHaveSideEffects() || isCollective(I))
        return std::nullopt;
  return Writes;
}

std::optional<StridedLoop> findStridedLoop(Loop &L,
                                           FunctionAnalysisManager &Analyses) {
  std::optional<StridedLoop> Strided = matchCounting(L);
  // A batch hands on its results only through the exit's phis.
  if (!Strided || !L.isLCSSAForm(Analyses.getResult<DominatorTreeAnalysis>(
                      *L.getHeader()->getParent())))
    return std::nullopt;
  auto Writes = listPlainWrites(L);
  if (!Writes)
    return std::nullopt;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->cannotDuplicate())
        return std::nullopt;
      // A 64-bit division is a routine, which needs many registers.
      if (++Strided->Size > MaxInstructions || isWideDivision(I))
        return std::nullopt;
    }
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (auto *Load = dyn_cast<LoadInst>(&I))
        addIfMovable(*Load, *Writes, *Strided, Analyses);
  return Strided;
}

} // namespace spancc
