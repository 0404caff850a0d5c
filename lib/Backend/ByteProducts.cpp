// `dp4a` adds the four products of two words' bytes to a sum. It saves three
// products, and the unpacking of bytes that were loaded together.

#include "Optimizations.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr unsigned Lanes = 4;
/// How many terms ahead a product's partners are looked for.
constexpr unsigned Reach = 16;

namespace {

struct Byte {
  /// A number or vector, or the byte as a word if it came alone.
  Value *Source = nullptr;
  unsigned Place = 0;
  bool IsSigned = false;
  /// The byte as a word.
  Value *Whole = nullptr;

  bool isConstant() const { return isa<ConstantInt>(Whole); }
  bool isPacked() const { return Source != Whole; }
  bool sharesWord(const Byte &Other) const {
    return Source == Other.Source && Place / Lanes == Other.Place / Lanes;
  }
};

struct Term {
  Use *Operand;
  Byte Left, Right;
};

using Side = SmallVector<Byte, Lanes>;

} // namespace

/// The byte \p Shift bits up in \p Source, which \p Whole widens.
static Byte locate(Value *Source, uint64_t Shift, bool IsSigned, Value *Whole) {
  Value *Inner = nullptr;
  uint64_t Number = 0;
  unsigned Bits = Source->getType()->getPrimitiveSizeInBits();
  Byte Alone = {Whole, 0, IsSigned, Whole};
  if (Shift % 8 || Shift + 8 > Bits)
    return Alone;
  Byte Packed = {Source, static_cast<unsigned>(Shift / 8), IsSigned, Whole};
  if (Source->getType()->isVectorTy())
    return Bits % 32 ? Alone : Packed;
  if (match(Source, m_Trunc(m_Value(Inner))))
    return locate(Inner, Shift, IsSigned, Whole);
  if (match(Source, m_Shr(m_Value(Inner), m_ConstantInt(Number))))
    return locate(Inner, Shift + Number, IsSigned, Whole);
  if (match(Source, m_Shl(m_Value(Inner), m_ConstantInt(Number))) &&
      Number <= Shift)
    return locate(Inner, Shift - Number, IsSigned, Whole);
  if (match(Source, m_ExtractElt(m_Value(Inner), m_ConstantInt(Number))))
    return locate(Inner, Shift + Number * Bits, IsSigned, Whole);
  return Bits % 32 ? Alone : Packed;
}

static std::optional<Byte> findByte(Value *Whole) {
  Value *Inner = nullptr;
  if (auto *Number = dyn_cast<ConstantInt>(Whole))
    return Byte{Number, 0, false, Number};
  if (match(Whole, m_ZExtOrSExt(m_Value(Inner))) &&
      Inner->getType()->isIntegerTy(8))
    return locate(Inner, 0, isa<SExtInst>(Whole), Whole);
  if (match(Whole, m_And(m_Value(Inner), m_SpecificInt(255))))
    return locate(Inner, 0, false, Whole);
  if (match(Whole, m_Shr(m_Value(Inner), m_SpecificInt(24))))
    return locate(Inner, 24, isa<AShrOperator>(Whole), Whole);
  return std::nullopt;
}

static std::optional<Term> findTerm(Use &Operand) {
  Value *Left = Operand, *Right = ConstantInt::get(Left->getType(), 1);
  if (uint64_t Shift = 0;
      match(Operand.get(),
            m_OneUse(m_Shl(m_Value(Left), m_ConstantInt(Shift)))) &&
      Shift < 8)
    Right = ConstantInt::get(Left->getType(), 1U << Shift);
  else if (!match(Operand.get(),
                  m_OneUse(m_Mul(m_Value(Left), m_Value(Right)))))
    Left = Operand;
  auto First = findByte(Left), Second = findByte(Right);
  if (!First || !Second || First->isConstant())
    return std::nullopt;
  return Term{&Operand, *First, *Second};
}

/// Whether one kind of byte holds all of \p Bytes, and whether it is signed.
static std::optional<bool> findSign(ArrayRef<Byte> Bytes) {
  for (bool IsSigned : {false, true})
    if (all_of(Bytes, [&](const Byte &Each) {
          auto *Number = dyn_cast<ConstantInt>(Each.Whole);
          return !Number    ? Each.IsSigned == IsSigned
                 : IsSigned ? Number->getValue().isSignedIntN(8)
                            : Number->getValue().isIntN(8);
        }))
      return IsSigned;
  return std::nullopt;
}

/// Whether \p Bytes are a word as it stands, or its start.
static bool isInPlace(ArrayRef<Byte> Bytes) {
  return all_of(enumerate(Bytes), [&](auto Each) {
    return Each.value().sharesWord(Bytes[0]) &&
           Each.value().Place % Lanes == Each.index();
  });
}

/// The instructions that packing \p Bytes takes, less those of unpacking them.
/// Other products that use the same bytes bear their part.
static float packingCost(ArrayRef<Byte> Bytes, const BasicBlock *Block) {
  if (Bytes[0].isConstant())
    return 0;
  float Cost = 0;
  for (auto [Index, Each] : enumerate(Bytes)) {
    auto *Unpacking = cast<Instruction>(Each.Whole);
    bool IsJoined = Index && !isInPlace(Bytes) &&
                    (Index == 1 || !Each.sharesWord(Bytes[Index - 1]));
    bool IsSaved = Each.isPacked() && Unpacking->getParent() == Block;
    Cost += static_cast<float>(IsJoined - IsSaved) /
            static_cast<float>(Unpacking->getNumUses());
  }
  return Cost;
}

static Value *wordOf(IRBuilderBase &B, const Byte &Part) {
  unsigned Words = Part.Source->getType()->getPrimitiveSizeInBits() / 32;
  if (Words == 1)
    return B.CreateBitCast(Part.Source, B.getInt32Ty());
  return B.CreateExtractElement(
      B.CreateBitCast(Part.Source, FixedVectorType::get(B.getInt32Ty(), Words)),
      Part.Place / Lanes);
}

/// A word that starts with \p Bytes. Only constants are followed by zeros.
static Value *pack(IRBuilderBase &B, ArrayRef<Byte> Bytes) {
  if (Bytes[0].isConstant()) {
    APInt Word(32, 0);
    for (auto [Index, Each] : enumerate(Bytes))
      Word.insertBits(cast<ConstantInt>(Each.Whole)->getValue().trunc(8),
                      8 * Index);
    return B.getInt(Word);
  }
  Value *Word = wordOf(B, Bytes[0]);
  if (isInPlace(Bytes))
    return Word;
  constexpr unsigned Unmoved = 0x3210;
  APInt Choices(32, (Unmoved & ~15U) | Bytes[0].Place % Lanes);
  for (unsigned Index = 1; Index < Bytes.size(); ++Index) {
    Choices.insertBits(Lanes + Bytes[Index].Place % Lanes, 4 * Index, 4);
    if (Index + 1 < Bytes.size() && Bytes[Index].sharesWord(Bytes[Index + 1]))
      continue;
    Word =
        B.CreateIntrinsic(Intrinsic::nvvm_prmt,
                          {Word, wordOf(B, Bytes[Index]), B.getInt(Choices)});
    Choices = Unmoved;
  }
  return Word;
}

static bool comesFirst(const Term &A, const Term &B) {
  return cast<Instruction>(A.Operand->getUser())
      ->comesBefore(cast<Instruction>(B.Operand->getUser()));
}

/// Replaces the terms of \p Group by one `dp4a`, if that takes fewer steps.
static void joinIfShorter(SmallVector<Term, Lanes> Group,
                          SmallVectorImpl<WeakTrackingVH> &Unused) {
  if (Group.size() < (Group[0].Right.isConstant() ? 2 : Lanes))
    return;
  auto *Last =
      cast<Instruction>(max_element(Group, comesFirst)->Operand->getUser());
  sort(Group, [](const Term &A, const Term &B) {
    return std::pair(A.Left.Place, A.Right.Place) <
           std::pair(B.Left.Place, B.Right.Place);
  });
  Side Left, Right;
  float Cost = 1;
  for (const Term &Each : Group) {
    Left.push_back(Each.Left);
    Right.push_back(Each.Right);
    // One addition takes two terms.
    Cost -= Each.Operand->get() == Each.Left.Whole ? 0.5F : 1;
  }
  auto LeftSign = findSign(Left), RightSign = findSign(Right);
  if (!LeftSign || !RightSign ||
      Cost + packingCost(Left, Last->getParent()) +
              packingCost(Right, Last->getParent()) >
          -1)
    return;
  constexpr Intrinsic::ID Kinds[2][2] = {
      {Intrinsic::nvvm_idp4a_u_u, Intrinsic::nvvm_idp4a_u_s},
      {Intrinsic::nvvm_idp4a_s_u, Intrinsic::nvvm_idp4a_s_s}};
  IRBuilder<> B(Last->getNextNode());
  CallInst *Sum = B.CreateIntrinsic(Kinds[*LeftSign][*RightSign],
                                    {pack(B, Left), pack(B, Right), Last});
  Last->replaceUsesWithIf(Sum, [&](Use &U) { return U.getUser() != Sum; });
  for (const Term &Each : Group) {
    Unused.emplace_back(Each.Operand->get());
    Each.Operand->set(B.getInt32(0));
  }
}

/// How well \p Next suits a word that starts with \p First; zero if not at all.
static unsigned likeness(const Byte &First, const Byte &Next) {
  if (First.isConstant() || Next.isConstant())
    return First.isConstant() && Next.isConstant();
  if (First.IsSigned != Next.IsSigned)
    return 0;
  return First.sharesWord(Next) ? 3 : 1;
}

/// Takes the first of \p Terms and up to three that go with it.
static SmallVector<Term, Lanes> takeGroup(MutableArrayRef<Term> &Terms) {
  Term First = Terms.front();
  auto Score = [&](const Term &Next) {
    return likeness(First.Left, Next.Left) * likeness(First.Right, Next.Right);
  };
  MutableArrayRef<Term> Near = Terms.take_front(Reach);
  unsigned Best = 1;
  for (Term &Next : Near.drop_front()) {
    if (Term Turned{Next.Operand, Next.Right, Next.Left};
        Score(Turned) > Score(Next))
      Next = Turned;
    Best = std::max(Best, Score(Next));
  }
  SmallVector<Term, Lanes> Group = {First};
  for (Term &Next : Near.drop_front())
    if (Group.size() < Lanes && Score(Next) == Best) {
      Group.push_back(Next);
      std::rotate(Near.begin(), &Next, &Next + 1);
    }
  Terms = Terms.drop_front(Group.size());
  return Group;
}

/// Whether \p V is a sum that only a sum in its block goes on with.
static bool isPartialSum(Value *V) {
  return match(V, m_OneUse(m_Add(m_Value(), m_Value()))) &&
         match(V->user_back(), m_Add(m_Value(), m_Value())) &&
         cast<Instruction>(V)->getParent() ==
             cast<Instruction>(V->user_back())->getParent();
}

/// The products of bytes in the sum that ends at \p Total, in their order.
static SmallVector<Term> findTerms(Instruction &Total) {
  SmallVector<Instruction *> Sums = {&Total};
  SmallVector<Term> Terms;
  for (unsigned Done = 0; Done < Sums.size(); ++Done)
    for (Use &Operand : Sums[Done]->operands())
      if (isPartialSum(Operand))
        Sums.push_back(cast<Instruction>(Operand));
      else if (auto Found = findTerm(Operand))
        Terms.push_back(*Found);
  // A sum may overflow once its terms are in another order.
  if (Terms.size() > 1)
    for (Instruction *Sum : Sums)
      Sum->dropPoisonGeneratingFlags();
  sort(Terms, comesFirst);
  return Terms;
}

void joinByteProducts(Function &F) {
  SmallVector<WeakTrackingVH> Unused;
  for (Instruction &I : instructions(F)) {
    if (I.getOpcode() != Instruction::Add || !I.getType()->isIntegerTy(32) ||
        isPartialSum(&I))
      continue;
    SmallVector<Term> Terms = findTerms(I);
    for (MutableArrayRef<Term> Rest = Terms; Rest.size() > 1;)
      joinIfShorter(takeGroup(Rest), Unused);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

} // namespace spancc
