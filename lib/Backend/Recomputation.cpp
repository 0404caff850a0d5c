// LLVM computes an index once, however far apart its uses are, and outside of
// every loop that it can. In a kernel that is short of registers it is better
// to compute it again from values that are held anyway, as nvcc does.

#include "Lifetimes.h"
#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace llvm::PatternMatch;

/// With fewer values alive, registers keep no thread from running.
constexpr int Roomy = 28;
/// With no more, ptxas tends to make do with 64 registers.
constexpr int Moderate = 48;
constexpr int MostRegisters = 255;
/// In instructions: how far apart uses must be, and how much may be repeated.
constexpr unsigned MinGap = 40, MaxSteps = 8;

static bool isFree(const Instruction &I) {
  const auto *Element = dyn_cast<GetElementPtrInst>(&I);
  return isa<ZExtInst, SExtInst, TruncInst, AddrSpaceCastInst, PtrToIntInst>(
             I) ||
         (Element && Element->hasAllConstantIndices());
}

namespace {

/// What a register may cost where more than Limit are needed.
struct Price {
  int Limit;
  unsigned Instructions;
  unsigned LoopPercent; ///< By how much a loop may grow.
  /// Whether spills are at stake, or else only the number of threads.
  bool AvertsSpills = false;
};

/// Neighbouring uses, which share one copy.
struct Group {
  Instruction *First;
  SmallVector<Use *, 2> Uses;
  SmallVector<Instruction *, 4> Steps; ///< Operands come first.
  bool IsFirm = false; ///< Whether ptxas is kept from merging the copy again.
};

class Recomputer {
public:
  explicit Recomputer(Function &F)
      : Dominators(F), Loops(Dominators), Lives(F) {
    for (Instruction *I : Lives.order())
      for (Loop *L = Loops.getLoopFor(I->getParent()); L;
           L = L->getParentLoop())
        Sizes[L] += !isFree(*I) && !isa<PHINode, ExtractValueInst>(I);
  }
  ~Recomputer() {
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
  }
  void run(Price Most);
  void widenLate(int Limit);
  bool holdsRow() const;
  int peak() const { return Lives.peak(); }
  int leastPeak() const;

private:
  bool findSteps(Instruction &I, const Instruction *Tightest, Group &Uses,
                 unsigned Depth = 0) const;
  SmallVector<Group> groupLateUses(Instruction &I, int Limit);
  bool slowsOwnLoop(const Instruction &I, const Group &Uses,
                    unsigned Cost) const;
  bool isAffordable(Instruction &I, MutableArrayRef<Group> Groups, Price Most);
  Value *hide(IRBuilder<> &B, Value *V, std::optional<unsigned> Earlier);
  Value *reveal(Value *V) const;
  void repeat(const Group &Uses);
  void release(Instruction &I);

  DominatorTree Dominators;
  LoopInfo Loops;
  Lifetimes Lives;
  SmallVector<WeakTrackingVH> Unused;
  DenseMap<Instruction *, SmallVector<Instruction *, 2>> Repeats;
  SmallDenseMap<const Loop *, unsigned> Sizes, Growth;
  SmallPtrSet<const Value *, 16> Hidden;
};

} // namespace

static bool isWord(const Value &V) {
  return V.getType()->isIntegerTy(32) || V.getType()->isIntegerTy(64);
}

static bool isCheap(const Instruction &I) {
  return isFree(I) || isa<GetElementPtrInst>(I) ||
         (isa<ICmpInst>(I) && isWord(*I.getOperand(0))) ||
         (isa<BinaryOperator, SelectInst>(I) && !I.isIntDivRem() && isWord(I));
}

/// It takes four instructions, each waiting for another.
static bool isWideProduct(const Instruction *I) {
  auto Narrow = m_CombineOr(m_ZExtOrSExt(m_Value()), m_Constant());
  return I->getOpcode() == Instruction::Mul && I->getType()->isIntegerTy(64) &&
         !match(I, m_Mul(Narrow, Narrow));
}

static bool addsCrowdedGap(Lifetimes::Extent Before, Lifetimes::Extent After) {
  return After.Length > Before.Length + MinGap &&
         After.Crowded > Before.Crowded;
}

static unsigned costOf(ArrayRef<Instruction *> Steps) {
  return Steps.size() - count_if(make_pointee_range(Steps), isFree);
}

/// The most registers that a thread of \p F may have.
static int registerLimit(const Function &F) {
  return std::min(readBound(F, "nvvm.maxnreg", MostRegisters),
                  RegisterFile / readBound(F, "nvvm.maxntid", 1) /
                      readBound(F, "nvvm.minctasm", 1));
}

/// Lists what to repeat for \p I. It starts from values that are alive
/// anyway, at the uses or where registers are \p Tightest, or that many share.
bool Recomputer::findSteps(Instruction &I, const Instruction *Tightest,
                           Group &Uses, unsigned Depth) const {
  constexpr unsigned Many = 10;
  if (!isCheap(I) || Depth > 2 * MaxSteps)
    return false;
  for (Value *Operand : I.operand_values()) {
    auto *Source = dyn_cast<Instruction>(reveal(Operand));
    if (Source && !isImmediate(Source) &&
        !Lives.isAliveAt(Source, Uses.First) &&
        !Lives.isAliveAt(Source, Tightest) && !Source->hasNUsesOrMore(Many) &&
        !is_contained(Uses.Steps, Source) &&
        !findSteps(*Source, Tightest, Uses, Depth + 1))
      return false;
  }
  Uses.Steps.push_back(&I);
  return costOf(Uses.Steps) <= MaxSteps;
}

/// Returns the uses after the first crowded gap.
SmallVector<Group> Recomputer::groupLateUses(Instruction &I, int Limit) {
  SmallVector<Use *> Uses;
  for (Use &U : I.uses())
    if (Dominators.isReachableFromEntry(U))
      Uses.push_back(&U);
  auto PositionOf = [&](Use *U) { return Lives.position(userOf(*U)); };
  sort(Uses, [&](Use *A, Use *B) {
    return PositionOf(A) == PositionOf(B) ? userOf(*A)->comesBefore(userOf(*B))
                                          : PositionOf(A) < PositionOf(B);
  });
  SmallVector<Group> Groups;
  Lives.clear(&I);
  Lifetimes::Extent Life;
  for (Use *U : Uses) {
    if (Groups.empty()) {
      Lives.extend(&I, userOf(*U));
      Lifetimes::Extent Before = std::exchange(Life, Lives.extent(&I, Limit));
      if (!addsCrowdedGap(Before, Life))
        continue;
    }
    if (Groups.empty() ||
        PositionOf(U) > Lives.position(Groups.back().First) + MinGap ||
        (Groups.back().First != userOf(*U) &&
         !Dominators.dominates(Groups.back().First, userOf(*U))))
      Groups.push_back({userOf(*U)});
    Groups.back().Uses.push_back(U);
  }
  Lives.update(&I);
  return Groups;
}

/// Whether each trip of a loop would pay much to free the registers of \p I,
/// which it holds only within itself. A tile of sums needs them for its loads.
bool Recomputer::slowsOwnLoop(const Instruction &I, const Group &Uses,
                              unsigned Cost) const {
  constexpr unsigned MostPercent = 3;
  const Loop *Own = Loops.getLoopFor(I.getParent());
  return Own && Own->isInnermost() && Own->contains(Uses.First) &&
         100 * Cost > MostPercent * Sizes.lookup(Own) &&
         !countIn(*Own, isMatrixAccess) && !countIn(*Own, isMatrixProduct) &&
         !fillsRegisterTile(*Own);
}

bool Recomputer::isAffordable(Instruction &I, MutableArrayRef<Group> Groups,
                              Price Most) {
  const Instruction *Tightest = Lives.tightest(&I);
  unsigned Cost = 0;
  auto Grown = Growth;
  for (Group &Uses : Groups) {
    if (!findSteps(I, Tightest, Uses))
      return false;
    Cost += costOf(Uses.Steps);
    if (!Most.AvertsSpills && any_of(Uses.Steps, isWideProduct))
      return false;
    const Loop *Around = Loops.getLoopFor(Uses.First->getParent());
    bool EntersLoop = Around && !Around->contains(&I);
    // In a loop, ptxas does better when it may share and hoist the copies.
    Uses.IsFirm = !EntersLoop;
    if (EntersLoop && costOf(Uses.Steps) &&
        100 * (Grown[Around] += costOf(Uses.Steps)) >
            Most.LoopPercent * Sizes[Around])
      return false;
  }
  if (Cost > Most.Instructions * registersOf(I))
    return false;
  if (!Most.AvertsSpills && Most.LoopPercent &&
      slowsOwnLoop(I, Groups.front(), Cost))
    return false;
  Growth = std::move(Grown);
  return true;
}

/// Copies \p V: firmly if \p Earlier gives the number of repeats before it.
Value *Recomputer::hide(IRBuilder<> &B, Value *V,
                        std::optional<unsigned> Earlier) {
  if (isImmediate(V) || V->getType()->isPointerTy())
    Earlier.reset();
  CallInst *Move = numberedCopy(B, V, Hidden.size() + 1, Earlier);
  Lives.place(Move, &*B.GetInsertPoint());
  Hidden.insert(Move);
  return Move;
}

/// Sees through hide(), so that a repeat can be a step of a later one.
Value *Recomputer::reveal(Value *V) const {
  while (Hidden.contains(V))
    V = cast<CallInst>(V)->getArgOperand(0);
  return V;
}

/// The operand to hide, if any can be. A parameter is the last choice.
static Use *chooseHidden(Instruction &I) {
  Use *Chosen = nullptr;
  for (Use &Operand : I.operands())
    if (!isa<Constant>(Operand) && isWord(*Operand) &&
        (!Chosen || isImmediate(*Chosen)))
      Chosen = &Operand;
  // The code generator would merge and hoist a pointer's constant offsets.
  if (auto *Element = dyn_cast<GetElementPtrInst>(&I);
      !Chosen && Element && Element->getType()->isPointerTy() &&
      isa<Instruction>(Element->getPointerOperand()) &&
      !isImmediate(Element->getPointerOperand()) &&
      is_contained(
          {ADDRESS_SPACE_GENERIC, ADDRESS_SPACE_GLOBAL, ADDRESS_SPACE_SHARED},
          Element->getAddressSpace()))
    return &I.getOperandUse(0);
  return Chosen;
}

void Recomputer::repeat(const Group &Uses) {
  IRBuilder<> B(Uses.First);
  SmallDenseMap<Value *, Value *> Again;
  // The copies that nothing can merge. One that widens a byte is not, so the
  // step after it hides the word.
  SmallPtrSet<Value *, 4> Distinct;
  Instruction *Copy = nullptr;
  for (Instruction *Step : Uses.Steps) {
    Copy = Step->clone();
    bool Differs = false;
    for (Use &Operand : Copy->operands()) {
      Operand = reveal(Operand);
      if (Value *Known = Again.lookup(Operand)) {
        Operand = Known;
        Differs |= Distinct.contains(Known);
      } else if (auto *Source = dyn_cast<Instruction>(Operand)) {
        Lives.extend(Source, Uses.First);
      }
    }
    auto &Places = Repeats[Step];
    std::optional<unsigned> Earlier;
    if (Uses.IsFirm)
      Earlier = count_if(Places, [&](Instruction *Place) {
        return Dominators.dominates(Place->getParent(), B.GetInsertBlock());
      });
    Use *Operand = Differs ? nullptr : chooseHidden(*Copy);
    if (Operand)
      *Operand = hide(B, *Operand, Earlier);
    if (Differs || Operand)
      Distinct.insert(Copy);
    Places.push_back(Copy);
    Again[Step] = B.Insert(Copy);
    Lives.place(Copy, Uses.First);
  }
  for (Use *U : Uses.Uses)
    U->set(Copy);
  Lives.update(Copy);
}

/// Shortens the life of \p I, and if it is unused, those of its operands.
void Recomputer::release(Instruction &I) {
  Lives.update(&I);
  if (!I.use_empty() || !(isCheap(I) || Hidden.contains(&I)))
    return;
  Unused.emplace_back(&I);
  for (Use &Operand : I.operands())
    if (auto *Source = dyn_cast<Instruction>(Operand)) {
      Operand = PoisonValue::get(Source->getType());
      release(*Source);
    }
}

/// Holds 32-bit indices as they are. The instruction that makes an address of
/// one widens it at no cost.
void Recomputer::widenLate(int Limit) {
  for (Instruction *I : Lives.order()) {
    if (!isa<ZExtInst, SExtInst>(I) || I->use_empty() ||
        !I->getOperand(0)->getType()->isIntegerTy(32) ||
        !all_of(I->users(), IsaPred<GetElementPtrInst>))
      continue;
    for (Group &Uses : groupLateUses(*I, Limit)) {
      Uses.Steps = {I};
      repeat(Uses);
    }
    release(*I);
  }
}

void Recomputer::run(Price Most) {
  if (Lives.peak() <= Most.Limit)
    return;
  for (Instruction *I : reverse(Lives.order())) {
    if (!isCheap(*I) || !registersOf(*I) ||
        !addsCrowdedGap({}, Lives.extent(I, Most.Limit)))
      continue;
    SmallVector<Group> Groups = groupLateUses(*I, Most.Limit);
    if (Groups.empty() || !isAffordable(*I, Groups, Most))
      continue;
    for (const Group &Uses : Groups)
      repeat(Uses);
    release(*I);
  }
}

/// Whether many indices like `Lane + 32` and `Lane + 64` are tested or widened,
/// and held for later: as in a kernel that keeps a row in registers between its
/// loads and its stores.
bool Recomputer::holdsRow() const {
  constexpr int Many = 7;
  auto IsHeldIndex = [&](Instruction *I) {
    return match(I, m_AddLike(m_Value(), m_ConstantInt())) &&
           any_of(I->users(), IsaPred<ICmpInst, ZExtInst>) &&
           addsCrowdedGap({}, Lives.extent(I, Roomy));
  };
  return count_if(Lives.order(), IsHeldIndex) >= Many;
}

/// The registers needed if all that is cheap were repeated.
int Recomputer::leastPeak() const {
  Lifetimes Rest = Lives;
  for (Instruction *I : Rest.order())
    if (isCheap(*I))
      Rest.clear(I);
  return Rest.peak();
}

void recomputeValues(Function &F) {
  int All = registerLimit(F);
  // ptxas needs the last third for loads in flight and its own values.
  int Spilling = All * 2 / 3;
  int Limit = std::min(Moderate, Spilling);
  Recomputer State(F);
  // Where sums fill the registers, as in attention, a spilled index is cheaper
  // than a dear repeat. Those are worth it only if they decide whether any is.
  if (int Least = State.peak() > Spilling ? State.leastPeak() : 0;
      Least > Spilling) {
    State.run({Spilling, 2, 100, true});
    // At the brink of all that a thread can have, no other bound will help.
    if (All == MostRegisters && Least <= All &&
        State.peak() >= All - All / 16 && State.peak() < All + All / 8)
      State.run({Spilling, 4, 100, true});
    if (Least > All || State.peak() < All + All / 8)
      return;
  }
  bool HoldsRow = State.holdsRow();
  // What would spill comes first, and the cheap before the dear.
  for (Price Most :
       {Price{Spilling, 4, 100, true}, Price{Spilling, 32, 100, true},
        Price{Limit, 2, 2}, Price{Limit, 8, 2}})
    State.run(Most);
  if (State.peak() > Spilling)
    State.widenLate(Spilling);
  // Such a kernel waits for memory, so it gains from every further thread.
  if (HoldsRow)
    State.run({Roomy, 2, 0});
}

} // namespace spancc
