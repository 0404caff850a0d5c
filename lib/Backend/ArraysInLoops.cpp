// One computed index puts a local array on the stack for the whole kernel, also
// if it is in the code after the main loop. LLVM keeps such elements in
// registers only through a loop of few accesses, each of the element's type.
// We give the loop a copy of the array, which needs no address.

#include "LocalAccesses.h"
#include "Optimizations.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

namespace spancc {

using namespace llvm;

/// In bytes, for all the arrays of a loop. More would only be spilled.
constexpr uint64_t MaxHeld = 640;

namespace {

struct Part {
  Type *Content;
  bool IsWritten = false;
};

} // namespace

/// Gives \p L a copy of the parts of \p Array that it uses, if all are fixed
/// and \p Room is enough.
static bool copyForLoop(AllocaInst &Array, uint64_t Size,
                        ArrayRef<LocalAccess> Inside, const Loop &L,
                        uint64_t &Room) {
  if (!L.getLoopPreheader() || !L.hasDedicatedExits())
    return false;
  const DataLayout &Layout = Array.getDataLayout();
  MapVector<std::pair<uint64_t, uint64_t>, Part> Parts;
  BitVector Used(Size);
  for (auto [I, Offset] : Inside) {
    if (!Offset)
      return false;
    Type *Content = getLoadStoreType(I);
    uint64_t Bytes = Layout.getTypeStoreSize(Content);
    if (*Offset > Size || Bytes > Size - *Offset)
      return false;
    Used.set(*Offset, *Offset + Bytes);
    Parts.try_emplace({*Offset, Bytes}, Part{Content})
        .first->second.IsWritten |= isa<StoreInst>(I);
  }
  if (Used.count() > Room)
    return false;
  Room -= Used.count();

  auto *Copy = cast<AllocaInst>(Array.clone());
  Copy->insertBefore(Array.getIterator());
  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  auto At = [&](AllocaInst *Base, uint64_t Offset) {
    return B.CreateInBoundsPtrAdd(Base, B.getInt64(Offset));
  };
  auto Move = [&](AllocaInst *To, AllocaInst *From, uint64_t Offset,
                  Type *Content) {
    Align Alignment = commonAlignment(Array.getAlign(), Offset);
    Value *Old = B.CreateAlignedLoad(Content, At(From, Offset), Alignment);
    B.CreateAlignedStore(Old, At(To, Offset), Alignment);
  };
  for (auto &[Place, Held] : Parts)
    Move(Copy, &Array, Place.first, Held.Content);
  for (auto [I, Offset] : Inside)
    I->setOperand(isa<StoreInst>(I), At(Copy, *Offset));
  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  for (BasicBlock *Exit : Exits) {
    B.SetInsertPoint(Exit->getFirstInsertionPt());
    for (auto &[Place, Held] : Parts)
      if (Held.IsWritten)
        Move(&Array, Copy, Place.first, Held.Content);
  }
  return true;
}

PreservedAnalyses ArraysInLoopsPass::run(Function &F,
                                         FunctionAnalysisManager &Analyses) {
  SmallVector<AllocaInst *> Arrays = localVariablesOf(F);
  if (Arrays.empty())
    return PreservedAnalyses::all();
  Analyses.invalidate(F, LoopSimplifyPass().run(F, Analyses));
  LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  DenseMap<const Loop *, uint64_t> Rooms;
  bool Changed = false;
  for (AllocaInst *Array : Arrays) {
    SmallVector<LocalAccess> Accesses;
    if (!listAccesses(*Array, Accesses))
      continue;
    uint64_t Size = *Array->getAllocationSize(F.getDataLayout());
    SmallVector<Loop *> Waiting(Loops.begin(), Loops.end());
    while (!Waiting.empty()) {
      Loop *L = Waiting.pop_back_val();
      auto Inside = filter_to_vector(
          Accesses, [&](const LocalAccess &A) { return L->contains(A.I); });
      if (Inside.empty())
        continue;
      if (copyForLoop(*Array, Size, Inside, *L,
                      Rooms.try_emplace(L, MaxHeld).first->second))
        Changed = true;
      else
        Waiting.append(L->begin(), L->end());
    }
  }
  if (!Changed)
    return PreservedAnalyses::all();
  SROAPass(SROAOptions::PreserveCFG).run(F, Analyses);
  return PreservedAnalyses::none();
}

} // namespace spancc
