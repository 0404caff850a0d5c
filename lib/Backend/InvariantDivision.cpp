// The GPU has no integer division: each one first works out its divisor's
// reciprocal. Where a loop does not change the divisor, once is enough.
//
// Most 64-bit indices fit in 32 bits, and that reciprocal is cheap enough to
// take before the loop. The 64-bit one is taken when first needed, so a loop
// that runs once loses next to nothing. A loop that strides by the whole grid
// often does run once, and goes without it unless it divides a hash. So does
// one with many divisors or an inner loop, which has no registers for theirs.

#include "Optimizations.h"
#include "Queries.h"
#include "Reciprocals.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// For N bits, a reciprocal is a little under 2^N / Divisor.
struct Reciprocals {
  Value *Narrow;
  AllocaInst *Wide; ///< Of the magnitude, or null. Zero until it is needed.
};

} // namespace

/// Whether \p V seems to fill its 64 bits, as no index does.
static bool isHash(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  const APInt *Factor = nullptr;
  if (match(V, m_Mul(m_Value(), m_APInt(Factor))) && !Factor->isSignedIntN(32))
    return true;
  return Depth < MaxDepth && isa<BinaryOperator, IntrinsicInst>(V) &&
         any_of(
             cast<User>(V)->operand_values(),
             [&](const Value *Operand) { return isHash(Operand, Depth + 1); });
}

/// LLVM freezes the operands anew for each quotient that has a remainder.
static Value *thaw(Value *V) {
  match(V, m_Freeze(m_Value(V)));
  return V;
}

/// Whether \p V is a hash, or a number from an array.
static bool mayBeWide(Value *V) {
  V = thaw(V);
  return isHash(V) || (isa<LoadInst>(V) && readsGlobal(*cast<LoadInst>(V)));
}

static Reciprocals prepare(Value *Divisor, const Loop &L, bool KeepsWide) {
  BasicBlock &Preheader = *L.getLoopPreheader();
  IRBuilder<> B(&Preheader.getParent()->getEntryBlock().front());
  AllocaInst *Wide = KeepsWide ? B.CreateAlloca(B.getInt64Ty()) : nullptr;
  B.SetInsertPoint(Preheader.getTerminator());
  if (Wide)
    B.CreateStore(B.getInt64(0), Wide);
  return {narrowReciprocal(B, B.CreateTrunc(Divisor, B.getInt32Ty())), Wide};
}

static Results divideWide(Instruction &Division, Value *Dividend,
                          AllocaInst *Reciprocal, Instruction *Before) {
  IRBuilder<> B(Before);
  if (!Reciprocal) {
    Value *Divisor = Division.getOperand(1);
    Value *Quotient = isSigned(Division) ? B.CreateSDiv(Dividend, Divisor)
                                         : B.CreateUDiv(Dividend, Divisor);
    return {Quotient, B.CreateSub(Dividend, B.CreateMul(Quotient, Divisor))};
  }
  auto Magnitude = [&](Value *V) {
    return isSigned(Division)
               ? B.CreateBinaryIntrinsic(Intrinsic::abs, V, B.getFalse())
               : V;
  };
  Value *Divisor = Magnitude(Division.getOperand(1));
  Value *Missing = B.CreateIsNull(B.CreateLoad(B.getInt64Ty(), Reciprocal));
  B.SetInsertPoint(SplitBlockAndInsertIfThen(Missing, Before, false));
  B.CreateStore(B.CreateUDiv(B.getInt64(-1), Divisor), Reciprocal);

  B.SetInsertPoint(Before);
  Results Unsigned =
      divide(B, Magnitude(Dividend), Divisor,
             B.CreateLoad(B.getInt64Ty(), Reciprocal), /*Shortfall=*/1);
  if (!isSigned(Division))
    return Unsigned;
  return {withSign(B, Unsigned.Quotient,
                   B.CreateXor(Dividend, Division.getOperand(1))),
          withSign(B, Unsigned.Remainder, Dividend)};
}

/// Where code wants both results, LLVM multiplies the quotient back.
static void reuseRemainder(Instruction &Division, Value *Remainder) {
  for (User *Product : Division.users())
    for (User *Difference : Product->users())
      if (match(Difference, m_Sub(m_Specific(Division.getOperand(0)),
                                  m_c_Mul(m_Specific(&Division),
                                          m_Specific(Division.getOperand(1))))))
        Difference->replaceAllUsesWith(Remainder);
}

static void replace(Instruction &Division, const Reciprocals &Known) {
  IRBuilder<> B(&Division);
  Value *Dividend = B.CreateFreeze(Division.getOperand(0));
  Value *Divisor = Division.getOperand(1);
  Value *Small = B.CreateIsNull(B.CreateTrunc(
      B.CreateLShr(B.CreateOr(Dividend, Divisor), 32), B.getInt32Ty()));
  Instruction *NarrowEnd = nullptr, *WideEnd = nullptr;
  if (Known.Wide) {
    SplitBlockAndInsertIfThenElse(Small, &Division, &NarrowEnd, &WideEnd);
  } else {
    // Beside a full division the narrow one costs little, and saves a jump.
    BasicBlock *Head = Division.getParent();
    WideEnd = SplitBlockAndInsertIfThen(B.CreateNot(Small), &Division, false);
    NarrowEnd = Head->getTerminator();
  }

  B.SetInsertPoint(NarrowEnd);
  Results Narrow = divide(B, B.CreateTrunc(Dividend, B.getInt32Ty()),
                          B.CreateTrunc(Divisor, B.getInt32Ty()), Known.Narrow,
                          /*Shortfall=*/2);
  Results Wide = divideWide(Division, Dividend, Known.Wide, WideEnd);
  auto Join = [&](Value *FromNarrow, Value *FromWide) {
    PHINode *Joined = IRBuilder<>(&Division).CreatePHI(B.getInt64Ty(), 2);
    Joined->addIncoming(B.CreateZExt(FromNarrow, B.getInt64Ty()),
                        NarrowEnd->getParent());
    Joined->addIncoming(FromWide, WideEnd->getParent());
    return Joined;
  };
  Value *Quotient = Join(Narrow.Quotient, Wide.Quotient);
  Value *Remainder = Join(Narrow.Remainder, Wide.Remainder);
  if (!isRemainder(Division))
    reuseRemainder(Division, Remainder);
  Division.replaceAllUsesWith(isRemainder(Division) ? Remainder : Quotient);
  Division.eraseFromParent();
}

/// The code generator tests whether 32 bits will do, and then also takes the
/// remainder in 32 bits, if it is still one.
static void restoreRemainder(Instruction &Division) {
  auto *Remainder = BinaryOperator::Create(
      isSigned(Division) ? Instruction::SRem : Instruction::URem,
      Division.getOperand(0), Division.getOperand(1), "",
      std::next(Division.getIterator()));
  Remainder->setDebugLoc(Division.getDebugLoc());
  reuseRemainder(Division, Remainder);
  if (Remainder->use_empty())
    Remainder->eraseFromParent();
}

static bool isWideDivision(const Instruction &I) {
  return I.isIntDivRem() && I.getType()->isIntegerTy(64) &&
         !isa<Constant>(I.getOperand(1));
}

PreservedAnalyses
InvariantDivisionPass::run(Function &F, FunctionAnalysisManager &Analyses) {
  // A reciprocal holds one register throughout its loop, and a wide one two.
  constexpr unsigned MaxDivisors = 4, MaxWideDivisors = 2;
  LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  SmallVector<std::pair<Instruction *, Reciprocals>> Divisions;
  SmallVector<AllocaInst *> Variables;
  bool Hoisted = false;
  for (Loop *L : Loops.getLoopsInPreorder()) {
    if (!L->getLoopPreheader())
      continue;
    // A negative divisor has another magnitude where it is read without a sign.
    SmallMapVector<PointerIntPair<Value *, 1>, SmallVector<Instruction *, 2>, 4>
        ByDivisor;
    for (BasicBlock *Block : L->blocks())
      for (Instruction &I : *Block)
        if (isWideDivision(I) && Loops.getLoopFor(Block) == L &&
            L->makeLoopInvariant(I.getOperand(1), Hoisted))
          ByDivisor[{thaw(I.getOperand(1)), isSigned(I)}].push_back(&I);
    for (auto &[Divisor, Users] :
         ByDivisor.getArrayRef().take_front(MaxDivisors)) {
      bool KeepsWide =
          ByDivisor.size() <= MaxWideDivisors && L->isInnermost() &&
          (!stridesByGrid(*L) || mayBeWide(Users.front()->getOperand(0)));
      Reciprocals Known = prepare(Users.front()->getOperand(1), *L, KeepsWide);
      if (Known.Wide)
        Variables.push_back(Known.Wide);
      for (Instruction *Division : Users)
        Divisions.emplace_back(Division, Known);
    }
  }
  for (auto &[Division, Known] : Divisions)
    replace(*Division, Known);
  for (Instruction &I : instructions(F))
    if (isWideDivision(I) && !isRemainder(I))
      restoreRemainder(I);
  if (Divisions.empty())
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  DominatorTree Dominators(F);
  PromoteMemToReg(Variables, Dominators);
  return PreservedAnalyses::none();
}

} // namespace spancc
