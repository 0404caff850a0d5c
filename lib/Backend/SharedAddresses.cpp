// Unrolled, `if (I + K < N) use(P[Row + I + K])` computes `&P[Row + I]` under
// each of its tests. No copy comes before the others on all paths, so LLVM
// merges none, and neither does ptxas.

#include "Hoisting.h"
#include "Optimizations.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"
#include <map>

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// With fewer copies, the registers that hold the address are the dearer.
constexpr unsigned MinCopies = 3;

static bool isArithmetic(const Instruction &I) {
  return isa<GetElementPtrInst, CastInst, BinaryOperator>(I) &&
         I.getType()->isIntOrPtrTy() && !I.isIntDivRem();
}

namespace {

/// Sorts a function's arithmetic by what it computes, wherever it does so.
class Expressions {
public:
  void add(Instruction &I);
  /// The first of those that equal \p V.
  Value *first(Value *V) const { return Firsts.lookup_or(V, V); }

private:
  using Form = std::tuple<unsigned, Type *, Type *, SmallVector<Value *, 3>>;
  std::map<Form, Value *> Forms;
  DenseMap<Value *, Value *> Firsts;
};

} // namespace

void Expressions::add(Instruction &I) {
  auto *Element = dyn_cast<GetElementPtrInst>(&I);
  Form Key = {
      I.getOpcode(), I.getType(),
      Element ? Element->getSourceElementType() : nullptr,
      map_to_vector<3>(I.operand_values(), [&](Value *V) { return first(V); })};
  Firsts[&I] = Forms.try_emplace(Key, &I).first->second;
}

/// Leaves \p Kept only the promises that its equal, \p Other, makes too.
static void weaken(Value *Kept, Value *Other,
                   DenseSet<std::pair<Value *, Value *>> &Seen) {
  if (Kept == Other || !Seen.insert({Kept, Other}).second)
    return;
  auto *Step = cast<Instruction>(Kept);
  Step->andIRFlags(Other);
  for (auto [Ours, Theirs] :
       zip(Step->operand_values(), cast<User>(Other)->operand_values()))
    weaken(Ours, Theirs, Seen);
}

/// The last point before all of \p Group, unless a loop begins or ends between.
static Instruction *findPlace(ArrayRef<Instruction *> Group,
                              const DominatorTree &Dominators,
                              const LoopInfo &Loops) {
  Instruction *Place = beforeAll(Group, Dominators);
  Loop *Around = Loops.getLoopFor(Place->getParent());
  return all_of(Group,
                [&](Instruction *Member) {
                  return Loops.getLoopFor(Member->getParent()) == Around;
                })
             ? Place
             : nullptr;
}

namespace {

/// `&Array[Row + Column + Offset]`, where no sum of ints overflows.
struct Element {
  Instruction *Address;
  Value *Row, *Column;
  Type *Item;
  int64_t Offset = 0;
};

} // namespace

static std::optional<Element> matchElement(Instruction &I) {
  auto *Address = dyn_cast<GetElementPtrInst>(&I);
  Value *Row = nullptr, *Column = nullptr;
  if (!Address || Address->getNumIndices() != 1 ||
      !Address->getOperand(1)->getType()->isIntegerTy(64) ||
      !match(Address->getOperand(1),
             m_SExtLike(m_NSWAdd(m_Value(Row), m_Value(Column)))) ||
      !Row->getType()->isIntegerTy(32) || isa<Constant>(Column))
    return std::nullopt;
  Element Found = {Address, Row, Column, Address->getSourceElementType()};
  for (Value **Part : {&Found.Row, &Found.Column}) {
    Value *Rest = nullptr;
    if (const APInt *Offset = nullptr;
        match(*Part, m_NSWAddLike(m_Value(Rest), m_APInt(Offset)))) {
      *Part = Rest;
      Found.Offset += Offset->getSExtValue();
    }
  }
  return Found;
}

/// Lets \p Part of an index, which each guard may compute anew, serve all of
/// \p Group from \p Place on.
static void sharePart(Value *Part, ArrayRef<Element> Group, Instruction *Place,
                      const Expressions &Known,
                      const DominatorTree &Dominators) {
  hoist(Part, Place, Dominators);
  DenseSet<std::pair<Value *, Value *>> Seen;
  for (const Element &Member : Group)
    for (Value *Own : {Member.Row, Member.Column})
      if (Known.first(Own) == Known.first(Part))
        weaken(Part, Own, Seen);
}

void shareNeighbours(Function &F) {
  using Key = std::tuple<Value *, Type *, Value *, Value *>;
  MapVector<Key, SmallVector<Element, 3>> Groups;
  Expressions Known;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (std::optional<Element> E = matchElement(I)) {
        auto [Low, High] =
            std::minmax({Known.first(E->Row), Known.first(E->Column)});
        Groups[{I.getOperand(0), E->Item, Low, High}].push_back(*E);
      } else if (isArithmetic(I) && I.getType()->isIntegerTy(32)) {
        Known.add(I);
      }
  Groups.remove_if([](const auto &Entry) {
    // The addresses of a larger window would be held too long.
    return Entry.second.size() > 3 ||
           all_equal(map_range(Entry.second, [](const Element &Member) {
             return Member.Address->getParent();
           }));
  });
  if (Groups.empty())
    return;

  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  SmallVector<WeakTrackingVH> Unused;
  for (ArrayRef<Element> Group : make_second_range(Groups)) {
    Instruction *Place =
        findPlace(map_to_vector(Group, std::mem_fn(&Element::Address)),
                  Dominators, Loops);
    const Element &First = Group.front();
    // LLVM itself counts from a first one that is sure to be accessed.
    if (!Place || (Place == First.Address && !First.Offset &&
                   programUndefinedIfPoison(Place)))
      continue;
    IRBuilder<> B(Place);
    Value *Start = First.Address->getOperand(0);
    for (Value *Part : {First.Row, First.Column}) {
      sharePart(Part, Group, Place, Known, Dominators);
      Start =
          B.CreateGEP(First.Item, Start, B.CreateSExt(Part, B.getInt64Ty()));
    }
    for (const Element &Member : Group) {
      Member.Address->replaceAllUsesWith(
          IRBuilder<>(Member.Address)
              .CreateConstGEP1_64(First.Item, Start, Member.Offset));
      Unused.emplace_back(Member.Address);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructions(Unused);
}

void shareAddresses(Function &F) {
  Expressions Known;
  MapVector<Value *, SmallSetVector<Instruction *, 4>> Copies;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      if (isArithmetic(I))
        Known.add(I);
      if (Value *Address = getLoadStorePointerOperand(&I)) {
        auto *Element = dyn_cast<GetElementPtrInst>(Address);
        while (Element && Element->hasAllConstantIndices())
          Element = dyn_cast<GetElementPtrInst>(Element->getPointerOperand());
        if (Element)
          Copies[Known.first(Element)].insert(Element);
      }
    }
  Copies.remove_if(
      [](const auto &Group) { return Group.second.size() < MinCopies; });
  if (Copies.empty())
    return;

  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  SmallVector<WeakTrackingVH> Unused;
  for (auto &Group : make_second_range(Copies)) {
    Instruction *Kept = Group.front();
    Instruction *Place = findPlace(Group.getArrayRef(), Dominators, Loops);
    if (!Place)
      continue;
    if (Place != Kept)
      hoist(Kept, Place, Dominators);
    DenseSet<std::pair<Value *, Value *>> Seen;
    for (Instruction *Copy : drop_begin(Group)) {
      weaken(Kept, Copy, Seen);
      Copy->replaceAllUsesWith(Kept);
      Unused.emplace_back(Copy);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructions(Unused);
}

} // namespace spancc
