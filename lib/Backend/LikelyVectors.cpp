// A thread that reads or writes four neighbouring floats, as of a struct, makes
// four accesses, and each touches all the lines of its warp. Nothing promises
// that one would be aligned, but it nearly always is, which a test can tell.

#include "LaneSteps.h"
#include "Optimizations.h"
#include "Queries.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include <map>

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;

/// In bytes.
constexpr int64_t Width = 16;

namespace {

/// Loads or stores of one size at constant offsets from one address, which may
/// all be made at once.
struct Neighbours {
  Value *Base;
  int64_t Size;
  std::map<int64_t, Instruction *> ByOffset;
};

/// Those of them that fill a vector.
struct Pack {
  int64_t Offset;
  SmallVector<Value *, 4> Items;
};

/// Sorts a block's accesses, in their order.
class Sorter {
public:
  void add(Instruction &I);
  std::vector<Neighbours> All;

private:
  /// The places in All of those that later accesses may still join.
  using Open = SmallDenseMap<std::pair<Value *, int64_t>, size_t>;
  void join(Instruction &I, Open &Groups);
  Open ReadOnly, Loads, Stores;
};

} // namespace

static bool isItem(const Instruction &I) {
  return isa<LoadInst, StoreInst>(I) && !I.isVolatile() && !I.isAtomic() &&
         getLoadStoreAddressSpace(&I) == ADDRESS_SPACE_GLOBAL &&
         is_contained({32U, 64U},
                      getLoadStoreType(&I)->getPrimitiveSizeInBits());
}

void Sorter::join(Instruction &I, Open &Groups) {
  int64_t Offset = 0;
  Value *Base = GetPointerBaseWithConstantOffset(getLoadStorePointerOperand(&I),
                                                 Offset, I.getDataLayout());
  auto Size = int64_t(I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I)));
  auto Known = Groups.find({Base, Size});
  // A store passes none that it may overlap.
  if (isa<StoreInst>(I) && (Known == Groups.end() || Offset % Size ||
                            All[Known->second].ByOffset.contains(Offset)))
    Groups.clear();
  if (Offset % Size ||
      Base->getType() != getLoadStorePointerOperand(&I)->getType())
    return;
  auto [Place, IsNew] = Groups.try_emplace({Base, Size}, All.size());
  if (IsNew)
    All.push_back({Base, Size, {}});
  All[Place->second].ByOffset.emplace(Offset, &I);
}

void Sorter::add(Instruction &I) {
  if (I.hasMetadata(LLVMContext::MD_invariant_load)) {
    if (isItem(I))
      join(I, ReadOnly);
  } else if (isItem(I)) {
    (isa<LoadInst>(I) ? Stores : Loads).clear();
    join(I, isa<LoadInst>(I) ? Loads : Stores);
  } else if (I.mayHaveSideEffects() || I.mayReadFromMemory()) {
    if (isa<LoadInst, StoreInst>(I) && !I.isVolatile() && !I.isAtomic() &&
        !is_contained({ADDRESS_SPACE_GLOBAL, ADDRESS_SPACE_GENERIC},
                      getLoadStoreAddressSpace(&I)))
      return;
    Stores.clear();
    if (I.mayHaveSideEffects())
      Loads.clear();
    if (!isGuaranteedToTransferExecutionToSuccessor(&I) || isCollective(I))
      ReadOnly.clear();
  }
}

static SmallVector<Pack> findPacks(const Neighbours &Group) {
  SmallVector<Pack> Packs;
  for (int64_t Offset : make_first_range(Group.ByOffset)) {
    Pack Next{Offset, {}};
    for (int64_t At = Offset; Offset % Width == 0 && At < Offset + Width &&
                              Group.ByOffset.contains(At);
         At += Group.Size)
      Next.Items.push_back(Group.ByOffset.at(At));
    if (int64_t(Next.Items.size()) * Group.Size == Width)
      Packs.push_back(Next);
  }
  return Packs;
}

/// Makes the accesses of \p Packs whole if \p Base is aligned, and else as they
/// were: loads at the first of them, and stores at the last.
static void makeEitherWay(Value *Base, ArrayRef<Pack> Packs) {
  auto *Place = cast<Instruction>(Packs.front().Items.front());
  bool Loads = isa<LoadInst>(Place);
  for (const Pack &Next : Packs)
    for (Value *Item : Next.Items)
      if (Item != Place && cast<Instruction>(Item)->comesBefore(Place) == Loads)
        Place = cast<Instruction>(Item);
  IRBuilder<> B(Place);
  size_t Count = Packs.front().Items.size();
  auto *Whole = FixedVectorType::get(B.getIntNTy(8 * Width / Count), Count);
  Instruction *Fast = nullptr, *Slow = nullptr;
  SplitBlockAndInsertIfThenElse(
      B.CreateIsNull(
          B.CreateAnd(B.CreatePtrToInt(Base, B.getInt32Ty()), Width - 1)),
      Place, &Fast, &Slow);
  BasicBlock *Join = Place->getParent();
  auto AddressOf = [&](int64_t Offset) {
    return B.CreatePtrAdd(Base, B.getInt64(Offset));
  };
  for (const Pack &Next : Packs) {
    Value *Vector = PoisonValue::get(Whole);
    PHINode *Either =
        Loads ? IRBuilder<>(Join, Join->begin()).CreatePHI(Whole, 2) : nullptr;
    for (auto [Index, Item] : enumerate(Next.Items)) {
      auto *Access = cast<Instruction>(Item);
      B.SetInsertPoint(Slow);
      Instruction *Copy = Access->clone();
      Copy->setOperand(!Loads, AddressOf(Next.Offset + Index * Width / Count));
      B.Insert(Copy);
      B.SetInsertPoint(Loads ? Slow : Fast);
      Vector = B.CreateInsertElement(
          Vector,
          B.CreateBitCast(Loads ? Copy : Access->getOperand(0),
                          Whole->getElementType()),
          Index);
      if (Loads) {
        B.SetInsertPoint(Access);
        Access->replaceAllUsesWith(B.CreateBitCast(
            B.CreateExtractElement(Either, Index), Access->getType()));
      }
    }
    B.SetInsertPoint(Fast);
    Instruction *Joined = nullptr;
    if (Loads) {
      Joined = B.CreateAlignedLoad(Whole, AddressOf(Next.Offset), Align(Width));
      Either->addIncoming(Joined, Fast->getParent());
      Either->addIncoming(Vector, Slow->getParent());
    } else {
      Joined =
          B.CreateAlignedStore(Vector, AddressOf(Next.Offset), Align(Width));
    }
    Joined->copyMetadata(*cast<Instruction>(Next.Items.front()),
                         LLVMContext::MD_pcsections);
    propagateMetadata(Joined, Next.Items);
  }
  for (const Pack &Next : Packs)
    for (Value *Item : Next.Items)
      cast<Instruction>(Item)->eraseFromParent();
}

/// Whether \p Block is what the source does where it has no vectors.
static bool isFallback(BasicBlock &Block) {
  BasicBlock *Head = Block.getSinglePredecessor();
  return Head && any_of(successors(Head), [&](BasicBlock *Twin) {
           return Twin != &Block && Twin->getSinglePredecessor() &&
                  any_of(*Twin, [](Instruction &I) {
                    return isa<LoadInst, StoreInst>(I) &&
                           getLoadStoreAlignment(&I) >= Width &&
                           getLoadStoreAddressSpace(&I) == ADDRESS_SPACE_GLOBAL;
                  });
         });
}

/// A test costs about as much as one load saves.
static bool isWorthTest(ArrayRef<Pack> Packs) {
  constexpr size_t MinLoads = 4;
  return !Packs.empty() &&
         (isa<StoreInst>(Packs.front().Items.front()) ||
          Packs.size() * Packs.front().Items.size() >= MinLoads);
}

void tryVectors(Function &F) {
  std::optional<LaneSteps> Steps;
  SmallVector<std::pair<Value *, SmallVector<Pack>>, 0> Chosen;
  for (BasicBlock &Block : F) {
    Sorter Accesses;
    for (Instruction &I : Block)
      Accesses.add(I);
    for (const Neighbours &Group : Accesses.All) {
      SmallVector<Pack> Packs = findPacks(Group);
      if (!isWorthTest(Packs) || isFallback(Block))
        continue;
      if (!Steps)
        Steps.emplace(F);
      // Then the threads of a warp agree.
      if (int64_t Step = Steps->of(Group.Base).value_or(0);
          Step && Step % Width == 0)
        Chosen.emplace_back(Group.Base, Packs);
    }
  }
  for (const auto &[Base, Packs] : Chosen)
    makeEitherWay(Base, Packs);
}

} // namespace spancc
