// LLVM divides 128-bit numbers one bit at a time. Given the reciprocal of the
// divisor's leading 64 bits, each word of the quotient takes two products
// (Möller and Granlund, "Improved division by invariant integers", 2011).

#include "LongWords.h"
#include "Optimizations.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

struct Divisor {
  Value *Whole;
  Value *IsLong; ///< Whether it has a high word.
  /// Its first word that is not zero starts with this many zeros.
  Value *Zeros;
  Value *Leading;    ///< The 64 bits after those.
  Value *Reciprocal; ///< (2^128 - 1) / Leading, less 2^64.
};

} // namespace

static Value *widen(IRBuilder<> &B, Value *Word) {
  return B.CreateZExt(Word, B.getInt128Ty());
}

static Value *join(IRBuilder<> &B, Words Parts) {
  Value *High = B.CreateShl(widen(B, Parts.High), 64);
  return B.CreateOr(High, widen(B, Parts.Low));
}

static Value *product(IRBuilder<> &B, Value *X, Value *Y) {
  X = widen(B, X);
  return B.CreateNUWMul(X, widen(B, Y));
}

/// The high word of \p Parts, once they are shifted left by \p Places.
static Value *shiftIn(IRBuilder<> &B, Words Parts, Value *Places) {
  return B.CreateIntrinsic(Intrinsic::fshl, B.getInt64Ty(),
                           {Parts.High, Parts.Low, Places});
}

/// Starts with 11 bits, and takes four steps of Newton's method.
static Value *invert(IRBuilder<> &B, Value *Word) {
  Value *One = B.getInt64(1);
  // Before a loop that never divides, the divisor may be zero or not yet set.
  Value *Top9 = B.CreateOr(B.CreateLShr(B.CreateFreeze(Word), 55), 256);
  Value *Top40 = B.CreateAdd(B.CreateLShr(Word, 24), One);
  Value *IsOdd = B.CreateAnd(Word, One);
  Value *Top63 = B.CreateAdd(B.CreateLShr(Word, 1), IsOdd);
  Value *Guess = B.CreateZExt(B.CreateUDiv(B.getInt32((1 << 19) - (3 << 8)),
                                           B.CreateTrunc(Top9, B.getInt32Ty())),
                              B.getInt64Ty());

  Value *Change =
      B.CreateLShr(B.CreateMul(B.CreateMul(Guess, Guess), Top40), 40);
  Guess = B.CreateSub(B.CreateSub(B.CreateShl(Guess, 11), Change), One);

  Value *Error = B.CreateSub(B.getInt64(1ULL << 60), B.CreateMul(Guess, Top40));
  Change = B.CreateLShr(B.CreateMul(Guess, Error), 47);
  Guess = B.CreateAdd(B.CreateShl(Guess, 13), Change);

  Error = B.CreateMul(B.CreateLShr(Guess, 1), IsOdd);
  Error = B.CreateSub(Error, B.CreateMul(Guess, Top63));
  Change = B.CreateLShr(split(B, product(B, Guess, Error)).High, 1);
  Guess = B.CreateAdd(B.CreateShl(Guess, 31), Change);

  Value *Next = product(B, Guess, Word);
  Next = B.CreateAdd(Next, join(B, {Word, Word}));
  return B.CreateSub(Guess, split(B, Next).High);
}

static Divisor prepare(IRBuilder<> &B, Value *Given, bool IsSigned) {
  Divisor D = {magnitude(B, Given, IsSigned)};
  auto [High, Low] = split(B, D.Whole);
  D.IsLong = B.CreateIsNotNull(High);
  Words First = {B.CreateSelect(D.IsLong, High, Low),
                 B.CreateSelect(D.IsLong, Low, B.getInt64(0))};
  D.Zeros = B.CreateBinaryIntrinsic(Intrinsic::ctlz, B.CreateOr(First.High, 1),
                                    B.getTrue());
  D.Leading = shiftIn(B, First, D.Zeros);
  D.Reciprocal = invert(B, D.Leading);
  return D;
}

/// Divides two words by the leading bits, which exceed the higher of them.
static Results divideWords(IRBuilder<> &B, Words Dividend, const Divisor &D) {
  Value *Guess = product(B, D.Reciprocal, Dividend.High);
  auto [High, Fraction] = split(B, B.CreateAdd(Guess, join(B, Dividend)));
  Value *Quotient = B.CreateAdd(High, B.getInt64(1));
  Value *Rest = B.CreateSub(Dividend.Low, B.CreateMul(Quotient, D.Leading));
  Value *IsOver = B.CreateICmpUGT(Rest, Fraction);
  Quotient = B.CreateSelect(IsOver, High, Quotient);
  Rest = B.CreateSelect(IsOver, B.CreateAdd(Rest, D.Leading), Rest);
  Value *IsShort = B.CreateICmpUGE(Rest, D.Leading);
  return {B.CreateAdd(Quotient, B.CreateZExt(IsShort, B.getInt64Ty())),
          B.CreateSelect(IsShort, B.CreateSub(Rest, D.Leading), Rest)};
}

static Results divideLong(IRBuilder<> &B, Value *Dividend, const Divisor &D) {
  Words Parts = split(B, Dividend);
  Results First = divideWords(B,
                              {shiftIn(B, {B.getInt64(0), Parts.High}, D.Zeros),
                               shiftIn(B, Parts, D.Zeros)},
                              D);
  Results Second =
      divideWords(B, {First.Remainder, B.CreateShl(Parts.Low, D.Zeros)}, D);
  Results ByWord = {join(B, {First.Quotient, Second.Quotient}),
                    widen(B, B.CreateLShr(Second.Remainder, D.Zeros))};

  // Of a longer divisor's quotient, the first word is all, or one too many.
  Value *Quotient =
      widen(B, B.CreateBinaryIntrinsic(Intrinsic::usub_sat, First.Quotient,
                                       B.getInt64(1)));
  Value *Rest = B.CreateSub(Dividend, B.CreateMul(Quotient, D.Whole));
  Value *IsShort = B.CreateICmpUGE(Rest, D.Whole);
  Quotient = B.CreateAdd(Quotient, widen(B, IsShort));
  Rest = B.CreateSelect(IsShort, B.CreateSub(Rest, D.Whole), Rest);
  return {B.CreateSelect(D.IsLong, Quotient, ByWord.Quotient),
          B.CreateSelect(D.IsLong, Rest, ByWord.Remainder)};
}

static void replace(Instruction &Division, const Divisor &D) {
  IRBuilder<> B(&Division);
  Value *Dividend = Division.getOperand(0);
  Results Both = divideLong(B, magnitude(B, Dividend, isSigned(Division)), D);
  Value *Result = isRemainder(Division) ? Both.Remainder : Both.Quotient;
  if (isSigned(Division))
    Result = withSign(B, Result,
                      isRemainder(Division)
                          ? Dividend
                          : B.CreateXor(Dividend, Division.getOperand(1)));
  Division.replaceAllUsesWith(Result);
  Division.eraseFromParent();
}

static bool isLongDivision(const Instruction &I) {
  return I.isIntDivRem() && I.getType()->isIntegerTy(128) &&
         !match(I.getOperand(1), m_Power2());
}

PreservedAnalyses LongDivisionsPass::run(Function &F,
                                         FunctionAnalysisManager &Analyses) {
  auto Divisions = to_vector(
      make_pointer_range(make_filter_range(instructions(F), isLongDivision)));
  if (Divisions.empty())
    return PreservedAnalyses::all();
  LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  for (Instruction *Division : Divisions) {
    Value *Given = Division->getOperand(1);
    IRBuilder<> B(Division);
    for (Loop *L = Loops.getLoopFor(Division->getParent());
         L && L->getLoopPredecessor() && L->isLoopInvariant(Given);
         L = L->getParentLoop())
      B.SetInsertPoint(L->getLoopPredecessor()->getTerminator());
    replace(*Division, prepare(B, Given, isSigned(*Division)));
  }
  // Equal steps become one, and those for a length that is ruled out go.
  Analyses.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
  FunctionPassManager Tidy;
  Tidy.addPass(EarlyCSEPass());
  Tidy.addPass(InstCombinePass());
  Tidy.run(F, Analyses);
  return PreservedAnalyses::none();
}

} // namespace spancc
