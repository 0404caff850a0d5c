#include "Slopes.h"
#include "Queries.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

static bool isFlat(const std::optional<Slope> &S) { return S && !S->Scale; }

static std::optional<Slope> times(std::optional<Slope> S, double Factor) {
  if (S)
    S->Scale *= Factor;
  return S;
}

static std::optional<Slope> plus(std::optional<Slope> A,
                                 std::optional<Slope> B) {
  if (isFlat(A) || isFlat(B))
    return isFlat(A) ? B : A;
  if (!A || !B || A->Factors != B->Factors)
    return std::nullopt;
  A->Scale += B->Scale;
  return A;
}

std::optional<Slope> Slopes::compute(Instruction &I) const {
  auto Operand = [&](unsigned Index) { return of(I.getOperand(Index)); };
  if (auto *Address = dyn_cast<GetElementPtrInst>(&I)) {
    std::optional<Slope> Total = Operand(0);
    for (auto Part = gep_type_begin(Address); Part != gep_type_end(Address);
         ++Part)
      if (Part.isSequential())
        Total = plus(
            Total,
            times(of(Part.getOperand()),
                  double(Part.getSequentialElementStride(I.getDataLayout()))));
    return Total;
  }
  if (!I.getType()->isIntOrPtrTy())
    return std::nullopt;
  if (isa<CastInst, FreezeInst>(I))
    return Operand(0);
  if (match(&I, m_AddLike(m_Value(), m_Value())))
    return plus(Operand(0), Operand(1));
  if (I.getOpcode() == Instruction::Sub)
    return plus(Operand(0), times(Operand(1), -1));
  if (const APInt *Number = nullptr;
      isa<BinaryOperator>(I) && match(I.getOperand(1), m_APInt(Number))) {
    double Given = Number->signedRoundToDouble();
    if (I.getOpcode() == Instruction::Mul)
      return times(Operand(0), Given);
    if (I.getOpcode() == Instruction::Shl)
      return times(Operand(0), std::exp2(Given));
    // Groups smaller than a warp may have rows that lie far apart.
    constexpr double Warp = 32;
    if (double Divisor = I.isShift() ? std::exp2(Given) : Given;
        Divisor >= Warp &&
        (I.isShift() ||
         is_contained({Instruction::UDiv, Instruction::SDiv}, I.getOpcode())))
      return times(Operand(0), 1 / Divisor);
    // A mask that rounds down, or that cuts a number to 32 bits or so.
    if (I.getOpcode() == Instruction::And && Number->isShiftedMask())
      return Number->getActiveBits() >= 27 ? Operand(0) : Slope();
  }
  if (I.getOpcode() == Instruction::Mul)
    for (unsigned Side : {0, 1})
      if (std::optional<Slope> Part = Operand(Side);
          Part && isFlat(Operand(1 - Side)) &&
          isUniform(I.getOperand(1 - Side))) {
        Part->Factors.push_back(I.getOperand(1 - Side));
        return Part;
      }
  // An edge that is clamped or wrapped leaves most blocks their own index.
  if (isa<PHINode, SelectInst, MinMaxIntrinsic>(I)) {
    std::optional<Slope> Common = Slope();
    for (Value *Choice : drop_begin(I.operand_values(), isa<SelectInst>(I)))
      if (std::optional<Slope> Next = of(Choice); !isFlat(Next))
        Common = isFlat(Common) || Common == Next ? Next : std::nullopt;
    return Common;
  }
  return std::nullopt;
}

Slopes::Slopes(Function &F, Intrinsic::ID BlockIndex) {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (auto *Call = dyn_cast<IntrinsicInst>(&I);
          Call && Call->getIntrinsicID() == BlockIndex) {
        Known[&I] = Slope{1};
      } else if (any_of(I.operand_values(),
                        [&](Value *Part) { return Known.contains(Part); })) {
        std::optional<Slope> Found = compute(I);
        Known[&I] = Found;
      }
}

} // namespace spancc
