#include "Polynomials.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// A longer sum, or one that lies deeper, counts as one factor.
constexpr unsigned MaxTerms = 24, MaxDepth = 16, MaxDegree = 6;

static void addTerm(Polynomial &Sum, const Monomial &Term, uint64_t Factor) {
  if (!(Sum[Term] += Factor))
    Sum.erase(Term);
}

void addMultiple(Polynomial &Sum, const Polynomial &More, uint64_t Factor) {
  for (const auto &[Term, Coefficient] : More)
    addTerm(Sum, Term, Coefficient * Factor);
}

static std::optional<Polynomial> multiply(const Polynomial &Left,
                                          const Polynomial &Right) {
  if (Left.size() * Right.size() > MaxTerms)
    return std::nullopt;
  Polynomial Product;
  for (const auto &[First, Factor] : Left)
    for (const auto &[Second, Coefficient] : Right) {
      Monomial Term;
      std::ranges::merge(First, Second, std::back_inserter(Term));
      if (Term.size() > MaxDegree)
        return std::nullopt;
      addTerm(Product, Term, Coefficient * Factor);
    }
  return Product;
}

bool widensExactly(Value *V, Widening How) {
  if (auto *Either = dyn_cast<PossiblyDisjointInst>(V))
    return Either->isDisjoint();
  auto *Step = dyn_cast<OverflowingBinaryOperator>(V);
  return Step && isa<BinaryOperator>(V) &&
         (How == Widening::None ||
          (How == Widening::Signed ? Step->hasNoSignedWrap()
                                   : Step->hasNoUnsignedWrap()));
}

/// `X - X / D * D` does not overflow, though it has lost the flags that say so.
std::optional<Polynomial> Expander::expandRemainder(Widened Index,
                                                    unsigned Depth) {
  auto [V, How] = Index;
  Value *Whole = nullptr, *Divisor = nullptr;
  BinaryOperator *Quotient = nullptr;
  if (!match(V, m_Sub(m_Value(Whole),
                      m_Mul(m_BinOp(Quotient), m_Value(Divisor)))) ||
      !match(Quotient, m_BinOp(How == Widening::Signed ? Instruction::SDiv
                                                       : Instruction::UDiv,
                               m_Specific(Whole), m_Specific(Divisor))))
    return std::nullopt;
  Polynomial Rest = expand({Whole, How}, Depth + 1);
  Polynomial Rows = expand({Quotient, How}, Depth + 1);
  auto Product = multiply(Rows, expand({Divisor, How}, Depth + 1));
  if (!Product)
    return std::nullopt;
  addMultiple(Rest, *Product, -1);
  return Rest;
}

std::optional<Polynomial> Expander::takeApart(Widened Index, unsigned Depth) {
  auto [V, How] = Index;
  auto Part = [&](Value *Operand) { return expand({Operand, How}, Depth + 1); };
  Value *Left = nullptr, *Right = nullptr;
  const APInt *Number = nullptr;
  Polynomial Sum;
  if (match(V, m_APInt(Number))) {
    addTerm(Sum, {},
            How == Widening::Unsigned ? Number->getZExtValue()
                                      : Number->getSExtValue());
    return Sum;
  }
  if (Depth == MaxDepth)
    return std::nullopt;
  if (How != Widening::Unsigned && match(V, m_SExtLike(m_Value(Left))))
    return expand({Left, Widening::Signed}, Depth + 1);
  if (match(V, m_ZExt(m_Value(Left))))
    return expand({Left, Widening::Unsigned}, Depth + 1);
  // A parameter is a number, whatever its attributes leave open.
  if (match(V, m_Freeze(m_Value(Left))) && isa<Argument>(Left))
    return Part(Left);
  if (std::optional<Polynomial> Rest = expandRemainder(Index, Depth))
    return Rest;
  if (!widensExactly(V, How))
    return std::nullopt;
  if (match(V, m_Mul(m_Value(Left), m_Value(Right)))) {
    Sum = Part(Left);
    return multiply(Sum, Part(Right));
  }
  if (match(V, m_Shl(m_Value(Left), m_APInt(Number)))) {
    if (Number->uge(Number->getBitWidth()))
      return std::nullopt;
    addMultiple(Sum, Part(Left), uint64_t(1) << Number->getZExtValue());
    return Sum;
  }
  auto *Step = cast<BinaryOperator>(V);
  Sum = Part(Step->getOperand(0));
  addMultiple(Sum, Part(Step->getOperand(1)),
              Step->getOpcode() == Instruction::Sub ? -1 : 1);
  return Sum.size() <= MaxTerms ? std::optional(Sum) : std::nullopt;
}

Polynomial Expander::expand(Widened Index, unsigned Depth) {
  if (Index.first->getType()->isIntegerTy(64))
    Index.second = Widening::None;
  if (auto Found = Known.find(Index); Found != Known.end())
    return Found->second;
  std::optional<Polynomial> Sum = takeApart(Index, Depth);
  if (!Sum) {
    addTerm(Sum.emplace(), {unsigned(Factors.size())}, 1);
    Factors.push_back(Index);
  }
  return Known[Index] = *Sum;
}

std::pair<Value *, Polynomial> Expander::expand(Value *Address) {
  Polynomial Bytes;
  while (auto *Element = dyn_cast<GEPOperator>(Address)) {
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Offset(64, 0);
    if (!Element->collectOffset(Layout, 64, Indices, Offset) ||
        any_of(Indices, [](const auto &Index) {
          return Index.first->getType()->getScalarSizeInBits() > 64;
        }))
      break;
    addTerm(Bytes, {}, Offset.getZExtValue());
    for (const auto &[Index, Step] : Indices)
      addMultiple(Bytes, expand({Index, Widening::Signed}, 0),
                  Step.getZExtValue());
    Address = Element->getPointerOperand();
  }
  return {Address, Bytes};
}

Value *Expander::emit(IRBuilderBase &B, const Monomial &Term) const {
  Value *Product = nullptr;
  for (unsigned Number : Term) {
    auto [V, How] = Factors[Number];
    Value *Wide = B.CreateIntCast(V, B.getInt64Ty(), How == Widening::Signed);
    Product = Product ? B.CreateMul(Product, Wide) : Wide;
  }
  return Product;
}

} // namespace spancc
