#include "SlowPaths.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace spancc {

using namespace llvm;

bool hasSlowPath(const Instruction &I) {
  auto IsExact = [&](StringRef Flag) {
    return I.getType()->isDoubleTy() ||
           (I.getType()->isFloatTy() && !I.getModule()->getModuleFlag(Flag));
  };
  if (I.getOpcode() == Instruction::FDiv)
    return IsExact(RoughDivision);
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return false;
  if (Call->getIntrinsicID() == Intrinsic::sqrt)
    return IsExact(RoughRoot);
  StringRef Name = Call->getCalledFunction()->getName();
  return Name.consume_front("llvm.nvvm.") &&
         (Name.starts_with("sqrt.r") || Name.starts_with("div.r") ||
          Name.starts_with("rcp.r"));
}

unsigned countSlowPaths(const Loop &L) { return countIn(L, hasSlowPath); }

bool isWideDivision(const Instruction &I) {
  return I.isIntDivRem() && I.getType()->isIntegerTy(64) &&
         !isa<Constant>(I.getOperand(1));
}

unsigned countIn(const Loop &L,
                 function_ref<bool(const Instruction &)> Matches) {
  unsigned Count = 0;
  for (const BasicBlock *Block : L.blocks())
    Count += count_if(*Block, Matches);
  return Count;
}

static bool isSum(const User *U) {
  return is_contained({Instruction::FAdd, Instruction::FSub},
                      cast<Instruction>(U)->getOpcode());
}

void followSums(BasicBlock &Head, BasicBlock &Tail) {
  for (Instruction &Product : make_early_inc_range(Head)) {
    if (Product.getOpcode() != Instruction::FMul ||
        !all_of(Product.users(), isSum))
      continue;
    for (Use &U : make_early_inc_range(Product.uses()))
      if (auto *Sum = cast<Instruction>(U.getUser()); Sum->getParent() == &Tail)
        U = IRBuilder<>(Sum).Insert(Product.clone());
    if (Product.use_empty())
      Product.eraseFromParent();
  }
}

void branchAround(ArrayRef<Instruction *> Group, Value *Test, bool When,
                  ArrayRef<Value *> Otherwise, LoopInfo *Loops) {
  Instruction *First = Group.front();
  BasicBlock *Head = First->getParent();
  Test = IRBuilder<>(First).CreateFreeze(Test);
  BasicBlock *Arm = nullptr;
  SplitBlockAndInsertIfThenElse(Test, First, When ? &Arm : nullptr,
                                When ? nullptr : &Arm, false, false, nullptr,
                                /*DTU=*/nullptr, Loops);
  BasicBlock *Tail = First->getParent();
  for (auto [I, Other] : zip(Group, Otherwise)) {
    PHINode *Joined = IRBuilder<>(I).CreatePHI(I->getType(), 2);
    I->replaceAllUsesWith(Joined);
    I->moveBefore(Arm->getTerminator()->getIterator());
    Joined->addIncoming(Other, Head);
    Joined->addIncoming(I, Arm);
  }
  followSums(*Head, *Tail);
}

} // namespace spancc
