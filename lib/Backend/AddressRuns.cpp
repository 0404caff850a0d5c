// Unrolled, `Tile[(Row + 8) * 76]` and `In[(Row + 8) * Stride]` are a constant
// and a multiple of Stride past the access before. LLVM sees neither through
// the product, so it holds an address for each row, where one would do.
// It also parts `P[Row + (Column + 1)]` from `P[Row + Column]`, as it widens
// Row and Column each by itself to take the constant out.

#include "Optimizations.h"
#include "Polynomials.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"
#include <map>

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// A shorter run holds few registers as it is.
constexpr unsigned MinRun = 4;
/// How many accesses back to look for a neighbour.
constexpr unsigned MaxDistance = 16;

namespace {

/// A value, or the product of two.
using Term = std::tuple<Value *, Value *, Widening>;

/// An address as a sum, modulo its width.
struct Sum {
  Value *Base = nullptr;
  std::map<Term, uint64_t> Terms;
  uint64_t Offset = 0;
  /// The `8 * Stride` of `(Row + 8) * Stride`.
  Term Stride;
  uint64_t Strides = 0;
  /// Whether a constant was found inside a product.
  bool IsHidden = false;
};

class Splitter {
public:
  Splitter(Value *Address, const DataLayout &Layout);
  Sum Parts;

private:
  void add(Value *V, uint64_t Factor, Widening How, bool IsScaled = false);
  void addProduct(Instruction &I, uint64_t Factor, Widening How);
  uint64_t valueOf(const APInt &Number, Widening How) const {
    return How == Widening::Unsigned ? Number.getZExtValue()
                                     : Number.getSExtValue();
  }

  unsigned Width;
  unsigned StepsLeft = 40;
};

struct Access {
  Use *Address;
  Sum Parts;

  Instruction *instruction() const {
    return cast<Instruction>(Address->getUser());
  }
};

} // namespace

Splitter::Splitter(Value *Address, const DataLayout &Layout)
    : Width(Layout.getIndexTypeSizeInBits(Address->getType())) {
  while (auto *Element = dyn_cast<GEPOperator>(Address)) {
    for (gep_type_iterator Level = gep_type_begin(Element);
         Level != gep_type_end(Element); ++Level) {
      Value *Index = Level.getOperand();
      if (StructType *Record = Level.getStructTypeOrNull())
        Parts.Offset += Layout.getStructLayout(Record)->getElementOffset(
            cast<ConstantInt>(Index)->getZExtValue());
      else
        add(Index, Level.getSequentialElementStride(Layout), Widening::Signed);
    }
    Address = Element->getPointerOperand();
  }
  Parts.Base = Address;
}

void Splitter::add(Value *V, uint64_t Factor, Widening How, bool IsScaled) {
  unsigned Bits = V->getType()->getScalarSizeInBits();
  if (Bits >= Width)
    How = Widening::None;
  Value *Left = nullptr, *Right = nullptr;
  const APInt *Number = nullptr;
  if (Bits > 64 || !StepsLeft) {
    Parts.Terms[{V, nullptr, How}] += Factor;
    return;
  }
  --StepsLeft;
  bool IsExact = widensExactly(V, How);
  if (match(V, m_APInt(Number))) {
    Parts.Offset += Factor * valueOf(*Number, How);
    Parts.IsHidden |= IsScaled;
  } else if (How != Widening::Unsigned && match(V, m_SExtLike(m_Value(Left)))) {
    add(Left, Factor, Widening::Signed, IsScaled);
  } else if (match(V, m_ZExt(m_Value(Left)))) {
    add(Left, Factor, Widening::Unsigned, IsScaled);
  } else if (IsExact && match(V, m_AddLike(m_Value(Left), m_Value(Right)))) {
    add(Left, Factor, How, IsScaled);
    add(Right, Factor, How, IsScaled);
  } else if (IsExact && match(V, m_Mul(m_Value(Left), m_APInt(Number)))) {
    add(Left, Factor * valueOf(*Number, How), How, true);
  } else if (IsExact && match(V, m_Shl(m_Value(Left), m_APInt(Number))) &&
             Number->ult(Bits)) {
    add(Left, Factor << Number->getZExtValue(), How, true);
  } else if (IsExact && match(V, m_Mul(m_Value(), m_Value()))) {
    addProduct(*cast<Instruction>(V), Factor, How);
  } else {
    Parts.Terms[{V, nullptr, How}] += Factor;
  }
}

void Splitter::addProduct(Instruction &I, uint64_t Factor, Widening How) {
  Value *Row = I.getOperand(0), *Stride = I.getOperand(1), *First = nullptr;
  const APInt *Rows = nullptr;
  auto IsLaterRow = [&](Value *V) {
    return widensExactly(V, How) &&
           match(V, m_AddLike(m_Value(First), m_APInt(Rows)));
  };
  if (!IsLaterRow(Row))
    std::swap(Row, Stride);
  if (!Parts.Strides && IsLaterRow(Row)) {
    Row = First;
    Parts.Stride = {Stride, nullptr, How};
    Parts.Strides = Factor * valueOf(*Rows, How);
  }
  Parts.Terms[{std::min(Row, Stride), std::max(Row, Stride), How}] += Factor;
}

static bool areInOneRow(const Access &Earlier, const Access &Later) {
  return Earlier.Parts.Strides == Later.Parts.Strides &&
         Earlier.Parts.Stride == Later.Parts.Stride;
}

/// Counts the address of \p Later from that of \p Earlier. Both accesses are
/// made, so neither sum has overflowed.
static void countFrom(const Access &Earlier, const Access &Later) {
  IRBuilder<> B(Later.instruction());
  Value *Address = *Earlier.Address;
  auto *Index = cast<IntegerType>(
      B.GetInsertBlock()->getDataLayout().getIndexType(Address->getType()));
  auto Constant = [&](uint64_t Number) {
    return ConstantInt::get(Index, Number, /*IsSigned=*/false,
                            /*ImplicitTrunc=*/true);
  };
  if (uint64_t Strides = Later.Parts.Strides - Earlier.Parts.Strides) {
    auto [Stride, Unused, How] =
        (Later.Parts.Strides ? Later : Earlier).Parts.Stride;
    Address = B.CreatePtrAdd(
        Address,
        B.CreateMul(B.CreateIntCast(Stride, Index, How != Widening::Unsigned),
                    Constant(Strides)));
  }
  APInt Offset =
      Constant(Later.Parts.Offset - Earlier.Parts.Offset)->getValue();
  // LLVM joins no accesses whose offsets form a long chain.
  if (auto *Step = dyn_cast<GetElementPtrInst>(Address);
      Step && Step->isInBounds() && Step->hasAllConstantIndices()) {
    Step->accumulateConstantOffset(Step->getDataLayout(), Offset);
    Address = Step->getPointerOperand();
  }
  if (!Offset.isZero())
    Address = areInOneRow(Earlier, Later)
                  ? B.CreateInBoundsPtrAdd(Address, B.getInt(Offset))
                  : B.CreatePtrAdd(Address, B.getInt(Offset));
  Later.Address->set(Address);
}

/// Whether \p Run has enough rows that LLVM would give an address each.
static bool isWorthwhile(ArrayRef<Access> Run) {
  SmallDenseSet<std::pair<uint64_t, uint64_t>> Rows;
  const Term *Stride = nullptr;
  for (const Access &Each : Run) {
    const Sum &Parts = Each.Parts;
    if (Parts.Strides && Stride && *Stride != Parts.Stride)
      return false;
    if (Parts.Strides)
      Stride = &Parts.Stride;
    Rows.insert({Parts.Strides, Parts.IsHidden ? Parts.Offset : 0});
  }
  return Rows.size() >= MinRun;
}

void countAlongRuns(Function &F) {
  using Key = std::pair<Value *, std::map<Term, uint64_t>>;
  MapVector<Key, SmallVector<Access, 1>, std::map<Key, unsigned>> Runs;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (isa_and_nonnull<GetElementPtrInst>(getLoadStorePointerOperand(&I))) {
        Use &Address = I.getOperandUse(isa<StoreInst>(I));
        Sum Parts = Splitter(Address, F.getDataLayout()).Parts;
        Key Common(Parts.Base, std::exchange(Parts.Terms, {}));
        Runs[Common].push_back({&Address, std::move(Parts)});
      }
  Runs.remove_if([](const auto &Run) { return Run.second.size() == 1; });
  if (Runs.empty())
    return;

  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  SmallVector<WeakTrackingVH> Unused;
  auto Precedes = [&](const Access &Earlier, const Access &Later) {
    BasicBlock *From = Earlier.instruction()->getParent(),
               *To = Later.instruction()->getParent();
    return Dominators.dominates(From, To) &&
           Loops.getLoopFor(From) == Loops.getLoopFor(To);
  };
  for (ArrayRef<Access> Run : make_second_range(Runs)) {
    bool JoinsRows = isWorthwhile(Run);
    for (auto [Position, Later] : enumerate(Run))
      for (const Access &Earlier :
           reverse(Run.take_front(Position).take_back(MaxDistance)))
        if (((JoinsRows && &Earlier + 1 == &Later) ||
             areInOneRow(Earlier, Later)) &&
            Precedes(Earlier, Later)) {
          Unused.emplace_back(*Later.Address);
          countFrom(Earlier, Later);
          break;
        }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

} // namespace spancc
