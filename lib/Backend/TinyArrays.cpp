// One store with a computed index puts a local array on the stack, even the
// four numbers of a float4. For so few, a choice for each costs less.

#include "LocalAccesses.h"
#include "Optimizations.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;

constexpr uint64_t MaxElements = 4, MaxElementSize = 8;

namespace {

/// An array's loads and stores, by their kind of index.
struct Accesses {
  SmallVector<Instruction *> Fixed, Computed;
};

} // namespace

/// Fails if \p Array has a user that would keep it on the stack anyway.
static bool sortAccesses(AllocaInst &Array, Accesses &Found) {
  SmallVector<LocalAccess> All;
  if (!listAccesses(Array, All))
    return false;
  for (auto [I, Offset] : All) {
    if (isa<MemIntrinsic>(I) || I->isVolatile() || I->isAtomic())
      return false;
    if (!isa<LifetimeIntrinsic>(I))
      (Offset ? Found.Fixed : Found.Computed).push_back(I);
  }
  return true;
}

/// Whether a loop reads the array in each trip and only changes an element, as
/// in taking the largest few. The stack then saves it instructions.
static bool isCarried(const Accesses &Found, const LoopInfo &Loops) {
  return any_of(Found.Computed, [&](Instruction *Store) {
    const Loop *L = Loops.getLoopFor(Store->getParent());
    auto Inside = make_filter_range(
        Found.Fixed, [&](Instruction *I) { return L && L->contains(I); });
    return isa<StoreInst>(Store) && !Inside.empty() &&
           all_of(Inside, IsaPred<LoadInst>);
  });
}

static uint64_t bytesOf(Instruction &Access) {
  return Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access));
}

static void chooseElement(Instruction &Access, AllocaInst &Array,
                          uint64_t Size) {
  IRBuilder<> B(&Access);
  Value *Address = getLoadStorePointerOperand(&Access), *Offset = B.getInt32(0);
  for (Value *Part = Address; Part != &Array;
       Part = cast<GetElementPtrInst>(Part)->getPointerOperand())
    Offset = B.CreateAdd(
        Offset, B.CreateTrunc(emitGEPOffset(&B, Array.getDataLayout(),
                                            cast<GetElementPtrInst>(Part)),
                              B.getInt32Ty()));
  uint64_t Bytes = bytesOf(Access);
  Value *Loaded = nullptr;
  for (uint64_t Place = 0; Place + Bytes <= Size; Place += Bytes) {
    Value *Element = B.CreateInBoundsPtrAdd(&Array, B.getInt64(Place));
    Value *Old =
        B.CreateAlignedLoad(getLoadStoreType(&Access), Element, Align(Bytes));
    Value *IsMeant = B.CreateICmpEQ(Offset, B.getInt32(Place));
    if (isa<StoreInst>(Access))
      B.CreateAlignedStore(B.CreateSelect(IsMeant, Access.getOperand(0), Old),
                           Element, Align(Bytes));
    else
      Loaded = Loaded ? B.CreateSelect(IsMeant, Old, Loaded) : Old;
  }
  if (Loaded)
    Access.replaceAllUsesWith(Loaded);
  Access.eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructions(Address);
}

static bool chooseElements(AllocaInst &Array,
                           FunctionAnalysisManager &Analyses) {
  uint64_t Size = *Array.getAllocationSize(Array.getDataLayout());
  // Its alignment then tells that it starts at an element.
  auto TakesElement = [&](Instruction *Access) {
    uint64_t Bytes = bytesOf(*Access);
    return isPowerOf2_64(Bytes) && Bytes <= std::min(Size, MaxElementSize) &&
           Size <= MaxElements * Bytes && Array.getAlign() >= Bytes &&
           getLoadStoreAlignment(Access) >= Bytes;
  };
  // ptxas makes the choices of loads itself.
  Accesses Found;
  if (!sortAccesses(Array, Found) ||
      none_of(Found.Computed, IsaPred<StoreInst>) ||
      !all_of(Found.Computed, TakesElement) ||
      isCarried(Found, Analyses.getResult<LoopAnalysis>(*Array.getFunction())))
    return false;
  for (WeakVH &Access :
       SmallVector<WeakVH>(Found.Computed.begin(), Found.Computed.end()))
    if (Access)
      chooseElement(*cast<Instruction>(Access), Array, Size);
  return true;
}

PreservedAnalyses TinyArraysPass::run(Function &F,
                                      FunctionAnalysisManager &Analyses) {
  auto Arrays = to_vector_of<WeakVH>(localVariablesOf(F));
  // A larger array needs the stack anyway, and may leave no registers to spare.
  if (any_of(Arrays, [&](Value *Array) {
        return *cast<AllocaInst>(Array)->getAllocationSize(F.getDataLayout()) >
               MaxElements * MaxElementSize;
      }))
    return PreservedAnalyses::all();
  bool Changed = false;
  for (Value *Array : Arrays)
    Changed |= Array && chooseElements(*cast<AllocaInst>(Array), Analyses);
  if (!Changed)
    return PreservedAnalyses::all();
  SROAPass(SROAOptions::PreserveCFG).run(F, Analyses);
  return PreservedAnalyses::none();
}

} // namespace spancc
