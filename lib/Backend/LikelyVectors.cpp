// A thread that reads or writes four neighbouring floats, as of a struct, makes
// four accesses, and each touches all the lines of its warp. Nothing promises
// that one would be aligned, but it nearly always is, which a test can tell.

#include "Guard.h"
#include "LaneSteps.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "Vectors.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include <map>

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;

/// Signed, as offsets are.
constexpr int64_t Width = VectorBytes;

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

/// Loads are made at the first of them, and stores at the last.
static Instruction *placeOf(ArrayRef<Pack> Packs) {
  auto *Place = cast<Instruction>(Packs.front().Items.front());
  for (const Pack &Next : Packs)
    for (Value *Item : Next.Items)
      if (Item != Place &&
          cast<Instruction>(Item)->comesBefore(Place) == isa<LoadInst>(Item))
        Place = cast<Instruction>(Item);
  return Place;
}

static FixedVectorType *typeOf(const Pack &Whole) {
  size_t Count = Whole.Items.size();
  return FixedVectorType::get(
      IntegerType::get(Whole.Items.front()->getContext(), 8 * Width / Count),
      Count);
}

/// Repeats the accesses of \p Whole, and returns them.
static SmallVector<Value *> copyItems(IRBuilder<> &B, Value *Base,
                                      const Pack &Whole) {
  SmallVector<Value *> Copies;
  int64_t Offset = Whole.Offset;
  for (Value *Item : Whole.Items) {
    Instruction *Copy = cast<Instruction>(Item)->clone();
    Copy->setOperand(isa<StoreInst>(Copy),
                     B.CreatePtrAdd(Base, B.getInt64(Offset)));
    Copies.push_back(B.Insert(Copy));
    Offset += Width / int64_t(Whole.Items.size());
  }
  return Copies;
}

static Instruction *loadEitherWay(IRBuilder<> &Fast, IRBuilder<> &Slow,
                                  Value *Base, const Pack &Whole) {
  FixedVectorType *Type = typeOf(Whole);
  LoadInst *Load = Fast.CreateAlignedLoad(
      Type, Fast.CreatePtrAdd(Base, Fast.getInt64(Whole.Offset)), Align(Width));
  BasicBlock *Join = Load->getParent()->getSingleSuccessor();
  PHINode *Either = IRBuilder<>(Join, Join->begin()).CreatePHI(Type, 2);
  Either->addIncoming(Load, Fast.GetInsertBlock());
  Either->addIncoming(packItems(Slow, Type, copyItems(Slow, Base, Whole)),
                      Slow.GetInsertBlock());
  for (auto [Index, Item] : enumerate(Whole.Items)) {
    IRBuilder<> B(cast<Instruction>(Item));
    replaceByElement(B, Item, Either, Index);
  }
  // The mark of a whole line.
  Load->copyMetadata(*cast<Instruction>(Whole.Items.front()),
                     LLVMContext::MD_pcsections);
  return Load;
}

static Instruction *storeEitherWay(IRBuilder<> &Fast, IRBuilder<> &Slow,
                                   Value *Base, const Pack &Whole) {
  SmallVector<Value *> Parts = storedValues(copyItems(Slow, Base, Whole));
  return Fast.CreateAlignedStore(
      packItems(Fast, typeOf(Whole), Parts),
      Fast.CreatePtrAdd(Base, Fast.getInt64(Whole.Offset)), Align(Width));
}

/// Makes the accesses of \p Packs at \p Place: whole if \p Base is aligned, and
/// else as they were.
static void makeEitherWay(Value *Base, ArrayRef<Pack> Packs,
                          Instruction *Place) {
  IRBuilder<> B(Place);
  Value *Rest = B.CreateAnd(B.CreatePtrToInt(Base, B.getInt32Ty()), Width - 1);
  BasicBlock *Head = Place->getParent();
  Instruction *IfAligned = nullptr, *IfNot = nullptr;
  SplitBlockAndInsertIfThenElse(B.CreateIsNull(Rest), Place, &IfAligned,
                                &IfNot);
  followSums(*Head, *Place->getParent());
  keepBranchTo(*IfNot->getParent());
  IRBuilder<> Fast(IfAligned), Slow(IfNot);
  auto *Make = isa<LoadInst>(Place) ? loadEitherWay : storeEitherWay;
  for (const Pack &Next : Packs) {
    propagateMetadata(Make(Fast, Slow, Base, Next), Next.Items);
    for (Value *Item : Next.Items)
      cast<Instruction>(Item)->eraseFromParent();
  }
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

/// Whether \p Packs are one load outside the loops that do the work.
static bool isSetUp(ArrayRef<Pack> Packs, const LoopInfo &Loops) {
  auto *First = dyn_cast<LoadInst>(Packs.front().Items.front());
  return First && Packs.size() == 1 && !Loops.empty() &&
         !Loops.getLoopFor(First->getParent());
}

void tryVectors(Function &F) {
  std::optional<LaneSteps> Steps;
  std::optional<LoopInfo> Loops;
  // A branch may come between the items of another group, so all places are
  // found first.
  std::vector<std::tuple<Value *, SmallVector<Pack>, Instruction *>> Chosen;
  for (BasicBlock &Block : F) {
    Sorter Accesses;
    for (Instruction &I : Block)
      Accesses.add(I);
    for (const Neighbours &Group : Accesses.All) {
      SmallVector<Pack> Packs = findPacks(Group);
      if (!isWorthTest(Packs) || isFallback(Block))
        continue;
      if (!Steps) {
        Steps.emplace(F);
        Loops.emplace(DominatorTree(F));
      }
      // Then the threads of a warp agree.
      if (int64_t Step = Steps->of(Group.Base).value_or(0);
          Step && Step % Width == 0 && !isSetUp(Packs, *Loops))
        Chosen.emplace_back(Group.Base, Packs, placeOf(Packs));
    }
  }
  for (const auto &[Base, Packs, Place] : Chosen)
    makeEitherWay(Base, Packs, Place);
}

} // namespace spancc
