// Unrolled, `if (Lane + 32 * K < Width)` takes an addition and a comparison for
// each K. The room that is left between Lane and Width serves them all: each
// test compares it with a constant.

#include "Hoisting.h"
#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "Queries.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Fewer tests do not repay the margin's own instructions.
constexpr unsigned MinTests = 4;
/// A thread has seven predicates, and the first index has a test too.
constexpr unsigned MaxHeld = 6;

namespace {

/// The first index, the bound, the intrinsic that takes their maximum, and
/// whether a narrower index is widened with its sign.
using Range = std::tuple<Value *, Value *, Intrinsic::ID, char>;

struct Test {
  Use *Answer;              ///< Of the comparison.
  CmpInst::Predicate Holds; ///< Between the offset and the margin.
  uint32_t Offset;
  /// How many barriers and shuffles come before it.
  unsigned Meetings = 0;
};

} // namespace

/// Reads the comparison in \p Answer as a test of its operand \p Side, if that
/// is a sum which cannot overflow and is computed only to be tested.
static std::optional<std::pair<Range, Test>> readTest(Use &Answer,
                                                      unsigned Side) {
  auto &Compare = *cast<ICmpInst>(Answer);
  Value *Index = Compare.getOperand(Side), *First = nullptr;
  Value *Bound = Compare.getOperand(1 - Side);
  CmpPredicate Holds =
      Side ? Compare.getSwappedCmpPredicate() : Compare.getCmpPredicate();
  uint64_t Offset = 0;
  auto Signed = m_NSWAddLike(m_Value(First), m_ConstantInt(Offset));
  auto Unsigned = m_NUWAddLike(m_Value(First), m_ConstantInt(Offset));
  // Widened without a sign, a sum overflows in neither sense.
  bool IsSigned =
      CmpInst::isSigned(Holds.getPreferredSignedPredicate()) &&
      match(Index, m_CombineOr(m_SExtOrSelf(Signed), m_ZExt(Unsigned)));
  bool IsUnsigned =
      CmpInst::isUnsigned(Holds) && match(Index, m_ZExtOrSelf(Unsigned));
  if (!(IsSigned || IsUnsigned) || isa<Constant>(Bound) ||
      !is_contained({32U, 64U}, Index->getType()->getScalarSizeInBits()) ||
      !Index->getType()->isIntegerTy() ||
      First->getType()->getIntegerBitWidth() < 32 || !Offset ||
      !isUInt<31>(Offset) || !all_of(Index->users(), IsaPred<ICmpInst>))
    return std::nullopt;
  return {{{First, Bound, IsSigned ? Intrinsic::smax : Intrinsic::umax,
            isa<SExtInst>(Index)},
           {&Answer, ICmpInst::getUnsignedPredicate(Holds),
            static_cast<uint32_t>(Offset)}}};
}

/// The margin has no sign. It is zero if the first index is past the bound, and
/// is cut to what 32 bits hold, as no offset is that large.
static Value *measureMargin(Range Between, Instruction *Before) {
  auto [Start, Bound, Maximum, HasSign] = Between;
  IRBuilder<> B(Before);
  Value *First = B.CreateIntCast(Start, Bound->getType(), HasSign);
  Value *Margin =
      B.CreateSub(B.CreateBinaryIntrinsic(Maximum, Bound, First), First);
  if (Margin->getType()->isIntegerTy(32))
    return Margin;
  return B.CreateTrunc(
      B.CreateBinaryIntrinsic(Intrinsic::umin, Margin, B.getInt64(UINT32_MAX)),
      B.getInt32Ty());
}

static bool hasEnoughOffsets(ArrayRef<Test> Tests) {
  SmallDenseSet<uint32_t, 16> Offsets;
  for (const Test &Each : Tests)
    Offsets.insert(Each.Offset);
  return Offsets.size() >= MinTests;
}

/// Splits \p Tests where they begin to be repeated, as for a row's stores
/// after its loads. A few tests are rather held, until the threads meet: the
/// loads under them can then overlap.
static SmallVector<ArrayRef<Test>> splitIntoRounds(ArrayRef<Test> Tests) {
  SmallVector<ArrayRef<Test>> Rounds;
  while (!Tests.empty()) {
    SmallDenseSet<uint32_t, 16> Seen;
    ArrayRef<Test> Round = Tests.take_while([&](const Test &Next) {
      return Seen.insert(Next.Offset).second || Seen.size() < MinTests ||
             (Seen.size() <= MaxHeld &&
              Next.Meetings == Tests.front().Meetings) ||
             Next.Offset == std::prev(&Next)->Offset;
    });
    Rounds.push_back(Round);
    Tests = Tests.drop_front(Round.size());
  }
  return Rounds;
}

static auto placesOf(ArrayRef<Test> Tests) {
  return map_range(Tests, [](const Test &Each) {
    return cast<Instruction>(Each.Answer->getUser());
  });
}

/// An unsigned `Row + (Lane + 32 * K)` may wrap, so the constant stays in the
/// index. Added last, it leaves `Lane + 32 * K` to the test alone.
static void addOffsetsLast(Function &F) {
  using Terms = std::pair<Value *, Value *>;
  MapVector<Terms, SmallVector<std::pair<Instruction *, Value *>>> Sums;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      Value *Index = nullptr, *First = nullptr, *Row = nullptr;
      ConstantInt *Offset = nullptr;
      auto Tested = m_CombineAnd(
          m_Value(Index), m_AddLike(m_Value(First), m_ConstantInt(Offset)));
      if (I.getType()->isIntegerTy(32) &&
          match(&I, m_c_Add(Tested, m_Value(Row))) && !isa<Constant>(Row) &&
          any_of(Index->users(), IsaPred<ICmpInst>))
        Sums[{First, Row}].emplace_back(&I, Offset);
    }
  Sums.remove_if([](auto &Group) { return Group.second.size() < MinTests; });
  if (Sums.empty())
    return;
  DominatorTree Dominators(F);
  for (auto &[Both, Group] : Sums) {
    Value *Start = IRBuilder<>(beforeAll(make_first_range(Group), Dominators))
                       .CreateAdd(Both.first, Both.second);
    for (auto [Sum, Offset] : Group) {
      Sum->dropPoisonGeneratingFlags();
      Sum->setOperand(0, Start);
      Sum->setOperand(1, Offset);
    }
  }
}

void testMargins(Function &F) {
  addOffsetsLast(F);
  MapVector<Range, SmallVector<Test>> Ranges;
  unsigned Meetings = 0;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      Meetings += isCollective(I);
      for (Use &Answer : I.operands())
        if (isa<ICmpInst>(Answer) && !isa<PHINode>(I))
          for (unsigned Side : {0, 1})
            if (auto Found = readTest(Answer, Side)) {
              Found->second.Meetings = Meetings;
              Ranges[Found->first].push_back(Found->second);
              break;
            }
    }
  Ranges.remove_if([](auto &Group) { return !hasEnoughOffsets(Group.second); });
  if (Ranges.empty())
    return;
  DominatorTree Dominators(F);
  SmallVector<WeakTrackingVH> Unused;
  for (auto &[Between, Tests] : Ranges) {
    Value *Margin =
        measureMargin(Between, beforeAll(placesOf(Tests), Dominators));
    for (auto [Number, Round] : enumerate(splitIntoRounds(Tests))) {
      IRBuilder<> B(beforeAll(placesOf(Round), Dominators));
      // Or ptxas would hold the answers of the round before.
      Value *Own =
          Number ? numberedCopy(B, Margin, Number, Number - 1) : Margin;
      for (const Test &Each : Round) {
        B.SetInsertPoint(cast<Instruction>(Each.Answer->getUser()));
        Unused.emplace_back(*Each.Answer);
        *Each.Answer = B.CreateICmp(CmpInst::getSwappedPredicate(Each.Holds),
                                    Own, B.getInt32(Each.Offset));
      }
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

} // namespace spancc
