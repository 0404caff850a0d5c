// A stencil spells out `A[((Z - 1) * NY + Y) * NX + X]` for each neighbour,
// which takes up to ten instructions. Each is a few sizes away from the centre,
// and from there a row takes one or two.

#include "Hoisting.h"
#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "Polynomials.h"
#include "Preview.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/Local.h"
#include <numeric>

namespace spancc {

using namespace llvm;

/// How many sizes may lie between a neighbour and the centre.
constexpr unsigned MaxStrides = 2;
constexpr unsigned MinPoints = 3;

namespace {

struct Point {
  Instruction *Access;
  /// The part of its address that all the block's threads share.
  Polynomial Shift;
  uint64_t Offset;

  Use &address() const { return Access->getOperandUse(isa<StoreInst>(Access)); }
};

class Rewriter {
public:
  explicit Rewriter(Function &F)
      : Blocks(F), After(F), Sums(F.getDataLayout()) {}
  ~Rewriter() { RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused); }
  void add(Instruction &Access);
  void run();

private:
  bool isCertain(const Point &Later, Instruction *Place) const;
  const Point *findCentre(ArrayRef<Point> Points, Instruction *Place) const;
  bool isNear(const Polynomial &Distance, Instruction *Place) const;
  Instruction *findPlace(ArrayRef<const Point *> Row, BasicBlock *Top) const;
  Value *move(IRBuilderBase &B, Value *Address, const Monomial &Term,
              int64_t Factor, int64_t Unit) const;
  void rewrite(ArrayRef<Point> Points);

  Flow Blocks;
  PostDominatorTree After;
  Expander Sums;
  /// An array, a loop, and the part of the address that is a thread's own.
  using Key = std::tuple<Value *, Loop *, Polynomial>;
  MapVector<Key, SmallVector<Point, 1>, std::map<Key, unsigned>> Stencils;
  SmallVector<WeakTrackingVH> Unused;
};

} // namespace

/// Whether \p L spends much on addresses. The seven points of the smallest star
/// cost little in 32 bits.
static bool hasCostlyAddresses(const Loop &L) {
  constexpr unsigned SmallestStar = 7;
  auto MultipliesWide = [](const Instruction &I) {
    return I.getOpcode() == Instruction::Mul && I.getType()->isIntegerTy(64) &&
           !isa<Constant>(I.getOperand(1));
  };
  return countIn(L, MultipliesWide) ||
         countIn(L, isGlobalLoad) > SmallestStar * countIn(L, mayWriteGlobal);
}

void Rewriter::add(Instruction &Access) {
  Loop *L = Blocks.Loops.getLoopFor(Access.getParent());
  if (L && !L->isInnermost())
    return;
  Point Next{&Access};
  auto [Array, Bytes] = Sums.expand(Next.address());
  Polynomial Own;
  for (const auto &[Term, Factor] : Bytes) {
    bool IsShared = all_of(Term, [&](unsigned Number) {
      Value *V = Sums.factor(Number).first;
      return isUniform(V) && (!L || L->isLoopInvariant(V));
    });
    (Term.empty() ? Next.Offset : (IsShared ? Next.Shift : Own)[Term]) = Factor;
  }
  Stencils[{Array, L, Own}].push_back(Next);
}

/// Whether a thread at \p Place goes on to \p Later, whose index thus does not
/// overflow.
bool Rewriter::isCertain(const Point &Later, Instruction *Place) const {
  BasicBlock *Last = Later.Access->getParent();
  if (!After.dominates(Last, Place->getParent()))
    return false;
  const Loop *L = Blocks.Loops.getLoopFor(Last);
  SmallSetVector<BasicBlock *, 16> Between;
  Between.insert(Place->getParent());
  for (unsigned Index = 0; Index < Between.size(); ++Index) {
    BasicBlock *Block = Between[Index];
    if (Blocks.Loops.getLoopFor(Block) != L ||
        !all_of(make_range(Index ? Block->begin() : Place->getIterator(),
                           Block == Last ? Later.Access->getIterator()
                                         : Block->end()),
                std::mem_fn(&Instruction::willReturn)))
      return false;
    if (Block == Last)
      continue;
    // The next trip has other indices.
    if (L && L->isLoopLatch(Block))
      return false;
    Between.insert_range(successors(Block));
  }
  return true;
}

/// The point with the simplest address that can be had at \p Place.
const Point *Rewriter::findCentre(ArrayRef<Point> Points,
                                  Instruction *Place) const {
  auto Cost = [](const Point &P) { return 2 * P.Shift.size() + !!P.Offset; };
  const Point *Best = nullptr;
  for (const Point &Next : Points)
    if ((!Best || Cost(Next) < Cost(*Best)) &&
        Preview(Place, Blocks.Dominators).knows(Next.address()) &&
        isCertain(Next, Place))
      Best = &Next;
  return Best;
}

/// Whether \p Distance is a few sizes, which can be had at \p Place.
bool Rewriter::isNear(const Polynomial &Distance, Instruction *Place) const {
  Preview Here(Place, Blocks.Dominators);
  return Distance.size() <= MaxStrides && all_of(Distance, [&](auto &Part) {
           return isInt<32>(Part.second) &&
                  all_of(Part.first, [&](unsigned Number) {
                    return Here.knows(Sums.factor(Number).first);
                  });
         });
}

/// Moves \p Address by \p Factor times \p Term, a whole number of \p Unit.
Value *Rewriter::move(IRBuilderBase &B, Value *Address, const Monomial &Term,
                      int64_t Factor, int64_t Unit) const {
  constexpr int64_t MaxSteps = 8;
  auto [Size, How] = Sums.factor(Term.front());
  // This fuses with the sum. LLVM would share one product between two rows.
  if (Term.size() == 1 && How == Widening::Signed &&
      Size->getType()->isIntegerTy(32))
    return B.CreatePtrAdd(Address, opaqueProduct(B, Size, Factor));
  Value *Stride = Sums.emit(B, Term);
  int64_t Steps = Factor / Unit;
  if (std::abs(Steps) > MaxSteps)
    return B.CreatePtrAdd(Address, B.CreateMul(Stride, B.getInt64(Factor)));
  Value *Step = B.CreateMul(Stride, B.getInt64(Unit));
  if (Steps < 0)
    Step = B.CreateNeg(Step);
  for ([[maybe_unused]] int64_t Each : seq(std::abs(Steps)))
    Address = B.CreatePtrAdd(Address, Step);
  return Address;
}

/// A place for the address of \p Row that all threads from \p Top pass, so that
/// later rows can share its steps.
Instruction *Rewriter::findPlace(ArrayRef<const Point *> Row,
                                 BasicBlock *Top) const {
  Instruction *Place =
      beforeAll(map_range(Row, std::mem_fn(&Point::Access)), Blocks.Dominators);
  while (!After.dominates(Place->getParent(), Top))
    Place = Blocks.Dominators.getNode(Place->getParent())
                ->getIDom()
                ->getBlock()
                ->getTerminator();
  return Place;
}

void Rewriter::rewrite(ArrayRef<Point> Points) {
  Instruction *Place = beforeAll(map_range(Points, std::mem_fn(&Point::Access)),
                                 Blocks.Dominators);
  const Point *Centre = findCentre(Points, Place);
  if (!Centre)
    return;
  MapVector<Polynomial, SmallVector<const Point *>,
            std::map<Polynomial, unsigned>>
      Rows;
  for (const Point &Next : Points) {
    Polynomial Distance = Next.Shift;
    addMultiple(Distance, Centre->Shift, -1);
    if (isNear(Distance, Place))
      Rows[Distance].push_back(&Next);
  }
  // AddressRuns is enough for one row without guards.
  auto BlockOf = [](const Point &P) { return P.Access->getParent(); };
  if (Rows.size() < 2 && all_equal(map_range(Points, BlockOf)))
    return;
  std::map<Monomial, int64_t> Units;
  for (const Polynomial &Distance : make_first_range(Rows))
    for (const auto &[Term, Factor] : Distance)
      Units[Term] = std::gcd(Units[Term], int64_t(Factor));
  size_t Sizes = 0;
  for (const Monomial &Term : make_first_range(Units))
    Sizes += Term.size();
  // A walk along one size has its pointers from RunningPointers or AddressRuns.
  if (const Loop *L = Blocks.Loops.getLoopFor(BlockOf(*Centre));
      L && (Sizes < 2 || !hasCostlyAddresses(*L)))
    return;
  Value *Start = Centre->address();
  hoist(Start, Place, Blocks.Dominators);
  for (const auto &[Distance, Row] : Rows) {
    IRBuilder<> B(findPlace(Row, Place->getParent()));
    auto Terms = to_vector_of<std::pair<Monomial, int64_t>>(Distance);
    // The rows of a plane share the first move.
    sort(Terms, [](const auto &Left, const auto &Right) {
      return std::pair(Left.first.size(), Left.first) >
             std::pair(Right.first.size(), Right.first);
    });
    Value *Address = Start;
    for (const auto &[Term, Factor] : Terms) {
      for (unsigned Number : Term)
        hoist(Sums.factor(Number).first, &*B.GetInsertPoint(),
              Blocks.Dominators);
      Address = move(B, Address, Term, Factor, Units[Term]);
    }
    for (const Point *Next : Row) {
      uint64_t Offset = Next->Offset - Centre->Offset;
      Unused.emplace_back(Next->address());
      B.SetInsertPoint(Next->Access);
      Next->address() =
          Offset ? B.CreatePtrAdd(Address, B.getInt64(Offset)) : Address;
    }
  }
}

void Rewriter::run() {
  for (ArrayRef<Point> Points : make_second_range(Stencils))
    if (Points.size() >= MinPoints && Blocks.IsReducible)
      rewrite(Points);
}

void countFromCentres(Function &F) {
  if (isLarge(F))
    return;
  SmallVector<Instruction *> Accesses;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (isa<LoadInst, StoreInst>(I) &&
          getLoadStoreAddressSpace(&I) == NVPTXAS::ADDRESS_SPACE_GLOBAL)
        Accesses.push_back(&I);
  if (Accesses.size() < MinPoints)
    return;
  Rewriter State(F);
  for (Instruction *Access : Accesses)
    State.add(*Access);
  State.run();
}

} // namespace spancc
