#include "Preview.h"
#include "Queries.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;

Flow::Flow(Function &F) : Dominators(F), Loops(Dominators) {
  ReversePostOrderTraversal<Function *> Order(&F);
  IsReducible = !containsIrreducibleCFG<BasicBlock *>(Order, Loops);
}

/// Whether a thread in \p Above goes on to \p Block, in the same trip of the
/// loop around them and through no other.
static bool leadsTo(BasicBlock *Above, BasicBlock *Block,
                    const LoopInfo &Loops) {
  SmallSetVector<BasicBlock *, 8> Between;
  Between.insert(Block);
  Between.insert_range(successors(Above));
  for (unsigned Index = 1; Index < Between.size(); ++Index) {
    BasicBlock *Next = Between[Index];
    if (succ_empty(Next) || Loops.isLoopHeader(Next) ||
        Loops.getLoopFor(Next) != Loops.getLoopFor(Block))
      return false;
    Between.insert_range(successors(Next));
  }
  return true;
}

static GuardedLoad describe(LoadInst &Load, BasicBlock *Top,
                            const Flow &Blocks) {
  BasicBlock *Arm = Load.getParent(), *Join = Arm->getSingleSuccessor();
  auto *Phi = Load.hasOneUse() ? dyn_cast<PHINode>(Load.user_back()) : nullptr;
  if (Phi && Phi->getParent() == Join &&
      Blocks.Dominators.properlyDominates(Top, Join) &&
      !Blocks.Loops.isLoopHeader(Join)) {
    SmallPtrSet<Value *, 2> Others;
    for (auto [V, Block] : zip(Phi->incoming_values(), Phi->blocks()))
      if (Block != Arm)
        Others.insert(V);
    if (Others.size() == 1 && isa<Constant>(*Others.begin()))
      return {&Load, Phi, *Others.begin()};
  }
  return {&Load, &Load, PoisonValue::get(Load.getType())};
}

std::optional<LoadGroup> findLoads(iterator_range<BasicBlock::iterator> Work,
                                   BasicBlock *Top, const Flow &Blocks) {
  LoadGroup Group;
  for (Instruction &I : Work)
    if (isGlobalLoad(I)) {
      if (!cast<LoadInst>(I).isSimple())
        return std::nullopt;
      Group.Loads.push_back(describe(cast<LoadInst>(I), Top, Blocks));
    }
  if (Group.Loads.empty())
    return Group;
  BasicBlock *Block = Work.begin()->getParent();
  while (Block != Top) {
    BasicBlock *Above = Blocks.Dominators.getNode(Block)->getIDom()->getBlock();
    if (!Blocks.IsReducible ||
        Blocks.Loops.getLoopFor(Block) != Blocks.Loops.getLoopFor(Top))
      return std::nullopt;
    if (!leadsTo(Above, Block, Blocks.Loops)) {
      auto *Branch = dyn_cast<BranchInst>(Above->getTerminator());
      if (!Branch || Block->getSinglePredecessor() != Above)
        return std::nullopt;
      Group.Conditions.insert(
          Group.Conditions.begin(),
          {Branch->getCondition(), Branch->getSuccessor(0) == Block});
    }
    Block = Above;
  }
  return Group;
}

/// What \p V is to the running trip, if the other one takes it from there.
Value *Preview::handedOver(Value *V) const {
  if (!L)
    return nullptr;
  if (L->isLoopInvariant(V))
    return V;
  auto *Phi = dyn_cast<PHINode>(V);
  return Phi && Phi->getParent() == L->getHeader()
             ? Phi->getIncomingValueForBlock(From)
             : nullptr;
}

bool Preview::knows(Value *V, unsigned Depth) const {
  constexpr unsigned MaxDepth = 12;
  if (Value *Running = handedOver(V))
    return Now->knows(Running, Depth);
  if (!L && Dominators.dominates(V, Place))
    return true;
  auto *I = cast<Instruction>(V);
  return Depth < MaxDepth && !I->isIntDivRem() &&
         I->getType()->isIntOrPtrTy() &&
         isa<BinaryOperator, CastInst, GetElementPtrInst, ICmpInst, SelectInst,
             MinMaxIntrinsic, FreezeInst>(I) &&
         all_of(
             I->operand_values(),
             [&](Value *Operand) { return knows(Operand, Depth + 1); });
}

bool Preview::knows(const LoadGroup &Group) const {
  return all_of(Group.Conditions,
                [&](Condition Part) { return knows(Part.first); }) &&
         all_of(Group.Loads, [&](const GuardedLoad &Next) {
           return knows(Next.Load->getPointerOperand());
         });
}

Value *Preview::get(Value *V) {
  if (Value *Running = handedOver(V))
    return Now->get(Running);
  if (!L && Dominators.dominates(V, Place))
    return V;
  if (Value *Known = Copies.lookup(V))
    return Known;
  Instruction *Copy = cast<Instruction>(V)->clone();
  for (Use &Operand : Copy->operands())
    Operand = get(Operand);
  Copy->insertBefore(Place->getIterator());
  return Copies[V] = Copy;
}

Value *Preview::meets(Condition Wanted) {
  Value *Test = get(Wanted.first);
  return Wanted.second ? Test : IRBuilder<>(Place).CreateNot(Test);
}

void Preview::prepare(ArrayRef<LoadGroup> Groups, Value *Always) {
  for (const LoadGroup &Group : Groups) {
    Pending Next{Always};
    for (Condition Part : Group.Conditions) {
      Value *Met = meets(Part);
      Next.Test =
          Next.Test ? IRBuilder<>(Place).CreateLogicalAnd(Next.Test, Met) : Met;
    }
    for (const GuardedLoad &Old : Group.Loads)
      Next.Loads.emplace_back(Old, get(Old.Load->getPointerOperand()));
    Prepared.push_back(Next);
  }
}

SmallVector<Value *> Preview::load() {
  SmallVector<Value *> Results;
  for (auto &[Test, Loads] : Prepared) {
    BasicBlock *Head = Place->getParent();
    Instruction *End =
        Test ? SplitBlockAndInsertIfThen(Test, Place->getIterator(), false)
             : Place;
    for (auto [Old, Address] : Loads) {
      Instruction *Copy = Old.Load->clone();
      Copy->setOperand(0, Address);
      Copy->insertBefore(End->getIterator());
      if (Test) {
        PHINode *Phi = IRBuilder<>(Place).CreatePHI(Copy->getType(), 2);
        Phi->addIncoming(Copy, End->getParent());
        Phi->addIncoming(Old.IfSkipped, Head);
        Copy = Phi;
      }
      Results.push_back(Copy);
    }
  }
  return Results;
}

void replaceLoads(ArrayRef<LoadGroup> Groups, ArrayRef<Value *> Early) {
  SmallVector<WeakTrackingVH> Unused;
  for (const LoadGroup &Group : Groups)
    for (const GuardedLoad &Old : Group.Loads) {
      Old.Result->replaceAllUsesWith(Early[Unused.size()]);
      Unused.push_back(Old.Result);
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

} // namespace spancc
