// ptxas aims at the fewest registers, and so runs a loop's trips or loads
// nearly one after another. Where it pays to overlap them, a comment in the PTX
// has the driver offer it more.

#include "Dependents.h"
#include "Lifetimes.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "Unrolling.h"
#include "spancc/Backend/Marks.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

namespace spancc {

using namespace llvm;

/// The most registers with which any block fits, and one of 512 threads.
constexpr int ForAnyBlock = 64, ForHalfBlock = 128;
/// The next steps past the 32 at which most threads fit.
constexpr int OneStepUp = 40, TwoStepsUp = 48;

/// Whether \p L waits for WMMA fragments from global memory, and for no
/// barrier.
static bool loadsFragments(const Loop &L) {
  return !countIn(L, isAlignedBarrier) && countIn(L, loadsGlobalFragment);
}

/// With a single product in each trip, more warps do better than more
/// registers.
static bool fillsMatrixTile(const Loop &L) {
  return multipliesFromGlobal(L) && countIn(L, isMatrixProduct) > 1;
}

/// Whether \p L marches through planes, and reads read-only arrays both before
/// its last barrier and after it. With room ptxas issues all those loads
/// together, so that a trip waits once. In `double` it takes enough by itself.
static bool loadsAroundBarrier(const Loop &L) {
  bool Before = false, After = false;
  for (const BasicBlock &Block : *L.getHeader()->getParent())
    if (L.contains(&Block))
      for (const Instruction &I : Block) {
        Before |= isAlignedBarrier(I) && std::exchange(After, false);
        After |=
            isGlobalLoad(I) && I.hasMetadata(LLVMContext::MD_invariant_load);
      }
  return Before && After && countIn(L, mayWriteGlobal) && !worksInDouble(L);
}

/// Whether the copies of the inner loop \p L each load a 64-bit index, and then
/// its row. A 64-bit division around it has ptxas aim at 40 registers, and
/// leaves too few of them to overlap those.
static bool gathersWideRows(const Loop &L) {
  constexpr unsigned Copies = 4;
  Dependents Loaded;
  unsigned Gathers = 0;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (Loaded.follow(I))
        Gathers += isGlobalLoad(I);
      else if (isGlobalLoad(I) && I.getType()->isIntegerTy(64))
        Loaded.insert(&I);
  return !L.isOutermost() && Gathers >= Copies && !countIn(L, mayWriteGlobal) &&
         countIn(*L.getOutermostLoop(), isWideDivision);
}

/// Whether each trip of \p L reads a whole window for one result.
static bool filtersWindow(const Loop &L) {
  constexpr unsigned Taps = 16;
  return L.getHeader()->getParent()->hasFnAttribute(HasInteriors) &&
         countIn(L, isGlobalLoad) >= Taps && countIn(L, mayWriteGlobal);
}

/// The limit that suits the kernel \p F, or zero.
static int chooseLimit(Function &F) {
  constexpr int LargestBlock = 1024;
  LoopInfo Loops((DominatorTree(F)));
  auto HasLoop = [&](bool (*Kind)(const Loop &)) {
    return any_of(Loops.getLoopsInPreorder(),
                  [&](const Loop *L) { return L->isInnermost() && Kind(*L); });
  };
  if (hasAllPairs(F, Loops) || HasLoop(loadsFragments) ||
      HasLoop(filtersWindow))
    return ForAnyBlock;
  if (HasLoop(gathersWideRows))
    return TwoStepsUp;
  if (!HasLoop(fillsRegisterTile) && !HasLoop(fillsMatrixTile))
    return HasLoop(loadsAroundBarrier) ? OneStepUp : 0;
  return readBound(F, "nvvm.maxntid", LargestBlock) <= LargestBlock / 2
             ? ForHalfBlock
             : ForAnyBlock;
}

void askForRoom(Function &F) {
  int Limit =
      F.getCallingConv() == CallingConv::PTX_Kernel ? chooseLimit(F) : 0;
  if (!Limit || Lifetimes(F).peak() > Crowded * Limit / ForAnyBlock)
    return;
  IRBuilder<> B(F.getEntryBlock().getTerminator());
  B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false),
                              (RoomMark + Twine(Limit)).str(), "",
                              /*hasSideEffects=*/true));
}

} // namespace spancc
