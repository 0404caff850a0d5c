// ptxas works out the divisor's reciprocal anew in each exact division, even of
// a constant. Given the rounded reciprocal R of B, three steps round A / B
// correctly (Brisebarre, Muller and Raina, 2004):
//
//   Guess = A * R;  Excess = fma(B, Guess, -A);  fma(-Excess, R, Guess)
//
// That holds while nothing underflows or overflows. A test of the result finds
// all other cases, and they take the usual division.

#include "Dependents.h"
#include "Hoisting.h"
#include "Lifetimes.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Divisions that share one test keep their dividends in registers until then.
constexpr unsigned MaxGroup = 4;
/// A reciprocal holds its registers throughout its loop.
constexpr unsigned MaxPerLoop = 4;
/// Outside of loops, it is not held for more instructions without a use.
constexpr unsigned MaxGap = 48;

namespace {

struct Reciprocal {
  Value *Number; ///< NaN if the divisor is too large or too small.
  Value *IsPositive;
  Value *Least; ///< The magnitude below which a quotient may be wrong.
};

/// Divisions that may share a reciprocal.
struct Family {
  Value *Divisor;
  Loop *Around; ///< The outermost that does not change the divisor, or null.
  SmallVector<Instruction *> Divisions;
};

using Reciprocals = DenseMap<Instruction *, Reciprocal>;

} // namespace

/// A float in the order of the magnitude of \p Number. The upper word of a
/// double is one, and takes no double unit to compare.
static Value *magnitude(IRBuilder<> &B, Value *Number) {
  if (Number->getType()->isDoubleTy()) {
    Value *Bits = B.CreateLShr(B.CreateBitCast(Number, B.getInt64Ty()), 32);
    Number =
        B.CreateBitCast(B.CreateTrunc(Bits, B.getInt32Ty()), B.getFloatTy());
  }
  if (auto *Known = dyn_cast<ConstantFP>(Number))
    return ConstantFP::get(B.getFloatTy(), abs(Known->getValue()));
  // Or LLVM clears the sign with an instruction of its own.
  return B.CreateUnaryIntrinsic(
      Intrinsic::fabs, B.CreateArithmeticFence(Number, B.getFloatTy()));
}

/// The rounded reciprocal, by the steps that ptxas starts a division with.
/// Beyond their range it is NaN, or zero for a float.
static Value *refinedReciprocal(IRBuilder<> &B, Value *Divisor,
                                Value *IsOrdinary) {
  Value *One = ConstantFP::get(Divisor->getType(), 1);
  auto ErrorOf = [&](Value *Guess) {
    return B.CreateFMA(B.CreateFNeg(Divisor), Guess, One);
  };
  Value *Guess = nullptr;
  if (Divisor->getType()->isFloatTy()) {
    Guess = B.CreateIntrinsic(Intrinsic::nvvm_rcp_approx_ftz_f, {Divisor});
  } else {
    Value *Upper = B.CreateIntrinsic(
        Intrinsic::nvvm_d2i_hi,
        {B.CreateIntrinsic(Intrinsic::nvvm_rcp_approx_ftz_d, {Divisor})});
    Guess = B.CreateIntrinsic(
        Intrinsic::nvvm_lohi_i2d,
        {B.getInt32(1), B.CreateSelect(IsOrdinary, Upper, B.getInt32(-1))});
    Value *Error = ErrorOf(Guess);
    Guess = B.CreateFMA(Guess, B.CreateFMA(Error, Error, Error), Guess);
  }
  return B.CreateFMA(Guess, ErrorOf(Guess), Guess);
}

static Reciprocal invert(Value *Divisor, Instruction *Before) {
  IRBuilder<> B(Before);
  Type *Float = Divisor->getType();
  auto Power = [&](int Exponent) {
    return magnitude(B, ConstantFP::get(Float, std::ldexp(1.0, Exponent)));
  };
  int Range = Float->isDoubleTy() ? 400 : 125;
  Value *Size = magnitude(B, Divisor);
  Value *IsOrdinary = B.CreateAnd(B.CreateFCmpOGE(Size, Power(-Range)),
                                  B.CreateFCmpOLT(Size, Power(Range)));
  Reciprocal Result;
  Result.Number =
      isa<Constant>(Divisor)
          ? B.CreateSelect(IsOrdinary,
                           B.CreateFDiv(ConstantFP::get(Float, 1), Divisor),
                           ConstantFP::getNaN(Float))
          : refinedReciprocal(B, Divisor, IsOrdinary);
  Result.IsPositive =
      B.CreateFCmpOGT(Result.Number, ConstantFP::getZero(Float));
  // The excess has its last bit twice the precision below the dividend's first.
  // A double has the range for one limit to serve all ordinary divisors.
  if (Float->isDoubleTy()) {
    Result.Least = Power(-500);
    return Result;
  }
  bool Flushes = Before->getFunction()->getDenormalMode(
                     APFloat::IEEEsingle()) != DenormalMode::getIEEE();
  Result.Least = B.CreateMaxNum(
      B.CreateFMul(magnitude(B, Result.Number), Power(Flushes ? -76 : -99)),
      Power(-Range));
  return Result;
}

/// The quotient, and whether it is right. An overflow on the way gives NaN. A
/// zero keeps its sign only if the divisor is positive.
static std::pair<Value *, Value *> divide(IRBuilder<> &B, Instruction &Division,
                                          Reciprocal Known) {
  Value *Dividend = Division.getOperand(0), *Divisor = Division.getOperand(1);
  Value *Guess = B.CreateFMul(Dividend, Known.Number);
  Value *Excess = B.CreateFMA(Divisor, Guess, B.CreateFNeg(Dividend));
  Value *Quotient = B.CreateFMA(B.CreateFNeg(Excess), Known.Number, Guess);
  Value *IsZero =
      B.CreateFCmpOEQ(Dividend, ConstantFP::getZero(Dividend->getType()));
  return {Quotient,
          B.CreateOr(B.CreateAnd(IsZero, Known.IsPositive),
                     B.CreateFCmpOGE(magnitude(B, Quotient), Known.Least))};
}

/// \p Group stands together in its block.
static void replace(ArrayRef<Instruction *> Group, const Reciprocals &Known) {
  IRBuilder<> B(Group.front());
  SmallVector<Value *> Quotients;
  Value *AreRight = B.getTrue();
  for (Instruction *Division : Group) {
    auto [Quotient, IsRight] = divide(B, *Division, Known.at(Division));
    Quotients.push_back(Quotient);
    AreRight = B.CreateAnd(IsRight, AreRight);
  }
  branchAround(Group, AreRight, /*When=*/false, Quotients);
}

/// Moves \p First, and what needs it, down to the divisions that can share its
/// test.
static SmallVector<Instruction *> gather(Instruction &First,
                                         const Reciprocals &Known) {
  SmallVector<Instruction *> Group = {&First};
  Dependents Waiting;
  Waiting.insert(&First);
  for (Instruction *I = First.getNextNode();
       Group.size() < MaxGroup && !I->isTerminator() &&
       !I->mayHaveSideEffects() && !isCollective(*I);
       I = I->getNextNode())
    if (!Waiting.follow(*I) && Known.contains(I)) {
      Group.push_back(I);
      Waiting.insert(I);
    }
  Instruction *Last = Group.back();
  auto Place = std::next(Last->getIterator());
  for (Instruction *I : to_vector(make_filter_range(Waiting, [&](auto *Next) {
         return Next->comesBefore(Last) && !is_contained(Group, Next);
       })))
    I->moveBefore(Place);
  for (Instruction *Division : drop_end(Group))
    Division->moveBefore(Last->getIterator());
  return Group;
}

/// The outermost loop around \p Division that does not change its divisor. One
/// beside an inner loop gains little, and that loop needs the registers.
static Loop *loopOf(Instruction &Division, const LoopInfo &Loops) {
  Loop *Found = nullptr;
  for (Loop *L = Loops.getLoopFor(Division.getParent());
       L && L->getLoopPredecessor() && (Found || L->isInnermost()) &&
       L->isLoopInvariant(Division.getOperand(1));
       L = L->getParentLoop())
    Found = L;
  return Found;
}

/// Where one reciprocal for all of \p Divisions pays, or null. It costs about
/// as much as a division, and saves more of a double's.
static Instruction *placeFor(ArrayRef<Instruction *> Divisions,
                             const DominatorTree &Dominators) {
  Instruction *First = beforeAll(Divisions, Dominators);
  Value *Divisor = Divisions.front()->getOperand(1);
  // Each in an arm of its own, only one of them may be made.
  unsigned Least = Divisor->getType()->isFloatTy()  ? 4
                   : is_contained(Divisions, First) ? 2
                                                    : 3;
  return Divisions.size() >= Least || isa<Constant>(Divisor) ? First : nullptr;
}

static bool isCandidate(Instruction &I) {
  return I.getOpcode() == Instruction::FDiv && hasSlowPath(I) &&
         !match(I.getOperand(0), m_CombineOr(m_FPOne(), m_SpecificFP(-1)));
}

static SmallVector<Family> listFamilies(Function &F, const LoopInfo &Loops) {
  SmallVector<Family> All;
  struct Sighting {
    unsigned Index, Position;
  };
  DenseMap<std::pair<Value *, Loop *>, Sighting> Latest;
  unsigned Position = 0;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      // Held across a reduction, a reciprocal costs more than it saves.
      Position += isAlignedBarrier(I) ? MaxGap : 1;
      if (!isCandidate(I))
        continue;
      Loop *L = loopOf(I, Loops);
      auto [Entry, IsFirst] = Latest.try_emplace({I.getOperand(1), L});
      Sighting &Last = Entry->second;
      if (IsFirst || (!L && Position > Last.Position + MaxGap)) {
        Last.Index = All.size();
        All.push_back({I.getOperand(1), L, {}});
      }
      Last.Position = Position;
      All[Last.Index].Divisions.push_back(&I);
    }
  return All;
}

/// Whether \p L maps an array with a 64-bit index, and is no pass over a cached
/// row. It waits for memory, and needs the registers of a float's reciprocal.
static bool isWideStream(const Loop &L, const Type &Number) {
  return Number.isFloatTy() && countIn(L, isGlobalLoad) &&
         countIn(L, mayWriteGlobal) &&
         none_of(instructions(L.getHeader()->getParent()), isCollective) &&
         any_of(L.getHeader()->phis(), [](const PHINode &Index) {
           return Index.getType()->isIntegerTy(64);
         });
}

void shareReciprocals(Function &F) {
  // Each keeps its slow path too, and so many overflow the instruction cache.
  constexpr int TooMany = 128;
  if (auto Count = count_if(instructions(F), isCandidate);
      !Count || Count >= TooMany)
    return;
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);

  bool IsCrowded = Lifetimes(F).peak() > Crowded;
  Reciprocals Known;
  DenseMap<Loop *, unsigned> Held;
  for (auto &[Divisor, L, Divisions] : listFamilies(F, Loops)) {
    if (L && !isa<Constant>(Divisor) && isWideStream(*L, *Divisor->getType()))
      continue;
    Instruction *Place = L && !isa<Constant>(Divisor) && ++Held[L] <= MaxPerLoop
                             ? L->getLoopPredecessor()->getTerminator()
                             : placeFor(Divisions, Dominators);
    if (!Place || (IsCrowded && !isa<Constant>(Divisor)))
      continue;
    Reciprocal Inverse = invert(Divisor, Place);
    if (!match(Inverse.Number, m_NaN()))
      for (Instruction *Division : Divisions)
        Known[Division] = Inverse;
  }
  for (Instruction *I : to_vector(make_pointer_range(instructions(F))))
    if (Known.contains(I)) {
      SmallVector<Instruction *> Group = gather(*I, Known);
      replace(Group, Known);
      for (Instruction *Division : Group)
        Known.erase(Division);
    }
}

} // namespace spancc
