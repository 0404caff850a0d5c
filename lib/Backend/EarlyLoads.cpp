// ptxas moves no load across a branch, and there is one in each exact division
// or root, and in `sinf`, `powf` and their like. `A[I] / X + B[I] / Y` would
// wait for the memory twice. A load that every thread will make goes above
// them.

#include "Hoisting.h"
#include "LaneSteps.h"
#include "Lifetimes.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "Streams.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;

/// ptxas predicates a shorter arm, and moves loads past it.
constexpr unsigned MinArm = 10;
/// How many obstacles and stores a load may pass, and how many steps of its
/// address go with it.
constexpr unsigned MaxDistance = 24, MaxSteps = 12;
/// In registers: what may wait for its use beyond one obstacle, and what a
/// function may need without that.
constexpr int MaxWaiting = 8, MaxRegisters = 90;

namespace {

/// What lies on a load's way up: a store, or a place where ptxas stops it.
struct Obstacle {
  Instruction *Place;
  int Room = MaxWaiting; ///< The registers that loads may yet hold across it.
};

/// Walks the blocks that a thread runs all of or none.
class Hoister {
public:
  explicit Hoister(Function &F) : Before(F), After(F), Loops(Before) {}
  void walk(BasicBlock *Block);

private:
  BasicBlock *findJoin(BasicBlock *Head) const;
  void passArms(BasicBlock &Head, BasicBlock &Join);
  void pass(Instruction &I);
  bool isCached(LoadInst &Load);
  void raise(LoadInst &Load);
  bool listSteps(Value *V, Instruction *Place,
                 SmallSetVector<Instruction *, 8> &Steps) const;

  DominatorTree Before;
  PostDominatorTree After;
  LoopInfo Loops;
  std::optional<Grid> Blocks;
  std::optional<LaneSteps> Lanes;
  SmallPtrSet<BasicBlock *, 32> Walked;
  SmallVector<Obstacle> Way;
};

} // namespace

static bool isFromTable(const LoadInst &Load) {
  const auto *Table =
      dyn_cast<GlobalVariable>(getUnderlyingObject(Load.getPointerOperand()));
  return Table && Table->isConstant();
}

static bool isSlowLoad(const Instruction &I) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  return isGlobalLoad(I) && Load->isSimple() && !isFromTable(*Load);
}

static bool mayChange(const StoreInst &Store, const LoadInst &Load) {
  if (Load.hasMetadata(LLVMContext::MD_invariant_load) ||
      !is_contained({ADDRESS_SPACE_GLOBAL, ADDRESS_SPACE_GENERIC},
                    Store.getPointerAddressSpace()))
    return false;
  const DataLayout &Layout = Load.getDataLayout();
  auto SizeOf = [&](const Instruction &I) {
    return int64_t(Layout.getTypeStoreSize(I.getAccessType()));
  };
  if (Store.getPointerOperandType() == Load.getPointerOperandType())
    if (auto Ahead = Store.getPointerOperand()->getPointerOffsetFrom(
            Load.getPointerOperand(), Layout))
      return *Ahead < SizeOf(Load) && -*Ahead < SizeOf(Store);
  const Value *Written = getUnderlyingObject(Store.getPointerOperand()),
              *Read = getUnderlyingObject(Load.getPointerOperand());
  return Written == Read || !isIdentifiedObject(Written) ||
         !isIdentifiedObject(Read);
}

BasicBlock *Hoister::findJoin(BasicBlock *Head) const {
  DomTreeNode *Next = After.getNode(Head)->getIDom();
  BasicBlock *Join = Next ? Next->getBlock() : nullptr;
  return Join && Before.dominates(Head, Join) &&
                 Loops.getLoopFor(Join) == Loops.getLoopFor(Head)
             ? Join
             : nullptr;
}

/// Notes \p I if it is a store. No load passes another side effect.
void Hoister::pass(Instruction &I) {
  if (auto *Store = dyn_cast<StoreInst>(&I); Store && Store->isSimple()) {
    if (Store->getPointerAddressSpace() != ADDRESS_SPACE_LOCAL)
      Way.push_back({Store});
  } else if ((I.mayHaveSideEffects() && !I.isLifetimeStartOrEnd()) ||
             isCollective(I)) {
    Way.clear();
  }
}

static bool isObstacle(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return hasSlowPath(I) ||
         (Call && !Call->isInlineAsm() && !Call->getIntrinsicID());
}

/// The routine for a double takes many registers, and so does a loop.
static int roomAt(const Instruction &I, const LoopInfo &Loops) {
  return I.getType()->isDoubleTy() && Loops.getLoopFor(I.getParent())
             ? MaxWaiting / 2
             : MaxWaiting;
}

void Hoister::passArms(BasicBlock &Head, BasicBlock &Join) {
  SmallSetVector<BasicBlock *, 8> Arms;
  Arms.insert(&Join);
  Arms.insert_range(successors(&Head));
  unsigned Size = 0;
  Loop *Around = Loops.getLoopFor(&Head);
  for (unsigned Next = 1; Next < Arms.size(); ++Next) {
    BasicBlock *Arm = Arms[Next];
    // Only a loop that waits for nothing, as the one in `sinf`, is soon over.
    if (Arm == &Head || (Around && !Around->contains(Arm)) ||
        (Loops.getLoopFor(Arm) != Around &&
         (Before.dominates(Arm, &Join) || any_of(*Arm, isSlowLoad)))) {
      Way.clear();
      return;
    }
    Size += Arm->size() + MinArm * any_of(*Arm, isObstacle);
    Arms.insert_range(successors(Arm));
  }
  if (Size >= MinArm)
    Way.push_back({Head.getTerminator()});
  for (BasicBlock *Arm : drop_begin(Arms))
    for (Instruction &I : *Arm)
      pass(I);
}

/// Adds to \p Steps what must move for \p V to be known at \p Place.
bool Hoister::listSteps(Value *V, Instruction *Place,
                        SmallSetVector<Instruction *, 8> &Steps) const {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Before.dominates(I, Place) || Steps.contains(I))
    return true;
  return Steps.size() < MaxSteps &&
         isa<GetElementPtrInst, BinaryOperator, CastInst, FreezeInst>(I) &&
         I->getType()->isIntOrPtrTy() && !I->isIntDivRem() && Steps.insert(I) &&
         all_of(
             I->operand_values(),
             [&](Value *Operand) { return listSteps(Operand, Place, Steps); });
}

/// Whether a warp shares out a loop in which all blocks read the same, as over
/// all bodies. The wait is short, and there are warps enough to cover it.
bool Hoister::isCached(LoadInst &Load) {
  if (!Loops.getLoopFor(Load.getParent()))
    return false;
  Function &F = *Load.getFunction();
  if (!(Lanes ? *Lanes : Lanes.emplace(F)).readsAlong(Load))
    return false;
  ArrayRef<Slopes> Dimensions =
      (Blocks ? *Blocks : Blocks.emplace(F)).Dimensions;
  return !Dimensions.empty() && all_of(Dimensions, [&](const Slopes &Along) {
    return Along.of(Load.getPointerOperand()) == Slope();
  });
}

void Hoister::raise(LoadInst &Load) {
  int Registers = registersOf(Load);
  Obstacle *Highest = nullptr;
  for (Obstacle &Next : reverse(MutableArrayRef(Way).take_back(MaxDistance))) {
    if (auto *Store = dyn_cast<StoreInst>(Next.Place)) {
      if (mayChange(*Store, Load))
        break;
      continue;
    }
    SmallSetVector<Instruction *, 8> Steps;
    if (Next.Room < Registers ||
        !listSteps(Load.getPointerOperand(), Next.Place, Steps))
      break;
    Highest = &Next;
  }
  if (!Highest || isCached(Load))
    return;
  hoist(&Load, Highest->Place, Before);
  for (Obstacle &Passed : make_range(Highest, Way.end()))
    Passed.Room -= Registers;
}

void Hoister::walk(BasicBlock *Block) {
  Way.clear();
  while (Block && Walked.insert(Block).second) {
    for (Instruction &I : make_early_inc_range(*Block)) {
      if (isSlowLoad(I))
        raise(cast<LoadInst>(I));
      else if (isObstacle(I))
        Way.push_back({&I, roomAt(I, Loops)});
      pass(I);
    }
    BasicBlock *Join = findJoin(Block);
    if (Join)
      passArms(*Block, *Join);
    Block = Join;
  }
}

void hoistLoads(Function &F) {
  if (isLarge(F) || none_of(instructions(F), isSlowLoad) ||
      (F.size() == 1 && none_of(F.front(), isObstacle)) ||
      Lifetimes(F).peak() > MaxRegisters)
    return;
  Hoister Walker(F);
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    Walker.walk(Block);
}

} // namespace spancc
