// Unrolled, a padded index such as `I + I / 32` is computed anew for
// `I = Lane + 32`, `Lane + 64` and so on. Taken out of the quotient, the
// constant becomes an offset from one address. An index that is taken apart and
// put together again needs no division at all.

#include "Optimizations.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// `(Start + Offset) / Divisor`, or the remainder, where Offset is Whole times
/// the divisor and the sum does not overflow.
struct Division {
  BinaryOperator *Result;
  Value *Start;
  APInt Whole;
};

} // namespace

static std::optional<Division> matchDivision(Instruction &I) {
  auto *Result = dyn_cast<BinaryOperator>(&I);
  const APInt *Divisor = nullptr, *Offset = nullptr;
  if (!Result ||
      !is_contained({Instruction::AShr, Instruction::LShr, Instruction::UDiv,
                     Instruction::URem},
                    I.getOpcode()) ||
      !match(I.getOperand(1), m_APInt(Divisor)) || Divisor->isZero() ||
      (I.isShift() && Divisor->uge(Divisor->getBitWidth())))
    return std::nullopt;
  bool IsSigned = I.getOpcode() == Instruction::AShr;
  Value *Sum = I.getOperand(0), *Start = nullptr;
  if (IsSigned ? match(Sum, m_NSWAddLike(m_Value(Start), m_APInt(Offset)))
               : match(Sum, m_NUWAddLike(m_Value(Start), m_APInt(Offset)))) {
    if (!I.isShift() && Offset->urem(*Divisor).isZero())
      return Division{Result, Start, Offset->udiv(*Divisor)};
    if (I.isShift() && Divisor->ule(Offset->countr_zero()))
      return Division{Result, Start,
                      IsSigned ? Offset->ashr(*Divisor)
                               : Offset->lshr(*Divisor)};
  }
  return Division{Result, Sum, APInt::getZero(Divisor->getBitWidth())};
}

/// Later passes merge the divisions, which are now equal.
static void takeOffsetOut(const Division &D) {
  IRBuilder<> B(D.Result);
  Instruction::BinaryOps Kind = D.Result->getOpcode();
  Value *Same = B.CreateBinOp(Kind, D.Start, D.Result->getOperand(1));
  if (Kind != Instruction::URem)
    Same = B.CreateAdd(Same, ConstantInt::get(Same->getType(), D.Whole), "",
                       /*HasNUW=*/Kind != Instruction::AShr, /*HasNSW=*/true);
  D.Result->replaceAllUsesWith(Same);
}

template <typename Pattern> static auto maybeFrozen(const Pattern &Inner) {
  return m_CombineOr(m_Freeze(Inner), Inner);
}

/// The `I` of `I / Size * Size + I % Size`, as in a tensor's index that is put
/// together again. LLVM misses it from the second dimension on.
static Value *matchRejoined(Value *Rows, Value *Column) {
  Value *Whole = nullptr, *Size = nullptr;
  auto Matches = [&](unsigned Quotient, unsigned Remainder) {
    auto Same = [](Value *&V) { return maybeFrozen(m_Deferred(V)); };
    return match(Column, m_BinOp(Remainder, maybeFrozen(m_Value(Whole)),
                                 maybeFrozen(m_Value(Size)))) &&
           match(Rows, m_c_Mul(maybeFrozen(
                                   m_BinOp(Quotient, Same(Whole), Same(Size))),
                               Same(Size)));
  };
  return Matches(Instruction::SDiv, Instruction::SRem) ||
                 Matches(Instruction::UDiv, Instruction::URem)
             ? Whole
             : nullptr;
}

/// LLVM makes a step of an address from each term of a 64-bit index.
static Value *rejoinAddress(GetElementPtrInst &Element) {
  auto *Row = dyn_cast<GetElementPtrInst>(Element.getPointerOperand());
  if (!Row || Row->getNumIndices() != 1 || Element.getNumIndices() != 1 ||
      Row->getSourceElementType() != Element.getSourceElementType() ||
      !Element.getOperand(1)->getType()->isIntegerTy(64))
    return nullptr;
  Value *Whole = matchRejoined(Row->getOperand(1), Element.getOperand(1));
  return Whole
             ? IRBuilder<>(&Element).CreateGEP(Row->getSourceElementType(),
                                               Row->getPointerOperand(), Whole)
             : nullptr;
}

/// A shorter form of the sum \p I, which may start with a third term. Or null.
static Value *rejoin(Instruction &I) {
  if (auto *Element = dyn_cast<GetElementPtrInst>(&I))
    return rejoinAddress(*Element);
  if (I.getOpcode() != Instruction::Add)
    return nullptr;
  for (unsigned Side : {0, 1}) {
    Value *Rest = I.getOperand(Side), *Column = I.getOperand(1 - Side);
    if (Value *Whole = matchRejoined(Rest, Column))
      return Whole;
    if (!match(Rest, m_Add(m_Value(), m_Value())))
      continue;
    auto *Sum = cast<BinaryOperator>(Rest);
    for (unsigned Term : {0, 1})
      if (Value *Whole = matchRejoined(Sum->getOperand(Term), Column))
        return IRBuilder<>(&I).CreateAdd(
            Sum->getOperand(1 - Term), Whole, "", /*HasNUW=*/false,
            I.hasNoSignedWrap() && Sum->hasNoSignedWrap() &&
                match(Column, m_SRem(m_Value(), m_Value())));
  }
  return nullptr;
}

PreservedAnalyses QuotientsPass::run(Function &F, FunctionAnalysisManager &) {
  bool Changed = false;
  for (Instruction &I : instructions(F))
    if (Value *Whole = rejoin(I)) {
      I.replaceAllUsesWith(Whole);
      Changed = true;
    }
  MapVector<std::tuple<unsigned, Value *, Value *>, SmallVector<Instruction *>>
      Groups;
  for (Instruction &I : instructions(F))
    if (std::optional<Division> D = matchDivision(I))
      Groups[{I.getOpcode(), D->Start, I.getOperand(1)}].push_back(&I);
  for (ArrayRef<Instruction *> Group : make_second_range(Groups))
    for (Instruction *Member : Group)
      // An earlier change may have replaced its start.
      if (Division D = *matchDivision(*Member);
          Group.size() > 1 && !D.Whole.isZero()) {
        takeOffsetOut(D);
        Member->eraseFromParent();
        Changed = true;
      }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace spancc
