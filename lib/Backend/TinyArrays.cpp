// One store with a computed index puts a local array on the stack, even the
// four numbers of a float4. If it can reach so few places, as the rows of a
// small matrix, a choice for each costs less.

#include "LocalAccesses.h"
#include "Optimizations.h"
#include "Queries.h"
#include "Rewriting.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Local.h"
#include <numeric>

namespace spancc {

using namespace llvm;

constexpr uint64_t MaxPlaces = 4, MaxElementSize = 8, MaxSize = 128;
/// A larger array on the stack may leave no registers to spare.
constexpr uint64_t MaxSizeBeside = 32;

namespace {

/// An array's loads and stores, by their kind of index.
struct Accesses {
  SmallVector<Instruction *> Fixed, Computed;
};

} // namespace

/// Whether \p Run fills or copies a fixed part of \p Array.
static bool isFixed(MemIntrinsic &Run, const AllocaInst &Array) {
  return isa<ConstantInt>(Run.getLength()) && all_of(Run.args(), [&](Value *V) {
           return getUnderlyingObject(V, /*MaxLookup=*/0) != &Array ||
                  isLocalElement(V);
         });
}

/// Fails if \p Array has a user that would keep it on the stack anyway.
static bool sortAccesses(AllocaInst &Array, Accesses &Found) {
  SmallVector<LocalAccess> All;
  if (!listAccesses(Array, All))
    return false;
  for (auto [I, Offset] : All) {
    auto *Run = dyn_cast<MemIntrinsic>(I);
    if (I->isVolatile() || I->isAtomic() || (Run && !isFixed(*Run, Array)))
      return false;
    if (!isa<LifetimeIntrinsic>(I))
      (Offset || Run ? Found.Fixed : Found.Computed).push_back(I);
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

/// Whether each trip of a loop fills the array and then only looks things up in
/// it. ptxas gives up on such choices once the loop has copies.
static bool isRefilled(const Accesses &Found, const LoopInfo &Loops) {
  SmallPtrSet<const Loop *, 4> Filling;
  for (Instruction *I : Found.Fixed)
    if (const Loop *L = Loops.getLoopFor(I->getParent());
        L && I->mayWriteToMemory())
      Filling.insert(L);
  return all_of(Found.Computed, [&](Instruction *I) {
    return isa<LoadInst>(I) &&
           Filling.contains(Loops.getLoopFor(I->getParent()));
  });
}

static uint64_t bytesOf(Instruction &Access) {
  return Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access));
}

static uint64_t sizeOf(const AllocaInst &Array) {
  return *Array.getAllocationSize(Array.getDataLayout());
}

/// The offsets in \p Array at which \p Access may start. Its alignment has told
/// that they are multiples of its size.
static SmallVector<uint64_t> listPlaces(Instruction &Access,
                                        AllocaInst &Array) {
  SmallMapVector<Value *, APInt, 4> Steps;
  APInt Start(64, 0);
  bool IsExact = true;
  for (Value *Part = getLoadStorePointerOperand(&Access); Part != &Array;
       Part = cast<GetElementPtrInst>(Part)->getPointerOperand())
    IsExact &= cast<GEPOperator>(Part)->isInBounds() &&
               cast<GEPOperator>(Part)->collectOffset(Array.getDataLayout(), 64,
                                                      Steps, Start);
  uint64_t Step = 0, Bytes = bytesOf(Access);
  for (const APInt &Each : make_second_range(Steps))
    Step = std::gcd(Step, Each.abs().getZExtValue());
  SmallVector<uint64_t> Places;
  for (uint64_t Place = 0; Place + Bytes <= sizeOf(Array); Place += Bytes)
    if (!IsExact || !Step || !(Start - Place).abs().urem(Step))
      Places.push_back(Place);
  return Places;
}

static void chooseElement(Instruction &Access, AllocaInst &Array) {
  IRBuilder<> B(&Access);
  Value *Address = getLoadStorePointerOperand(&Access), *Offset = B.getInt32(0);
  for (Value *Part = Address; Part != &Array;
       Part = cast<GetElementPtrInst>(Part)->getPointerOperand())
    Offset = B.CreateAdd(
        Offset, B.CreateTrunc(emitGEPOffset(&B, Array.getDataLayout(),
                                            cast<GetElementPtrInst>(Part)),
                              B.getInt32Ty()));
  Align Own(bytesOf(Access));
  Value *Loaded = nullptr;
  for (uint64_t Place : listPlaces(Access, Array)) {
    Value *Element = B.CreateInBoundsPtrAdd(&Array, B.getInt64(Place));
    Value *Old = B.CreateAlignedLoad(getLoadStoreType(&Access), Element, Own);
    Value *IsMeant = B.CreateICmpEQ(Offset, B.getInt32(Place));
    if (isa<StoreInst>(Access))
      B.CreateAlignedStore(B.CreateSelect(IsMeant, Access.getOperand(0), Old),
                           Element, Own);
    else
      Loaded = Loaded ? B.CreateSelect(IsMeant, Old, Loaded) : Old;
  }
  if (Loaded)
    Access.replaceAllUsesWith(Loaded);
  Access.eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructions(Address);
}

/// The accesses to \p Array that are to become choices.
static SmallVector<WeakVH> findChoices(AllocaInst &Array,
                                       FunctionAnalysisManager &Analyses) {
  Accesses Found;
  if (sizeOf(Array) > MaxSize || !sortAccesses(Array, Found) ||
      Found.Computed.empty())
    return {};
  const LoopInfo &Loops =
      Analyses.getResult<LoopAnalysis>(*Array.getFunction());
  bool IsRefilled = isRefilled(Found, Loops);
  auto TakesElement = [&](Instruction *Access) {
    uint64_t Bytes = bytesOf(*Access);
    if (!isPowerOf2_64(Bytes) || Bytes > MaxElementSize ||
        std::min(Array.getAlign(), getLoadStoreAlignment(Access)) < Bytes)
      return false;
    size_t Places = listPlaces(*Access, Array).size();
    return Places && Places <= (IsRefilled ? 2 * MaxPlaces : MaxPlaces);
  };
  // ptxas makes the choices of other loads itself.
  if (!(IsRefilled || any_of(Found.Computed, IsaPred<StoreInst>)) ||
      !all_of(Found.Computed, TakesElement) || isCarried(Found, Loops))
    return {};
  return to_vector_of<WeakVH>(Found.Computed);
}

/// LLVM chooses between two addresses where an index is one of two numbers.
static Value *chooseIndex(Instruction &I) {
  if (!isa<SelectInst>(I) || !I.getType()->isPointerTy())
    return nullptr;
  Value *Yes = I.getOperand(1), *No = I.getOperand(2);
  auto Distance = isLocalElement(Yes) && isLocalElement(No)
                      ? Yes->getPointerOffsetFrom(No, I.getDataLayout())
                      : std::nullopt;
  if (!Distance)
    return nullptr;
  IRBuilder<> B(&I);
  return B.CreateInBoundsGEP(
      ArrayType::get(B.getInt8Ty(), std::abs(*Distance)), No,
      B.CreateIntCast(I.getOperand(0), B.getInt64Ty(), *Distance < 0));
}

PreservedAnalyses TinyArraysPass::run(Function &F,
                                      FunctionAnalysisManager &Analyses) {
  PreservedAnalyses Kept =
      !localVariablesOf(F).empty() && rewriteAll(F, chooseIndex)
          ? PreservedAnalyses::allInSet<CFGAnalyses>()
          : PreservedAnalyses::all();
  SmallVector<std::pair<WeakVH, AllocaInst *>> All;
  for (AllocaInst *Array : localVariablesOf(F)) {
    SmallVector<WeakVH> Choices = findChoices(*Array, Analyses);
    if (Choices.empty() && sizeOf(*Array) > MaxSizeBeside)
      return Kept;
    for (const WeakVH &Access : Choices)
      All.emplace_back(Access, Array);
  }
  if (All.empty())
    return Kept;
  for (auto &[Access, Array] : All)
    if (Access)
      chooseElement(*cast<Instruction>(Access), *Array);
  SROAPass(SROAOptions::PreserveCFG).run(F, Analyses);
  return PreservedAnalyses::none();
}

} // namespace spancc
