#include "Claims.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

static bool dividesByVariable(const SCEV *Part) {
  return isa<SCEVUDivExpr>(Part) && !isa<SCEVConstant>(Part->operands()[1]);
}

std::optional<Claim> makeClaim(CmpInst::Predicate Order, Value *Place,
                               Value *Bound, const Loop &L,
                               ScalarEvolution &Evolution) {
  Type *Number = Place->getType();
  if (!Number->isIntegerTy() || !ICmpInst::isRelational(Order))
    return std::nullopt;
  const SCEV *None = Evolution.getZero(Number);
  Claim Made{Order, Evolution.getSCEV(Place), None, None,
             Evolution.getSCEV(Bound)};
  if (const auto *Walk = dyn_cast<SCEVAddRecExpr>(Made.First);
      Walk && Walk->isAffine() && L.contains(Walk->getLoop())) {
    const SCEV *Steps =
        Evolution.getSymbolicMaxBackedgeTakenCount(Walk->getLoop());
    if (isa<SCEVCouldNotCompute>(Steps) ||
        SCEVExprContains(Steps, dividesByVariable) ||
        Steps->getType()->getIntegerBitWidth() > Number->getIntegerBitWidth())
      return std::nullopt;
    Made.First = Walk->getStart();
    Made.Step = Walk->getOperand(1);
    Made.Steps = Evolution.getNoopOrZeroExtend(Steps, Number);
  }
  SCEVExpander Expander(Evolution, "");
  for (const SCEV *Part : {Made.First, Made.Step, Made.Steps, Made.Bound})
    if (!Evolution.isLoopInvariant(Part, &L) ||
        !Expander.isSafeToExpandAt(Part, L.getLoopPreheader()->getTerminator()))
      return std::nullopt;
  return Made;
}

/// The places must not wrap around, and so lie between the first and the last.
/// A step that is no constant counts as unsigned.
static Value *testClaim(const Claim &Next, IRBuilderBase &B,
                        SCEVExpander &Expander) {
  auto Expand = [&](const SCEV *Part) {
    return Expander.expandCodeFor(Part, nullptr, B.GetInsertPoint());
  };
  Value *First = Expand(Next.First), *Bound = Expand(Next.Bound);
  if (Next.Step->isZero())
    return B.CreateICmp(Next.Order, First, Bound);
  Value *Step = Expand(Next.Step), *Steps = Expand(Next.Steps);
  bool GoesDown = match(Step, m_Negative());
  Value *Product = B.CreateBinaryIntrinsic(Intrinsic::umul_with_overflow, Steps,
                                           GoesDown ? B.CreateNeg(Step) : Step);
  Value *Span = B.CreateExtractValue(Product, 0);
  Value *Low = GoesDown ? B.CreateSub(First, Span) : First;
  Value *High = GoesDown ? First : B.CreateAdd(First, Span);
  auto Rising =
      CmpInst::isSigned(Next.Order) ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE;
  return B.CreateAnd(
      {B.CreateNot(B.CreateExtractValue(Product, 1)),
       B.CreateICmp(Rising, Low, High),
       B.CreateICmp(Next.Order, Next.isUpper() ? High : Low, Bound)});
}

Value *testClaims(ArrayRef<Claim> All, IRBuilderBase &B,
                  ScalarEvolution &Evolution) {
  SCEVExpander Expander(Evolution, "");
  Value *Hold = B.getTrue();
  // The loop may never come to a comparison whose sides overflow.
  for (const Claim &Next : All)
    Hold = B.CreateAnd(Hold, B.CreateFreeze(testClaim(Next, B, Expander)));
  return Hold;
}

} // namespace spancc
