#include "Lines.h"
#include "Queries.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

static bool cannotWrap(const Value *V, bool Signed) {
  if (V->getType()->isIntegerTy(64) ||
      match(V, m_DisjointOr(m_Value(), m_Value())))
    return true;
  const auto *Operation = dyn_cast<OverflowingBinaryOperator>(V);
  return Operation && (Signed ? Operation->hasNoSignedWrap()
                              : Operation->hasNoUnsignedWrap());
}

/// Whether \p V is a sum that keeps its value in 64 bits, or such a number.
static bool isExactSum(Value *V, bool Signed) {
  return isa<ZExtInst>(V) ||
         (isa<SExtInst>(V) && (Signed || V->getType()->isIntegerTy(64))) ||
         (match(V, m_AddLike(m_Value(), m_Value())) && cannotWrap(V, Signed));
}

/// Takes constants out, so that the rows of a tile can share a pointer.
const SCEV *LineFinder::ofInvariant(Value *V, bool Signed) {
  Value *Rest = nullptr;
  ConstantInt *Number = nullptr;
  if (match(V, m_BinOp(m_Value(Rest), m_ConstantInt(Number))) &&
      cannotWrap(V, Signed)) {
    if (match(V, m_AddLike(m_Value(), m_Value())))
      return Evolution.getAddExpr(ofInvariant(Rest, Signed),
                                  ofInvariant(Number, Signed));
    if (isa<MulOperator>(V))
      return Evolution.getMulExpr(ofInvariant(Rest, Signed),
                                  ofInvariant(Number, Signed));
    if (isa<ShlOperator>(V) && Number->getValue().ult(31))
      return Evolution.getMulExpr(
          ofInvariant(Rest, Signed),
          Evolution.getConstant(Wide, 1 << Number->getZExtValue()));
  }
  const SCEV *Leaf =
      isa<Constant>(V) ? Evolution.getSCEV(V) : Evolution.getUnknown(V);
  return Signed ? Evolution.getNoopOrSignExtend(Leaf, Wide)
                : Evolution.getNoopOrZeroExtend(Leaf, Wide);
}

/// `(Row + 8) * Length` as a sum, from which `Row * Length` can be taken.
static const SCEV *multiplyOut(const SCEV *Left, const SCEV *Right,
                               ScalarEvolution &Evolution) {
  if (!isa<SCEVAddExpr>(Left) || (isUniform(Left) && !isUniform(Right)))
    std::swap(Left, Right);
  SmallVector<const SCEV *> Parts;
  for (const SCEV *Part :
       isa<SCEVAddExpr>(Left) ? Left->operands() : ArrayRef(Left))
    Parts.push_back(Evolution.getMulExpr(Part, Right));
  return Evolution.getAddExpr(Parts);
}

std::optional<Line> LineFinder::ofIndex(Value *V, bool Signed, unsigned Depth) {
  constexpr unsigned MaxDepth = 10;
  if (V->getType()->getIntegerBitWidth() > 64 || Depth == MaxDepth)
    return std::nullopt;
  Value *A = nullptr, *B = nullptr;
  bool OpensProduct = Opens == Opening::Products && L.isLoopInvariant(V) &&
                      isa<MulOperator>(V) && cannotWrap(V, Signed);
  if (L.isLoopInvariant(V) &&
      (Opens == Opening::Nothing || Depth + 1 == MaxDepth ||
       !(OpensProduct || isExactSum(V, Signed))))
    return constant(ofInvariant(V, Signed));
  if (match(V, m_SExtLike(m_Value(A))) && (Signed || V->getType() == Wide))
    return ofIndex(A, /*Signed=*/true, Depth + 1);
  if (match(V, m_ZExt(m_Value(A))))
    return ofIndex(A, /*Signed=*/false, Depth + 1);
  if (match(V, m_Not(m_Value(A))) && (Signed || V->getType() == Wide)) {
    std::optional<Line> Forward = ofIndex(A, Signed, Depth + 1);
    const SCEV *Back = Evolution.getMinusOne(Wide);
    return Forward ? sum(product(*Forward, Back), constant(Back)) : Forward;
  }
  if (auto *Counter = dyn_cast<PHINode>(V)) {
    if (Counter->getParent() != L.getHeader())
      return std::nullopt;
    Value *Next = Counter->getIncomingValueForBlock(L.getLoopLatch());
    if (!match(Next, m_c_Add(m_Specific(Counter), m_Value(B))) ||
        !L.isLoopInvariant(B) || !cannotWrap(Next, Signed))
      return std::nullopt;
    A = Counter->getIncomingValueForBlock(L.getLoopPreheader());
    return Line{ofIndex(A, Signed)->First, ofIndex(B, Signed)->First};
  }
  if (!match(V, m_BinOp(m_Value(A), m_Value(B))) || !cannotWrap(V, Signed))
    return std::nullopt;
  auto Left = ofIndex(A, Signed, Depth + 1),
       Right = ofIndex(B, Signed, Depth + 1);
  if (!Left || !Right)
    return std::nullopt;
  uint64_t Shift = 0;
  if (match(V, m_AddLike(m_Value(), m_Value())))
    return sum(*Left, *Right);
  if (match(V, m_Sub(m_Value(), m_Value())))
    return sum(*Left, product(*Right, Evolution.getMinusOne(Wide)));
  if (match(V, m_Shl(m_Value(), m_ConstantInt(Shift))) && Shift < 31)
    return product(*Left, Evolution.getConstant(Wide, uint64_t(1) << Shift));
  if (OpensProduct)
    return constant(multiplyOut(Left->First, Right->First, Evolution));
  if (match(V, m_Mul(m_Value(), m_Value())) && Right->Stride->isZero())
    return product(*Left, Right->First);
  if (match(V, m_Mul(m_Value(), m_Value())) && Left->Stride->isZero())
    return product(*Right, Left->First);
  return std::nullopt;
}

std::optional<Line> LineFinder::ofAddress(Value *Address, Value *Without) {
  if (!Without && L.isLoopInvariant(Address) &&
      !(Opens != Opening::Nothing && isa<GetElementPtrInst>(Address)))
    return constant(Evolution.getUnknown(Address));
  auto *Element = dyn_cast<GetElementPtrInst>(Address);
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Offset(64, 0);
  if (!Element ||
      !Element->collectOffset(Element->getDataLayout(), 64, Indices, Offset))
    return std::nullopt;
  std::optional<Line> Found = ofAddress(
      Element->getPointerOperand(), Indices.count(Without) ? nullptr : Without);
  for (auto &[Index, Scale] : Indices) {
    std::optional<Line> Part = ofIndex(Index, /*Signed=*/true);
    if (!Found || !Part)
      return std::nullopt;
    if (Index == Without)
      Part->First = Evolution.getZero(Wide);
    Found = sum(*Found, product(*Part, Evolution.getConstant(Scale)));
  }
  return Found ? sum(*Found, constant(Evolution.getConstant(Offset))) : Found;
}

PHINode *addPointer(const Loop &L, Value *First, Value *Stride) {
  IRBuilder<> B(&L.getHeader()->front());
  PHINode *Pointer = B.CreatePHI(First->getType(), 2);
  B.SetInsertPoint(L.getLoopLatch()->getTerminator());
  Pointer->addIncoming(First, L.getLoopPreheader());
  Pointer->addIncoming(B.CreatePtrAdd(Pointer, Stride), L.getLoopLatch());
  return Pointer;
}

bool advancesEvenly(Value *Address, const Loop &L, ScalarEvolution &Evolution) {
  std::optional<Line> Found = LineFinder(L, Evolution).ofAddress(Address);
  return Found && !Found->Stride->isZero();
}

} // namespace spancc
