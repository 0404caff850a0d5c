// The GPU has no integer division: each one first works out its divisor's
// reciprocal. Where a loop does not change the divisor, once is enough.
//
// Most 64-bit indices fit in 32 bits, and that reciprocal is cheap enough to
// take before the loop. The 64-bit one is taken when first needed, so a loop
// that runs once loses next to nothing.

#include "Optimizations.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

namespace spancc {

using namespace llvm;

namespace {

/// For N bits, a reciprocal is (2^N - 1) / Divisor.
struct Reciprocals {
  Value *Narrow;
  AllocaInst *Wide; ///< Of the magnitude. Zero until it is needed.
};

} // namespace

static bool isSigned(const Instruction &I) {
  return I.getOpcode() == Instruction::SDiv ||
         I.getOpcode() == Instruction::SRem;
}

static bool isRemainder(const Instruction &I) {
  return I.getOpcode() == Instruction::SRem ||
         I.getOpcode() == Instruction::URem;
}

/// The high half of the product is the quotient, or one less.
static Value *divide(IRBuilder<> &B, Value *Dividend, Value *Divisor,
                     Value *Reciprocal, bool Remainder) {
  Type *Word = Dividend->getType();
  unsigned Bits = Word->getIntegerBitWidth();
  Type *Double = B.getIntNTy(2 * Bits);
  Value *Product = B.CreateMul(B.CreateZExt(Dividend, Double),
                               B.CreateZExt(Reciprocal, Double));
  Value *Quotient = B.CreateTrunc(B.CreateLShr(Product, Bits), Word);
  Value *Rest = B.CreateSub(Dividend, B.CreateMul(Quotient, Divisor));
  Value *Short = B.CreateICmpUGE(Rest, Divisor);
  if (Remainder)
    return B.CreateSelect(Short, B.CreateSub(Rest, Divisor), Rest);
  return B.CreateAdd(Quotient, B.CreateZExt(Short, Word));
}

static Value *reciprocalOf(IRBuilder<> &B, Value *Divisor) {
  return B.CreateUDiv(Constant::getAllOnesValue(Divisor->getType()), Divisor);
}

static Reciprocals prepare(Value *Divisor, BasicBlock &Preheader) {
  IRBuilder<> B(&Preheader.getParent()->getEntryBlock().front());
  AllocaInst *Wide = B.CreateAlloca(B.getInt64Ty());
  B.SetInsertPoint(Preheader.getTerminator());
  B.CreateStore(B.getInt64(0), Wide);
  // The loop may never reach its division, so this one must be harmless.
  Value *Low = B.CreateFreeze(B.CreateTrunc(Divisor, B.getInt32Ty()));
  Low = B.CreateBinaryIntrinsic(Intrinsic::umax, Low, B.getInt32(1));
  return {reciprocalOf(B, Low), Wide};
}

static Value *divideWide(Instruction &Division, Value *Dividend,
                         AllocaInst *Reciprocal, Instruction *Before) {
  IRBuilder<> B(Before);
  auto Magnitude = [&](Value *V) {
    return isSigned(Division)
               ? B.CreateBinaryIntrinsic(Intrinsic::abs, V, B.getFalse())
               : V;
  };
  Value *Divisor = Magnitude(Division.getOperand(1));
  Value *Missing = B.CreateIsNull(B.CreateLoad(B.getInt64Ty(), Reciprocal));
  B.SetInsertPoint(SplitBlockAndInsertIfThen(Missing, Before, false));
  B.CreateStore(reciprocalOf(B, Divisor), Reciprocal);

  B.SetInsertPoint(Before);
  Value *Result =
      divide(B, Magnitude(Dividend), Divisor,
             B.CreateLoad(B.getInt64Ty(), Reciprocal), isRemainder(Division));
  if (!isSigned(Division))
    return Result;
  Value *Sign = isRemainder(Division)
                    ? Dividend
                    : B.CreateXor(Dividend, Division.getOperand(1));
  return B.CreateSelect(B.CreateIsNeg(Sign), B.CreateNeg(Result), Result);
}

static void replace(Instruction &Division, const Reciprocals &Known) {
  IRBuilder<> B(&Division);
  Value *Dividend = B.CreateFreeze(Division.getOperand(0));
  Value *Divisor = Division.getOperand(1);
  Value *Small = B.CreateIsNull(B.CreateTrunc(
      B.CreateLShr(B.CreateOr(Dividend, Divisor), 32), B.getInt32Ty()));
  Instruction *NarrowEnd = nullptr, *WideEnd = nullptr;
  SplitBlockAndInsertIfThenElse(Small, &Division, &NarrowEnd, &WideEnd);

  B.SetInsertPoint(NarrowEnd);
  Value *Narrow =
      B.CreateZExt(divide(B, B.CreateTrunc(Dividend, B.getInt32Ty()),
                          B.CreateTrunc(Divisor, B.getInt32Ty()), Known.Narrow,
                          isRemainder(Division)),
                   B.getInt64Ty());
  Value *Wide = divideWide(Division, Dividend, Known.Wide, WideEnd);

  B.SetInsertPoint(&Division);
  PHINode *Result = B.CreatePHI(B.getInt64Ty(), 2);
  Result->addIncoming(Narrow, NarrowEnd->getParent());
  Result->addIncoming(Wide, WideEnd->getParent());
  Division.replaceAllUsesWith(Result);
  Division.eraseFromParent();
}

static bool isWideDivision(const Instruction &I) {
  return I.isIntDivRem() && I.getType()->isIntegerTy(64) &&
         !isa<Constant>(I.getOperand(1));
}

PreservedAnalyses
InvariantDivisionPass::run(Function &F, FunctionAnalysisManager &Analyses) {
  // Each divisor holds three more registers throughout its loop.
  constexpr unsigned MaxDivisors = 4;
  LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  SmallVector<std::pair<Instruction *, Reciprocals>> Divisions;
  SmallVector<AllocaInst *> Variables;
  bool Hoisted = false;
  for (Loop *L : Loops.getLoopsInPreorder()) {
    if (!L->isInnermost() || !L->getLoopPreheader())
      continue;
    SmallDenseMap<Value *, Reciprocals> Known;
    for (BasicBlock *Block : L->blocks())
      for (Instruction &I : *Block) {
        if (!isWideDivision(I) ||
            !L->makeLoopInvariant(I.getOperand(1), Hoisted))
          continue;
        Value *Divisor = I.getOperand(1);
        if (!Known.contains(Divisor)) {
          if (Known.size() == MaxDivisors)
            continue;
          Known[Divisor] = prepare(Divisor, *L->getLoopPreheader());
          Variables.push_back(Known[Divisor].Wide);
        }
        Divisions.emplace_back(&I, Known[Divisor]);
      }
  }
  if (Divisions.empty() && !Hoisted)
    return PreservedAnalyses::all();
  for (auto &[Division, Known] : Divisions)
    replace(*Division, Known);
  DominatorTree Dominators(F);
  PromoteMemToReg(Variables, Dominators);
  return PreservedAnalyses::none();
}

} // namespace spancc
