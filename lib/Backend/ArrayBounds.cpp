// A loop that walks a small local array cannot make more trips than that has
// elements, whatever its own bound. With a copy for each possible trip, the
// indices are constants and the array is in registers.

#include "LocalAccesses.h"
#include "Unrolling.h"
#include "llvm/Analysis/ScalarEvolutionPatternMatch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace spancc {

using namespace llvm;
using namespace llvm::SCEVPatternMatch;

constexpr uint64_t MaxTrips = 16, Budget = 600;

/// In how many trips of \p L the access \p I stays in a local array, if it goes
/// up or down one from a fixed place. Or zero.
static uint64_t countPlaces(Instruction &I, const Loop &L,
                            ScalarEvolution &Evolution) {
  Value *Address = getLoadStorePointerOperand(&I);
  if (!Address || I.isVolatile())
    return 0;
  const SCEV *Walk = Evolution.getSCEV(Address);
  const auto *Base = dyn_cast<SCEVUnknown>(Evolution.getPointerBase(Walk));
  const auto *Array = Base ? dyn_cast<AllocaInst>(Base->getValue()) : nullptr;
  const APInt *First = nullptr, *Step = nullptr;
  if (!Array || !Array->isStaticAlloca() ||
      !match(Evolution.removePointerBase(Walk),
             m_scev_AffineAddRec(m_scev_APInt(First), m_scev_APInt(Step),
                                 m_SpecificLoop(&L))))
    return 0;
  uint64_t Size = *Array->getAllocationSize(I.getDataLayout());
  if (First->uge(Size))
    return 0;
  APInt Room = Step->isNegative() ? *First : Size - 1 - *First;
  return Room.udiv(Step->abs()).getZExtValue() + 1;
}

/// The most trips that the arrays of \p L allow, if they are few. Or zero.
static uint64_t findMostTrips(const Loop &L, ScalarEvolution &Evolution,
                              const DominatorTree &Dominators) {
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  uint64_t Most = MaxTrips + 1;
  for (BasicBlock *Block : L.blocks()) {
    if (!isGuaranteedToTransferExecutionToSuccessor(Block))
      return 0;
    if (all_of(Exiting, [&](const BasicBlock *End) {
          return Dominators.dominates(Block, End);
        }))
      for (Instruction &I : *Block)
        if (uint64_t Places = countPlaces(I, L, Evolution))
          Most = std::min(Most, Places);
  }
  return Most <= MaxTrips && Most * sizeOf(L) <= Budget ? Most : 0;
}

/// Without bounds, a kernel may be launched with blocks that have only 64
/// registers for a thread.
static bool hasRegistersForArrays(Function &F) {
  constexpr uint64_t Unbounded = 192, Bounded = 512;
  uint64_t Bytes = 0;
  for (AllocaInst *Array : localVariablesOf(F))
    Bytes += *Array->getAllocationSize(F.getDataLayout());
  return Bytes <= (F.hasFnAttribute("nvvm.maxntid") ? Bounded : Unbounded);
}

static void endAfter(Loop &L, uint64_t Trips) {
  auto *Back = cast<BranchInst>(L.getLoopLatch()->getTerminator());
  IRBuilder<> B(&L.getHeader()->front());
  PHINode *Done = B.CreatePHI(B.getInt32Ty(), 2);
  B.SetInsertPoint(Back);
  Value *Next = B.CreateAdd(Done, B.getInt32(1));
  Done->addIncoming(B.getInt32(0), L.getLoopPreheader());
  Done->addIncoming(Next, L.getLoopLatch());
  Value *HasRoom = B.CreateICmpULT(Next, B.getInt32(Trips));
  Back->setCondition(
      L.contains(Back->getSuccessor(0))
          ? B.CreateAnd(Back->getCondition(), HasRoom)
          : B.CreateOr(Back->getCondition(), B.CreateNot(HasRoom)));
}

void boundByArrays(Loop &L, ScalarEvolution &Evolution,
                   const DominatorTree &Dominators) {
  if (!L.isInnermost() || !L.isLoopSimplifyForm() || !L.isRotatedForm() ||
      !isa<BranchInst>(L.getLoopLatch()->getTerminator()) ||
      hasUnrollTransformation(&L) & TM_Disable ||
      getOptionalIntLoopAttribute(&L, "llvm.loop.unroll.count"))
    return;
  // Its outer loop's copies will each know the trips.
  if (ICmpInst *Test = L.getLatchCmpInst();
      Test && isSettledBy(Test, *L.getOutermostLoop()))
    return;
  uint64_t Most = findMostTrips(L, Evolution, Dominators);
  unsigned Known = Evolution.getSmallConstantMaxTripCount(&L);
  if (!Most || (Known && Known <= Most) ||
      !hasRegistersForArrays(*L.getHeader()->getParent()))
    return;
  endAfter(L, Most);
  Evolution.forgetLoop(&L);
  setPragma(L, "llvm.loop.unroll.enable");
}

} // namespace spancc
