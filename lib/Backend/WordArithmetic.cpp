// LLVM does in 8 or 16 bits what the source does in words, wherever the result
// fits. A GPU has next to no such arithmetic, so ptxas cuts or widens each
// operand and result. We take those steps back to words.

#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "Rewriting.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

static bool isSmall(const Value *V) {
  return V->getType()->isIntegerTy(8) || V->getType()->isIntegerTy(16);
}

/// Whether \p I needs its operands with their signs or without them. Nothing if
/// its result does not depend on their upper bits.
static std::optional<bool> findSign(const Instruction &I) {
  if (const auto *Extreme = dyn_cast<MinMaxIntrinsic>(&I))
    return Extreme->isSigned();
  if (match(&I, m_Intrinsic<Intrinsic::abs>()))
    return true;
  if (match(&I, m_Shr(m_Value(), m_ConstantInt())))
    return isa<AShrOperator>(I);
  return std::nullopt;
}

/// Whether \p I gives its widened result if its operands are widened alike.
static bool keepsWidening(const Instruction &I, bool IsSigned) {
  if (isa<BinaryOperator>(I) && isa<OverflowingBinaryOperator>(I))
    return (!I.isShift() || isa<ConstantInt>(I.getOperand(1))) &&
           (IsSigned ? I.hasNoSignedWrap() : I.hasNoUnsignedWrap());
  return I.isBitwiseLogicOp() || isa<SelectInst>(I);
}

namespace {

/// A step that moves to words leaves its other users a `trunc`.
class Widener {
public:
  explicit Widener(Function &F) : F(F), Layout(F.getDataLayout()) {}
  ~Widener() { RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused); }
  void visit(Instruction &I);

private:
  Value *findWord(Value *Small, bool IsSigned);
  Value *widen(Value *Small, bool IsSigned, unsigned Depth = 0);
  Value *moveToWords(Instruction &I, bool IsSigned, unsigned Depth);
  bool followsWord(Value *Small, unsigned Depth = 0);
  void replace(Instruction &I, Value *New) {
    I.replaceAllUsesWith(New);
    Unused.emplace_back(&I);
  }

  static constexpr unsigned MaxDepth = 4;
  Function &F;
  const DataLayout &Layout;
  SmallPtrSet<Value *, 16> Moved;
  SmallVector<WeakTrackingVH> Unused;
};

} // namespace

/// The word that \p Small was cut from, if that lost nothing.
Value *Widener::findWord(Value *Small, bool IsSigned) {
  auto *Cut = dyn_cast<TruncInst>(Small);
  if (!Cut || !Cut->getSrcTy()->isIntegerTy(32))
    return nullptr;
  Value *Word = Cut->getOperand(0);
  unsigned Bits = Small->getType()->getIntegerBitWidth();
  bool IsWhole =
      IsSigned
          ? Cut->hasNoSignedWrap() ||
                ComputeMaxSignificantBits(Word, Layout) <= Bits
          : Cut->hasNoUnsignedWrap() ||
                computeKnownBits(Word, Layout).countMaxActiveBits() <= Bits;
  return IsWhole ? Word : nullptr;
}

Value *Widener::widen(Value *Small, bool IsSigned, unsigned Depth) {
  if (Value *Word = findWord(Small, IsSigned))
    return Word;
  auto *I = dyn_cast<Instruction>(Small);
  if (I && Depth < MaxDepth && keepsWidening(*I, IsSigned))
    return moveToWords(*I, IsSigned, Depth + 1);
  if (isa<ZExtInst>(Small) || (IsSigned && isa<SExtInst>(Small)))
    if (isSmall(I->getOperand(0)))
      return widen(I->getOperand(0), isa<SExtInst>(I), Depth);
  // Next to a load, it costs nothing.
  IRBuilder<> B(F.getContext());
  B.SetInsertPointPastAllocas(&F);
  if (I)
    B.SetInsertPoint(*I->getInsertionPointAfterDef());
  return B.CreateIntCast(Small, B.getInt32Ty(), IsSigned);
}

Value *Widener::moveToWords(Instruction &I, bool IsSigned, unsigned Depth) {
  SmallVector<Value *, 3> Operands;
  // Widening one operand may replace the next.
  for (Use &Operand : I.operands())
    Operands.push_back(isSmall(Operand) ? widen(Operand, IsSigned, Depth)
                                        : Operand.get());
  IRBuilder<> B(&I);
  Value *Word = nullptr;
  if (isa<SelectInst>(I)) {
    Word = B.CreateSelect(Operands[0], Operands[1], Operands[2]);
  } else if (auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    Word = B.CreateBinaryIntrinsic(Call->getIntrinsicID(), Operands[0],
                                   Operands[1]);
    // The least short has no opposite but itself.
    IsSigned &= Call->getIntrinsicID() != Intrinsic::abs;
  } else {
    Word = B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), Operands[0],
                         Operands[1]);
  }
  Value *Cut = B.CreateTrunc(Word, I.getType(), "", !IsSigned, IsSigned);
  Moved.insert(Cut);
  replace(I, Cut);
  return Word;
}

/// Whether \p Small is made of a step that moved to words.
bool Widener::followsWord(Value *Small, unsigned Depth) {
  auto *I = dyn_cast<Instruction>(Small);
  return Moved.contains(Small) ||
         (I && isSmall(I) && Depth < MaxDepth &&
          isa<BinaryOperator, SelectInst, ZExtInst, SExtInst>(I) &&
          any_of(
              I->operand_values(),
              [&](Value *V) { return followsWord(V, Depth + 1); }));
}

void Widener::visit(Instruction &I) {
  if (I.use_empty())
    return;
  if (auto IsSigned = isSmall(&I) ? findSign(I) : std::nullopt) {
    moveToWords(I, *IsSigned, 0);
    return;
  }
  if (!isa<ZExtInst, SExtInst, ICmpInst>(I) || isSmall(&I) ||
      none_of(I.operand_values(), [&](Value *V) { return followsWord(V); }))
    return;
  auto *Test = dyn_cast<ICmpInst>(&I);
  bool IsSigned = Test ? Test->isSigned() : isa<SExtInst>(I);
  Value *Word = widen(I.getOperand(0), IsSigned);
  Value *Other = Test ? widen(I.getOperand(1), IsSigned) : nullptr;
  IRBuilder<> B(&I);
  replace(I, Test ? B.CreateICmp(Test->getPredicate(), Word, Other)
                  : B.CreateIntCast(Word, I.getType(), IsSigned));
}

/// The operand of \p I, a step in words, from which the code generator would
/// see that it fits 16 bits: as a distance, an average or a product.
static Use *findTellingOperand(Instruction &I) {
  if (!I.getType()->isIntegerTy(32))
    return nullptr;
  auto Fits = [&](Value *V) {
    return ComputeMaxSignificantBits(V, I.getDataLayout()) <= 16 + 2;
  };
  Value *Left = nullptr, *Right = nullptr;
  bool Tells = match(&I, m_CombineOr(m_Intrinsic<Intrinsic::abs>(
                                         m_Sub(m_Value(Left), m_Value(Right))),
                                     m_Shr(m_Add(m_Value(Left), m_Value(Right)),
                                           m_One()))) &&
               Fits(Left) && Fits(Right);
  if (match(&I, m_CombineOr(m_Mul(m_SExt(m_Value(Left)), m_Value(Right)),
                            m_Shl(m_SExt(m_Value(Left)), m_Value(Right)))))
    Tells = isSmall(Left) && Fits(Right);
  return Tells ? &I.getOperandUse(0) : nullptr;
}

/// The code generator multiplies two words into 64 bits at once, but not two
/// bytes or shorts.
static Value *multiplyAsWords(Instruction &I) {
  Value *Left = nullptr, *Right = nullptr;
  if (!I.getType()->isIntegerTy(64) ||
      !match(&I, m_Mul(m_ZExtOrSExt(m_Value(Left)),
                       m_ZExtOrSExt(m_Value(Right)))) ||
      !(isSmall(Left) || isSmall(Right)) ||
      any_of(I.operand_values(), [&](Value *V) {
        return ComputeMaxSignificantBits(V, I.getDataLayout()) > 32;
      }))
    return nullptr;
  IRBuilder<> B(&I);
  auto Factor = [&](unsigned Index) {
    auto *Wide = cast<CastInst>(I.getOperand(Index));
    Value *Word = B.CreateIntCast(Wide->getOperand(0), B.getInt32Ty(),
                                  isa<SExtInst>(Wide));
    return B.CreateSExt(hideFromLLVM(B, Word), I.getType());
  };
  Value *First = Factor(0);
  return B.CreateMul(First, Factor(1));
}

/// LLVM tells the overflow of a small sum from three signs. In a word, there is
/// none, and the sum is clamped.
static Value *saturateAsWords(Instruction &I) {
  auto *Sum = dyn_cast<SaturatingInst>(&I);
  if (!Sum || !isSmall(Sum) || !Sum->isSigned())
    return nullptr;
  IRBuilder<> B(&I);
  Value *Left = B.CreateSExt(Sum->getLHS(), B.getInt32Ty());
  Value *Word = B.CreateBinOp(Sum->getBinaryOp(), Left,
                              B.CreateSExt(Sum->getRHS(), B.getInt32Ty()));
  int Most = static_cast<int>(maxIntN(I.getType()->getIntegerBitWidth()));
  Word = B.CreateBinaryIntrinsic(Intrinsic::smin, Word, B.getInt32(Most));
  Word = B.CreateBinaryIntrinsic(Intrinsic::smax, Word, B.getInt32(~Most));
  return B.CreateTrunc(Word, I.getType(), "", /*IsNUW=*/false, /*IsNSW=*/true);
}

void keepArithmeticInWords(Function &F) {
  rewriteAll(F, saturateAsWords);
  SmallVector<Instruction *, 0> Steps;
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    append_range(Steps, make_pointer_range(*Block));
  {
    Widener Words(F);
    for (Instruction *I : Steps)
      Words.visit(*I);
  }
  rewriteAll(F, multiplyAsWords);
  for (Instruction &I : instructions(F))
    if (Use *Operand = findTellingOperand(I)) {
      IRBuilder<> B(&I);
      Operand->set(hideFromLLVM(B, *Operand));
    }
}

} // namespace spancc
