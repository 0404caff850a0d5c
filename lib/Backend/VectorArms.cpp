// `if (IsAligned) V = *(float4 *)P; else V = {P[0], P[1], P[2], P[3]};` has
// four scalar loads in each arm until they are joined at the very end. LLVM
// would first merge the arms, which leaves the lesser alignment. So the
// accesses of such an arm are joined at once.

#include "Optimizations.h"
#include "Vectors.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"

namespace spancc {

using namespace llvm;

static bool isScalarAccess(const Value *V) {
  const auto *I = cast<Instruction>(V);
  if (!isa<LoadInst, StoreInst>(I) || I->isVolatile() || I->isAtomic())
    return false;
  Type *Item = getLoadStoreType(I);
  return (Item->isIntegerTy() || Item->isFloatingPointTy()) &&
         is_contained({8U, 16U, 32U, 64U}, Item->getScalarSizeInBits());
}

static bool areAlike(const Value *Access, const Value *Other) {
  return isScalarAccess(Other) &&
         isa<LoadInst>(Other) == isa<LoadInst>(Access) &&
         getLoadStoreType(Other)->getScalarSizeInBits() ==
             getLoadStoreType(Access)->getScalarSizeInBits();
}

/// The blocks that always run with \p Block, as the copies of a loop do until
/// they are merged.
static SmallVector<BasicBlock *> runOf(BasicBlock *Block) {
  SmallSetVector<BasicBlock *, 8> Run;
  Run.insert(Block);
  for (unsigned Next = 0; Next < Run.size(); ++Next) {
    BasicBlock *Before = Run[Next]->getSinglePredecessor();
    BasicBlock *After = Run[Next]->getSingleSuccessor();
    if (Before && Before->getSingleSuccessor())
      Run.insert(Before);
    if (After && After->getSinglePredecessor())
      Run.insert(After);
  }
  return to_vector(Run);
}

/// Whether an arm beside that of \p First has accesses like it, and none as
/// aligned.
static bool hasLesserTwin(Instruction &First) {
  SmallVector<BasicBlock *> Arm = runOf(First.getParent()), Ends, Twins;
  for (BasicBlock *Block : Arm) {
    if (BasicBlock *Head = Block->getSinglePredecessor()) {
      Ends.push_back(Head);
      append_range(Twins, successors(Head));
    }
    if (BasicBlock *Join = Block->getSingleSuccessor()) {
      Ends.push_back(Join);
      append_range(Twins, predecessors(Join));
    }
  }
  return any_of(Twins, [&](BasicBlock *Twin) {
    if (is_contained(Ends, Twin))
      return false;
    uint64_t Most = 0;
    for (BasicBlock *Block : runOf(Twin))
      for (Instruction &I : *Block)
        if (areAlike(&First, &I))
          Most = std::max(Most, getLoadStoreAlignment(&I).value());
    return Most && Most < getLoadStoreAlignment(&First).value();
  });
}

/// The accesses that \p Effects open with, if they make up a vector.
static ArrayRef<Value *> takeVector(ArrayRef<Value *> Effects,
                                    const DataLayout &Layout) {
  Value *First = Effects.front();
  if (!isScalarAccess(First))
    return {};
  uint64_t Size = Layout.getTypeStoreSize(getLoadStoreType(First));
  uint64_t Width = std::min(getLoadStoreAlignment(First).value(), VectorBytes);
  size_t Count = 1;
  while (Count < std::min<size_t>(Width / Size, Effects.size()) &&
         areAlike(First, Effects[Count]) &&
         getLoadStorePointerOperand(Effects[Count])
                 ->getPointerOffsetFrom(getLoadStorePointerOperand(First),
                                        Layout) == int64_t(Count * Size))
    ++Count;
  return Effects.take_front(bit_floor(Count));
}

static void join(ArrayRef<Value *> Items) {
  Value *First = Items.front();
  Value *Address = getLoadStorePointerOperand(First);
  auto *Type = FixedVectorType::get(getLoadStoreType(First), Items.size());
  IRBuilder<> B(cast<Instruction>(isa<LoadInst>(First) ? First : Items.back()));
  Instruction *Whole = nullptr;
  if (isa<LoadInst>(First)) {
    Whole = B.CreateAlignedLoad(Type, Address, getLoadStoreAlignment(First));
    for (auto [Place, Item] : enumerate(Items))
      replaceByElement(B, Item, Whole, Place);
  } else {
    Whole = B.CreateAlignedStore(packItems(B, Type, storedValues(Items)),
                                 Address, getLoadStoreAlignment(First));
  }
  propagateMetadata(Whole, Items);
  for (Value *Item : Items)
    cast<Instruction>(Item)->eraseFromParent();
}

PreservedAnalyses VectorArmsPass::run(Function &F, FunctionAnalysisManager &) {
  SmallVector<SmallVector<Value *, 4>> Vectors;
  for (BasicBlock &Arm : drop_begin(F)) {
    SmallVector<Value *> Effects;
    for (Instruction &I : Arm)
      if (I.mayReadFromMemory() || I.mayHaveSideEffects())
        Effects.push_back(&I);
    for (ArrayRef<Value *> Rest = Effects; !Rest.empty();) {
      ArrayRef<Value *> Items = takeVector(Rest, F.getDataLayout());
      if (Items.size() > 1 &&
          !isa<AllocaInst>(
              getUnderlyingObject(getLoadStorePointerOperand(Items.front()))) &&
          hasLesserTwin(*cast<Instruction>(Items.front())))
        Vectors.emplace_back(Items);
      Rest = Rest.drop_front(std::max<size_t>(Items.size(), 1));
    }
  }
  for_each(Vectors, join);
  return Vectors.empty() ? PreservedAnalyses::all()
                         : PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
