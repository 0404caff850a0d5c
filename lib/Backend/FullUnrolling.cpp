// Kernels are tuned under nvcc, so we fully unroll at least the loops that it
// does. LLVM's own choice counts a fused multiplication twice, and knows
// nothing of local arrays.

#include "GlobalOptions.h"
#include "Optimizations.h"
#include "SlowPaths.h"
#include "Unrolling.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace llvm::PatternMatch;

// These take the place of FullBudget.
constexpr unsigned PragmaBudget = 1 << 15;
constexpr unsigned SeriesBudget = 600;
constexpr unsigned ConstantArrayBudget = 800;
constexpr unsigned LocalArrayBudget = 2800;

static bool isFree(const Instruction &I) {
  if (I.getOpcode() == Instruction::FMul && I.hasOneUse())
    return is_contained({Instruction::FAdd, Instruction::FSub},
                        cast<Instruction>(I.user_back())->getOpcode());
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->isAssumeLikeIntrinsic();
  return isa<PHINode, GetElementPtrInst, ExtractValueInst, InsertValueInst,
             BitCastInst, AddrSpaceCastInst, SExtInst, ZExtInst, TruncInst,
             FreezeInst>(I);
}

uint64_t sizeOf(const Loop &L) {
  constexpr uint64_t Counting = 3;
  uint64_t Size = 0;
  for (const BasicBlock *Block : L.blocks())
    Size += Block->size() - count_if(*Block, isFree);
  return std::max(Size, Counting + 1) - Counting;
}

/// Whether \p V is a constant in each trip of \p L, as a stride that doubles
/// is.
static bool isSettledBy(const Value *V, const Loop &L, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I) || Depth == MaxDepth)
    return isa<ConstantInt>(V);
  if (const auto *Phi = dyn_cast<PHINode>(I)) {
    BinaryOperator *Next = nullptr;
    Value *Start = nullptr, *Step = nullptr;
    return matchSimpleRecurrence(Phi, Next, Start, Step) &&
           isSettledBy(Start, L, Depth + 1) && isSettledBy(Step, L, Depth + 1);
  }
  return isa<BinaryOperator, CastInst, CmpInst>(I) &&
         all_of(I->operand_values(), [&](const Value *Operand) {
           return isSettledBy(Operand, L, Depth + 1);
         });
}

static bool followsCounter(const Value *V, const Loop &L,
                           ScalarEvolution &Evolution, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I) || Depth == MaxDepth || I->mayReadFromMemory())
    return false;
  if (isa<PHINode>(I) && (I->getParent() == L.getHeader() || !L.isInnermost()))
    return I->getParent() == L.getHeader() &&
           Evolution.isSCEVable(I->getType()) &&
           (isa<SCEVAddRecExpr>(Evolution.getSCEV(const_cast<Value *>(V))) ||
            isSettledBy(V, L));
  return any_of(I->operand_values(), [&](const Value *Operand) {
    return followsCounter(Operand, L, Evolution, Depth + 1);
  });
}

bool indexesArray(const Loop &L, unsigned Space, ScalarEvolution &Evolution) {
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (const Value *Address = getLoadStorePointerOperand(&I);
          Address && stateSpaceOf(Address) == Space &&
          followsCounter(Address, L, Evolution))
        return true;
  return false;
}

/// Whether copies of \p L would give constant trips to a loop within it that
/// uses a local array, as in a bubble sort.
static bool settlesInnerLoop(const Loop &L, ScalarEvolution &Evolution) {
  return any_of(L, [&](const Loop *Inner) {
    ICmpInst *Test = Inner->getLatchCmpInst();
    return Test && !Evolution.getSmallConstantTripCount(Inner) &&
           isSettledBy(Test, L) && countIn(*Inner, [](const Instruction &I) {
             const Value *Address = getLoadStorePointerOperand(&I);
             return Address && stateSpaceOf(Address) == ADDRESS_SPACE_LOCAL &&
                    !isa<AllocaInst>(Address->stripInBoundsConstantOffsets());
           });
  });
}

/// Whether \p L may end early, and a copy for each possible trip would give a
/// local array constant indices. Trips that an outer loop settles are left to
/// it.
static bool walksLocalArrayInPart(const Loop &L, ScalarEvolution &Evolution) {
  uint64_t Most = Evolution.getSmallConstantMaxTripCount(&L);
  ICmpInst *Test = L.getLatchCmpInst();
  if (!Most || Most > MaxLocalBound || Most * sizeOf(L) > LocalArrayBudget ||
      (Test && L.getExitingBlock() && isSettledBy(Test, *L.getOutermostLoop())))
    return false;
  return settlesInnerLoop(L, Evolution) ||
         countIn(L, [&](const Instruction &I) {
           const auto *Element = dyn_cast<GetElementPtrInst>(&I);
           return Element && stateSpaceOf(Element) == ADDRESS_SPACE_LOCAL &&
                  !Element->hasAllConstantIndices() &&
                  all_of(Element->indices(), [&](const Value *Index) {
                    return isSettledBy(Index, L);
                  });
         });
}

/// Whether \p L computes with its counter as a real number, as a series does.
/// Its copies would have constants for that.
static bool convertsCounter(const Loop &L) {
  return countIn(L, [&](const Instruction &I) {
    return isa<SIToFPInst, UIToFPInst>(I) && isSettledBy(&I, L);
  });
}

/// Whether each copy of \p L would keep only one of several arms, as for the
/// rounds of a hash.
static bool branchesOnCounter(const Loop &L) {
  constexpr unsigned Several = 2;
  return L.isInnermost() && countIn(L, [&](const Instruction &I) {
                              const auto *Branch = dyn_cast<BranchInst>(&I);
                              return Branch && Branch->isConditional() &&
                                     !L.isLoopExiting(I.getParent()) &&
                                     isSettledBy(Branch->getCondition(), L);
                            }) >= Several;
}

/// How many iterations nvcc joins at most for a bare `#pragma unroll`. It
/// counts the arguments of calls, of which a matrix instruction has dozens.
static uint64_t mostForPragma(const Loop &L) {
  uint64_t Size = sizeOf(L);
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (const auto *Call = dyn_cast<CallBase>(&I))
        Size += Call->arg_size();
  return std::max<uint64_t>(PragmaBudget / Size, 1);
}

bool stepsByVariable(const Loop &L) {
  ICmpInst *Test = L.getLatchCmpInst();
  if (!Test || !L.getExitingBlock())
    return false;
  return any_of(L.getHeader()->phis(), [&](PHINode &Index) {
    Value *Next = Index.getIncomingValueForBlock(L.getLoopLatch());
    Value *Step = nullptr;
    return match(Next, m_CombineOr(m_c_Add(m_Specific(&Index), m_Value(Step)),
                                   m_Sub(m_Specific(&Index), m_Value(Step)))) &&
           !isa<Constant>(Step) &&
           match(Test->getOperand(0), m_ZExtOrSExtOrSelf(m_Specific(Next)));
  });
}

bool hasEvenTrips(const Loop &L, ScalarEvolution &Evolution) {
  const SCEV *Repeats = Evolution.getBackedgeTakenCount(&L);
  return !isa<SCEVCouldNotCompute>(Repeats) &&
         Evolution.getUnsignedRangeMin(Repeats) + 1 ==
             Evolution.getSmallConstantMaxTripCount(&L);
}

/// Whether \p L reads a tile, of which some threads may get more than others.
static bool stridesUnevenly(const Loop &L, ScalarEvolution &Evolution) {
  ICmpInst *Test = L.getLatchCmpInst();
  auto Reads = [](const Instruction &I) {
    return isa<LoadInst, MemCpyInst>(I) &&
           stateSpaceOf(I.getOperand(isa<MemCpyInst>(I))) !=
               ADDRESS_SPACE_SHARED;
  };
  return L.isInnermost() && L.getExitingBlock() && Test &&
         isa<Constant>(Test->getOperand(1)) && countIn(L, Reads) &&
         !isa<SCEVCouldNotCompute>(Evolution.getBackedgeTakenCount(&L)) &&
         !isUniform(Evolution.getBackedgeTakenCount(&L)) &&
         !hasEvenTrips(L, Evolution) &&
         !indexesArray(L, ADDRESS_SPACE_LOCAL, Evolution);
}

unsigned countTileTrips(const Loop &L, ScalarEvolution &Evolution) {
  constexpr unsigned MaxTrips = 8, MaxRegisters = 16;
  if (L.isOutermost() || hasUnrollTransformation(&L) != TM_Unspecified ||
      !stridesUnevenly(L, Evolution) || countIn(L, mayWriteGlobal) ||
      countIn(L, isCollective) || !countIn(L, isPlainWrite) ||
      !countIn(*L.getParentLoop(), isAlignedBarrier))
    return 0;
  uint64_t Registers = 0;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (isa<LoadInst>(I))
        Registers +=
            divideCeil(I.getDataLayout().getTypeStoreSize(I.getType()), 4);
  unsigned Most = Evolution.getSmallConstantMaxTripCount(&L);
  return Most <= MaxTrips && Most * Registers <= MaxRegisters &&
                 Most * sizeOf(L) <= FullBudget
             ? Most
             : 0;
}

unsigned mostForEarlyEnd(const Loop &L, ScalarEvolution &Evolution) {
  if (stepsByVariable(L))
    return 0;
  return indexesArray(L, ADDRESS_SPACE_LOCAL, Evolution) ? MaxLocalBound
                                                         : MaxBound;
}

void setPragma(Loop &L, StringRef Name, ArrayRef<Metadata *> Values) {
  LLVMContext &Context = L.getHeader()->getContext();
  SmallVector<Metadata *> Parts = {MDString::get(Context, Name)};
  append_range(Parts, Values);
  L.setLoopID(makePostTransformationMetadata(Context, L.getLoopID(),
                                             {"llvm.loop.unroll."},
                                             MDNode::get(Context, Parts)));
}

PreservedAnalyses
ChooseFullUnrollingPass::run(Loop &L, LoopAnalysisManager &,
                             LoopStandardAnalysisResults &Analyses,
                             LPMUpdater &) {
  uint64_t Trips = Analyses.SE.getSmallConstantTripCount(&L);
  if (Trips && hasUnrollTransformation(&L) == TM_Unspecified) {
    uint64_t Size = Trips * sizeOf(L);
    if ((Size <= FullBudget && L.isInnermost()) ||
        (Size <= SeriesBudget && L.isInnermost() && convertsCounter(L)) ||
        (Size <= ConstantArrayBudget && L.isInnermost() &&
         indexesArray(L, ADDRESS_SPACE_CONST, Analyses.SE)) ||
        (Size <= (LocalArrayBudget << branchesOnCounter(L)) &&
         (indexesArray(L, ADDRESS_SPACE_LOCAL, Analyses.SE) ||
          settlesInnerLoop(L, Analyses.SE))))
      setPragma(L, "llvm.loop.unroll.full");
  } else if (hasUnrollTransformation(&L) == TM_Unspecified) {
    if (walksLocalArrayInPart(L, Analyses.SE)) {
      setPragma(L, "llvm.loop.unroll.enable");
      setOption(BoundOption, MaxLocalBound);
    }
  } else if (Trips && getBooleanLoopAttribute(&L, "llvm.loop.unroll.enable")) {
    if (uint64_t Most = mostForPragma(L);
        Trips > Most && !indexesArray(L, ADDRESS_SPACE_LOCAL, Analyses.SE))
      setPragma(
          L, "llvm.loop.unroll.count",
          ConstantAsMetadata::get(ConstantInt::get(
              Type::getInt32Ty(L.getHeader()->getContext()), bit_floor(Most))));
  } else if (getBooleanLoopAttribute(&L, "llvm.loop.unroll.enable") &&
             stridesUnevenly(L, Analyses.SE)) {
    // With a copy and a test for each possible trip, its loads would wait in
    // turn. nvcc unrolls it as if it had no pragma.
    setPragma(L, "llvm.loop.unroll.runtime.disable");
  } else if (!Trips && hasUnrollTransformation(&L) == TM_ForcedByUser) {
    setOption(BoundOption, mostForEarlyEnd(L, Analyses.SE));
  }
  return PreservedAnalyses::all();
}

} // namespace spancc
