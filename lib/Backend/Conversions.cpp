// A conversion to or from 64 bits runs at a quarter of the speed of an
// addition, at best.

#include "Optimizations.h"
#include "Rewriting.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Converts only the low half of a number that fits in it.
static void narrow(CastInst &Conversion) {
  Value *Number = Conversion.getOperand(0);
  const DataLayout &Layout = Conversion.getDataLayout();
  if (isa<SIToFPInst>(Conversion)
          ? ComputeMaxSignificantBits(Number, Layout) > 32
          : computeKnownBits(Number, Layout).countMaxActiveBits() > 32)
    return;
  IRBuilder<> B(&Conversion);
  Conversion.dropPoisonGeneratingFlags();
  Conversion.setOperand(0, B.CreateTrunc(Number, B.getInt32Ty()));
}

/// Lets a double count along with a loop's counter. It holds each value
/// exactly.
static void countAlong(CastInst &Conversion,
                       FunctionAnalysisManager &Analyses) {
  Function &F = *Conversion.getFunction();
  auto *Counter = dyn_cast<PHINode>(Conversion.getOperand(0));
  Loop *L =
      Analyses.getResult<LoopAnalysis>(F).getLoopFor(Conversion.getParent());
  if (!Counter || !L || Counter->getParent() != L->getHeader() ||
      !L->isInnermost() || !L->isLoopSimplifyForm() ||
      !Analyses.getResult<DominatorTreeAnalysis>(F).dominates(
          Conversion.getParent(), L->getLoopLatch()))
    return;
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  const auto *Line = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Counter));
  bool IsSigned = isa<SIToFPInst>(Conversion);
  if (!Line || Line->getLoop() != L ||
      !(IsSigned ? Line->hasNoSignedWrap() : Line->hasNoUnsignedWrap()))
    return;
  const auto *Step = dyn_cast<SCEVConstant>(Line->getStepRecurrence(Evolution));
  if (!Step)
    return;
  IRBuilder<> B(&L->getHeader()->front());
  PHINode *Along = B.CreatePHI(B.getDoubleTy(), 2);
  auto Convert = [&](Value *Number) {
    return B.CreateCast(Conversion.getOpcode(), Number, B.getDoubleTy());
  };
  BasicBlock *Preheader = L->getLoopPreheader(), *Latch = L->getLoopLatch();
  B.SetInsertPoint(Preheader->getTerminator());
  Along->addIncoming(Convert(Counter->getIncomingValueForBlock(Preheader)),
                     Preheader);
  B.SetInsertPoint(Latch->getTerminator());
  Along->addIncoming(B.CreateFAdd(Along, Convert(Step->getValue())), Latch);
  Conversion.replaceAllUsesWith(Along);
  Conversion.eraseFromParent();
}

/// LLVM converts an int's square as unsigned, which gains nothing. Where the
/// square overflows, programs expect the negative number that nvcc gives.
static void keepSigned(Instruction &I) {
  auto *Number = isa<UIToFPInst>(I) && I.hasNonNeg()
                     ? dyn_cast<OverflowingBinaryOperator>(I.getOperand(0))
                     : nullptr;
  if (!Number || !Number->hasNoSignedWrap() ||
      !Number->getType()->isIntegerTy(32))
    return;
  I.replaceAllUsesWith(IRBuilder<>(&I).CreateSIToFP(Number, I.getType()));
  I.eraseFromParent();
}

/// `X > 0.1` compares a float with a double. No float lies between that and the
/// next one down, so it will do as the bound.
static Value *compareFloats(Instruction &I) {
  CmpPredicate Order;
  Value *Number = nullptr;
  const APFloat *Wide = nullptr;
  if (!match(&I, m_FCmp(Order, m_FPExt(m_Value(Number)), m_APFloat(Wide))) ||
      !Number->getType()->isFloatTy())
    return nullptr;
  CmpInst::Predicate Ordered = CmpInst::getOrderedPredicate(Order);
  bool IsAbove = Ordered == CmpInst::FCMP_OGT || Ordered == CmpInst::FCMP_OGE;
  bool IsBelow = Ordered == CmpInst::FCMP_OLT || Ordered == CmpInst::FCMP_OLE;
  APFloat Bound = *Wide;
  bool IsRounded = false;
  Bound.convert(APFloat::IEEEsingle(),
                IsAbove ? APFloat::rmTowardNegative : APFloat::rmTowardPositive,
                &IsRounded);
  // A subnormal bound may be flushed.
  if (IsAbove == IsBelow || !IsRounded || !Bound.isNormal())
    return nullptr;
  return IRBuilder<>(&I).CreateFCmp(CmpInst::getStrictPredicate(Order), Number,
                                    ConstantFP::get(Number->getType(), Bound));
}

PreservedAnalyses ConversionsPass::run(Function &F,
                                       FunctionAnalysisManager &Analyses) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    keepSigned(I);
  bool Compares = rewriteAll(F, compareFloats);
  SmallVector<CastInst *> Conversions;
  for (Instruction &I : instructions(F))
    if (isa<SIToFPInst, UIToFPInst>(I))
      Conversions.push_back(cast<CastInst>(&I));
  for (CastInst *Conversion : Conversions)
    if (Conversion->getSrcTy()->isIntegerTy(64))
      narrow(*Conversion);
    else if (Conversion->getSrcTy()->isIntegerTy(32) &&
             Conversion->getDestTy()->isDoubleTy())
      countAlong(*Conversion, Analyses);
  return Conversions.empty() && !Compares
             ? PreservedAnalyses::all()
             : PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
