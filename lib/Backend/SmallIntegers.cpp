// Bytes and shorts have 16-bit registers in PTX. After a branch, a choice or a
// bitwise operation, ptxas no longer knows their upper bits: it widens the
// value into a second register, and holds both if the value is also stored. A
// load widens at no cost, and a store narrows at none.

#include "Optimizations.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

namespace spancc {

using namespace llvm;

/// Small values that are made of each other.
using Web = SmallSetVector<Instruction *, 8>;

/// Whether \p I is arithmetic that a word does too, but with other upper bits.
static bool carries(const Instruction *I) {
  return is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul},
                      I->getOpcode()) ||
         (I->getOpcode() == Instruction::Shl &&
          isa<ConstantInt>(I->getOperand(1)));
}

/// Whether \p V is small, and can be computed from widened operands.
static bool isStrand(const Value *V) {
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !(I->getType()->isIntegerTy(8) || I->getType()->isIntegerTy(16)))
    return false;
  const auto *Load = dyn_cast<LoadInst>(I);
  return Load ? Load->isSimple()
              : isa<PHINode, SelectInst>(I) || I->isBitwiseLogicOp() ||
                    carries(I);
}

static Web findWeb(Instruction &First) {
  Web Strands;
  Strands.insert(&First);
  for (unsigned Done = 0; Done < Strands.size(); ++Done) {
    auto Add = [&](Value *V) {
      if (isStrand(V))
        Strands.insert(cast<Instruction>(V));
    };
    for_each(Strands[Done]->operand_values(), Add);
    for_each(Strands[Done]->users(), Add);
  }
  return Strands;
}

/// How the users of \p Strands widen them, if they agree, the others only store
/// or compare them, and all start from loads and constants. After arithmetic,
/// they may only be stored.
static std::optional<Instruction::CastOps> findWidening(const Web &Strands) {
  std::optional<Instruction::CastOps> Kind;
  bool Carries = any_of(Strands, carries);
  if (Carries)
    Kind = Instruction::ZExt;
  for (Instruction *I : Strands) {
    if (any_of(I->operand_values(), [&](Value *V) {
          return V->getType() == I->getType() && !isStrand(V) &&
                 !isa<ConstantInt, UndefValue>(V);
        }))
      return std::nullopt;
    for (User *U : I->users()) {
      if (isStrand(U) || isa<StoreInst>(U) || (isa<ICmpInst>(U) && !Carries))
        continue;
      if (Carries || !isa<ZExtInst, SExtInst>(U) ||
          U->getType()->getIntegerBitWidth() < 32)
        return std::nullopt;
      Instruction::CastOps Own = cast<CastInst>(U)->getOpcode();
      if (std::exchange(Kind, Own).value_or(Own) != Own)
        return std::nullopt;
    }
  }
  return Kind;
}

/// Lets \p U, which takes a small value, take \p Word instead.
static void useWord(Use &U, Value *Word, Type *Small,
                    Instruction::CastOps Kind) {
  auto *User = cast<Instruction>(U.getUser());
  IRBuilder<> B(User);
  if (isa<CastInst>(User)) {
    User->replaceAllUsesWith(B.CreateCast(Kind, Word, User->getType()));
    User->eraseFromParent();
    return;
  }
  auto *Test = dyn_cast<ICmpInst>(User);
  if (Test && isa<ConstantInt>(Test->getOperand(1)) &&
      (Kind == Instruction::SExt || !Test->isSigned())) {
    Test->dropPoisonGeneratingFlags();
    Test->setOperand(1,
                     B.CreateCast(Kind, Test->getOperand(1), B.getInt32Ty()));
    U = Word;
    return;
  }
  U = B.CreateTrunc(Word, Small);
}

static void widen(const Web &Strands, Instruction::CastOps Kind) {
  Type *Small = Strands.front()->getType();
  IRBuilder<> B(Small->getContext());
  for (Instruction *I : Strands) {
    auto Uses = to_vector(make_pointer_range(I->uses()));
    Value *Word = I;
    if (isa<LoadInst>(I)) {
      B.SetInsertPoint(I->getNextNode());
      Word = B.CreateCast(Kind, I, B.getInt32Ty());
    } else {
      I->mutateType(B.getInt32Ty());
      I->dropPoisonGeneratingFlags();
      for (Use &Operand : I->operands())
        if (isa<Constant>(Operand) && Operand->getType() == Small)
          Operand = B.CreateCast(Kind, Operand, B.getInt32Ty());
    }
    for (Use *U : Uses)
      if (Strands.contains(cast<Instruction>(U->getUser())))
        U->set(Word);
      else
        useWord(*U, Word, Small, Kind);
  }
}

void widenSmallIntegers(Function &F) {
  SmallPtrSet<Instruction *, 16> Seen;
  SmallVector<std::pair<Web, Instruction::CastOps>, 0> Found;
  for (Instruction &I : instructions(F)) {
    if (!isStrand(&I) || isa<LoadInst>(I) || Seen.contains(&I))
      continue;
    Web Strands = findWeb(I);
    Seen.insert_range(Strands);
    if (auto Kind = findWidening(Strands))
      Found.emplace_back(std::move(Strands), *Kind);
  }
  for (const auto &[Strands, Kind] : Found)
    widen(Strands, Kind);
}

} // namespace spancc
