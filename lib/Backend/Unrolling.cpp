// What a loop's size and trips are, for the choices of how to unroll it.

#include "Unrolling.h"
#include "Queries.h"
#include "SlowPaths.h"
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

bool worksInDouble(const Loop &L) {
  constexpr unsigned Many = 16;
  return countIn(L, [](const Instruction &I) {
           return I.getType()->isDoubleTy() && isa<BinaryOperator, CallInst>(I);
         }) >= Many;
}

bool isSettledBy(const Value *V, const Loop &L, unsigned Depth) {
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
  auto IsIndexed = [&](const Value *Address) {
    return Address && stateSpaceOf(Address) == Space &&
           followsCounter(Address, L, Evolution);
  };
  return countIn(L, [&](const Instruction &I) {
    // clang copies a struct, such as a float4, with a call.
    if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
      return IsIndexed(Copy->getRawDest()) || IsIndexed(Copy->getRawSource());
    if (const auto *Fill = dyn_cast<MemSetInst>(&I))
      return IsIndexed(Fill->getRawDest());
    return IsIndexed(getLoadStorePointerOperand(&I));
  });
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

bool stridesUnevenly(const Loop &L, ScalarEvolution &Evolution) {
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

} // namespace spancc
