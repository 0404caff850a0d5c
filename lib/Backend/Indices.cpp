// The last changes to how indices are computed, inside the code generator,
// where no later pass undoes them.

#include "Optimizations.h"
#include "Queries.h"
#include "Rewriting.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

void hideShortIndices(Function &F) {
  for (Instruction &I : instructions(F))
    if (isa<GetElementPtrInst>(I))
      for (Use &Index : I.operands())
        if (auto *Widened = dyn_cast<SExtInst>(Index);
            Widened && Widened->getSrcTy()->getScalarSizeInBits() < 32)
          Index = IRBuilder<>(&I).CreateFreeze(Widened);
}

void veilWidenedIndices(Function &F) {
  for (Instruction &I : instructions(F))
    if (isa<GetElementPtrInst>(I))
      if (Use &Last = I.getOperandUse(I.getNumOperands() - 1);
          isa<SExtInst, ZExtInst>(Last))
        Last = BinaryOperator::CreateAdd(
            Last, Constant::getNullValue(Last->getType()), "", I.getIterator());
}

void unveilIndices(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (match(&I, m_Add(m_ZExtOrSExt(m_Value()), m_Zero()))) {
      I.replaceAllUsesWith(I.getOperand(0));
      I.eraseFromParent();
    }
}

void keepIndicesNarrow(Function &F) {
  // Without the cuts, CUB's segmented sort spills.
  if (isLarge(F))
    return;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (Value *Narrow = nullptr;
        match(&I, m_Trunc(m_ZExtOrSExt(m_Value(Narrow)))) &&
        Narrow->getType() == I.getType()) {
      I.replaceAllUsesWith(Narrow);
      I.eraseFromParent();
    }
}

/// Taking the constant out of `P[A + (B + 1)]` leaves a 64-bit sum of A and B,
/// which with the address is five instructions. Two steps take one each.
static Value *addInSteps(Instruction &I) {
  auto *Element = dyn_cast<GetElementPtrInst>(&I);
  Value *First = nullptr, *Second = nullptr;
  if (!Element || Element->getNumIndices() != 1 ||
      !match(Element->getOperand(1),
             m_OneUse(m_Add(m_SExt(m_Value(First)), m_SExt(m_Value(Second))))))
    return nullptr;
  IRBuilder<> B(Element);
  Value *Address = Element->getPointerOperand();
  // Instructions are selected a block at a time, so each is widened again.
  for (Value *Part : {First, Second})
    Address =
        B.CreateGEP(Element->getSourceElementType(), Address,
                    B.CreateSExt(Part, Element->getOperand(1)->getType()));
  return Address;
}

/// The bytes that a step of \p Element's only index goes, or zero.
static uint64_t stepOf(const GetElementPtrInst &Element) {
  return Element.getNumIndices() == 1 &&
                 Element.getOperand(1)->getType()->isIntegerTy(64)
             ? Element.getDataLayout().getTypeAllocSize(
                   Element.getSourceElementType())
             : 0;
}

/// In `P + A * Pitch + B`, each step takes two instructions to scale.
/// Adding the indices first takes none, as a multiplication can add, and so can
/// a sum, which has room for three terms.
static Value *addProductsFirst(Instruction &I) {
  auto *Outer = dyn_cast<GetElementPtrInst>(&I);
  auto *Inner =
      Outer ? dyn_cast<GetElementPtrInst>(Outer->getPointerOperand()) : nullptr;
  if (!Inner || !Inner->hasOneUse() || Inner->getParent() != I.getParent() ||
      stepOf(*Outer) < 2 || stepOf(*Outer) != stepOf(*Inner))
    return nullptr;
  Value *First = Inner->getOperand(1), *Second = Outer->getOperand(1);
  auto CanAdd = [&](Value *Index) {
    auto *Step = dyn_cast<BinaryOperator>(Index);
    return Step && Step->hasOneUse() && Step->getParent() == I.getParent() &&
           is_contained({Instruction::Mul, Instruction::Add, Instruction::Sub},
                        Step->getOpcode());
  };
  // An int takes one instruction to scale and add, and a constant none.
  auto IsWide = [](Value *Index) {
    return !isa<Constant, SExtInst, ZExtInst>(Index);
  };
  auto *Next =
      I.hasOneUse() ? dyn_cast<GetElementPtrInst>(I.user_back()) : nullptr;
  bool HasThird = Next && Next->getParent() == I.getParent() &&
                  stepOf(*Next) == stepOf(*Outer) &&
                  IsWide(Next->getOperand(1));
  if (!IsWide(First) || !IsWide(Second) ||
      !(CanAdd(First) || CanAdd(Second) || HasThird))
    return nullptr;
  IRBuilder<> B(&I);
  return B.CreateGEP(Outer->getSourceElementType(), Inner->getPointerOperand(),
                     B.CreateAdd(First, Second));
}

static bool readsRegister(const Value *V, StringRef Name) {
  const auto *Call = dyn_cast<IntrinsicInst>(V);
  return Call && Call->getCalledFunction()->getName().starts_with(
                     ("llvm.nvvm.read.ptx.sreg." + Name + ".").str());
}

static bool isBlockStart(Value *V) {
  return isa<MulOperator, ShlOperator>(V) &&
         any_of(cast<User>(V)->operand_values(),
                [](Value *Factor) { return readsRegister(Factor, "ctaid"); });
}

/// In `Row + blockIdx.x * Width + threadIdx.x`, the last two go first. Apart,
/// the block's number takes ptxas's uniform registers, which it reads slowly.
static Value *addThreadFirst(Instruction &I) {
  Value *Rest = nullptr, *Start = nullptr, *Thread = nullptr;
  Instruction *Sum = nullptr;
  if (!match(&I, m_c_Add(m_CombineAnd(
                             m_Instruction(Sum),
                             m_OneUse(m_Add(m_Value(Rest), m_Value(Start)))),
                         m_Value(Thread))) ||
      !readsRegister(Thread, "tid") || Sum->getParent() != I.getParent())
    return nullptr;
  if (!isBlockStart(Start))
    std::swap(Start, Rest);
  if (!isBlockStart(Start))
    return nullptr;
  IRBuilder<> B(&I);
  return B.CreateAdd(Rest, B.CreateAdd(Start, Thread));
}

/// One instruction widens, scales and adds an index, if all three are in one
/// block.
static void widenWhereUsed(Function &F) {
  for (Instruction &I : instructions(F)) {
    auto *Element = dyn_cast<GetElementPtrInst>(&I);
    if (!Element || !stepOf(*Element))
      continue;
    // LLVM scales an index itself where it counts one address from another.
    Use *Scaled = &Element->getOperandUse(1);
    if (auto *Shift = dyn_cast<Instruction>(Scaled->get());
        Shift && match(Shift, m_Shl(m_Value(), m_ConstantInt())) &&
        Shift->getParent() == I.getParent())
      Scaled = &Shift->getOperandUse(0);
    else if (stepOf(*Element) < 2)
      continue;
    auto *Index = dyn_cast<CastInst>(Scaled->get());
    if (isa_and_nonnull<SExtInst, ZExtInst>(Index) &&
        Index->getSrcTy()->isIntegerTy(32) &&
        Index->getParent() != I.getParent())
      *Scaled = IRBuilder<>(cast<Instruction>(Scaled->getUser()))
                    .Insert(Index->clone());
  }
}

/// LLVM writes `Row + (Tile * 8 + Column)` with an `or`, and so ptxas holds
/// both Row and Column through the loop. Their sum will do.
static void addInvariantsFirst(Function &F) {
  std::optional<LoopInfo> Loops;
  for (Instruction &I : instructions(F)) {
    Value *Row = nullptr, *Moving = nullptr, *Column = nullptr;
    if (!I.getType()->isIntegerTy(32) ||
        !match(&I,
               m_c_Add(m_Value(Row), m_OneUse(m_DisjointOr(m_Value(Moving),
                                                           m_Value(Column))))))
      continue;
    if (!Loops)
      Loops.emplace(DominatorTree(F));
    const Loop *L = Loops->getLoopFor(I.getParent());
    if (!L || !L->getLoopPredecessor())
      continue;
    if (L->isLoopInvariant(Moving))
      std::swap(Moving, Column);
    if (L->isLoopInvariant(Moving) ||
        !all_of(ArrayRef{Row, Column}, [&](Value *Part) {
          return isa<Instruction>(Part) && L->isLoopInvariant(Part);
        }))
      continue;
    auto *Inner = cast<Instruction>(I.getOperand(I.getOperand(0) == Row));
    I.setOperand(0, IRBuilder<>(L->getLoopPredecessor()->getTerminator())
                        .CreateAdd(Row, Column));
    I.setOperand(1, Moving);
    I.dropPoisonGeneratingFlags();
    Inner->eraseFromParent();
  }
}

void reorderSums(Function &F) {
  addInvariantsFirst(F);
  if (!isLarge(F))
    widenWhereUsed(F);
  rewriteAll(F, [](Instruction &I) -> Value * {
    for (auto *Rewrite : {addThreadFirst, addInSteps, addProductsFirst})
      if (Value *Better = Rewrite(I))
        return Better;
    return nullptr;
  });
}

} // namespace spancc
