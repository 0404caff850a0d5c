// LLVM computes an index once, however far apart its uses are, and outside of
// every loop that it can. In a kernel that is short of registers it is better
// to compute it again from values that are held anyway, as nvcc does.

#include "Optimizations.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/Local.h"
#include <numeric>

namespace spancc {

using namespace llvm;

/// With fewer values alive, ptxas has registers enough.
constexpr int Crowded = 64;
/// In instructions: how far apart uses must be, and how much may be repeated.
constexpr unsigned MinGap = 40, MaxSteps = 4;

namespace {

/// Lifetimes are spans of the blocks laid end to end. They only guide the
/// choice: a value's operands can be used wherever it can.
class Recomputer {
public:
  Recomputer(Function &F, LoopInfo &Loops, DominatorTree &Dominators);
  void run();

private:
  struct PlacedUse {
    unsigned End; ///< Until when it keeps the value alive.
    unsigned Position;
    Use *Operand;
  };

  PlacedUse place(Use &U) const;
  bool exceeds(unsigned From, unsigned To, int Limit) const;
  bool findSteps(Instruction &I, unsigned Until,
                 SmallVectorImpl<Instruction *> &Steps) const;
  Value *hide(IRBuilder<> &B, Value *V);
  Instruction *repeat(ArrayRef<Instruction *> Steps, Instruction *Before);
  void shorten(Instruction &I);

  LoopInfo &Loops;
  DominatorTree &Dominators;
  int Spilling;
  std::vector<Instruction *> Order;
  DenseMap<const Value *, unsigned> Positions, Ends;
  DenseMap<const Loop *, unsigned> LoopEnds;
  std::vector<int> Alive;
  SmallVector<WeakTrackingVH> Replaced;
  unsigned Hidden = 0;
};

} // namespace

static bool isFree(const Instruction &I) {
  const auto *Element = dyn_cast<GetElementPtrInst>(&I);
  return isa<ZExtInst, SExtInst, TruncInst, AddrSpaceCastInst>(I) ||
         (Element && Element->hasAllConstantIndices());
}

static bool isWord(const Value &V) {
  return V.getType()->isIntegerTy(32) || V.getType()->isIntegerTy(64);
}

static bool isCheap(const Instruction &I) {
  return isFree(I) || isa<GetElementPtrInst>(I) ||
         (isa<BinaryOperator>(I) && !I.isIntDivRem() && isWord(I));
}

static int registersOf(const Instruction &I) {
  Type *Result = I.getType();
  if (!Result->isSized() || Result->isIntegerTy(1) || Result->isStructTy())
    return 0;
  if (Result->isPointerTy() &&
      stateSpaceOf(&I) == NVPTXAS::ADDRESS_SPACE_SHARED)
    return 1;
  return divideCeil(I.getDataLayout().getTypeStoreSize(Result), 4);
}

/// The most registers that a thread of \p F may have.
static unsigned registerLimit(const Function &F) {
  auto Read = [&](StringRef Name, unsigned Default) {
    unsigned Value = 0;
    F.getFnAttribute(Name).getValueAsString().split(',').first.getAsInteger(
        10, Value);
    return Value ? Value : Default;
  };
  return std::min(Read("nvvm.maxnreg", 255),
                  65536 / Read("nvvm.maxntid", 1) / Read("nvvm.minctasm", 1));
}

static Instruction *userOf(const Use &U) {
  auto *Phi = dyn_cast<PHINode>(U.getUser());
  return Phi ? Phi->getIncomingBlock(U)->getTerminator()
             : cast<Instruction>(U.getUser());
}

/// A use in a loop keeps a value from outside alive until the loop's end.
Recomputer::PlacedUse Recomputer::place(Use &U) const {
  unsigned Position = Positions.lookup(userOf(U)), End = Position;
  for (const Loop *L = Loops.getLoopFor(userOf(U)->getParent());
       L && !L->contains(cast<Instruction>(U.get())); L = L->getParentLoop())
    End = LoopEnds.lookup(L);
  return {End, Position, &U};
}

Recomputer::Recomputer(Function &F, LoopInfo &Loops, DominatorTree &Dominators)
    : Loops(Loops), Dominators(Dominators),
      // ptxas needs the last third for loads in flight and its own values.
      Spilling(registerLimit(F) * 2 / 3) {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    for (Instruction &I : *Block) {
      Positions[&I] = Order.size();
      Order.push_back(&I);
    }
    for (Loop *L = Loops.getLoopFor(Block); L; L = L->getParentLoop())
      LoopEnds[L] = Order.size() - 1;
  }
  Alive.resize(Order.size());
  for (auto [Position, I] : enumerate(Order)) {
    unsigned End = Position;
    for (Use &U : I->uses())
      End = std::max(End, place(U).End);
    Ends[I] = End;
    int Registers = registersOf(*I);
    Alive[Position] += Registers;
    Alive[End] -= Registers;
  }
  std::partial_sum(Alive.begin(), Alive.end(), Alive.begin());
}

bool Recomputer::exceeds(unsigned From, unsigned To, int Limit) const {
  return To > From + MinGap &&
         std::any_of(&Alive[From], &Alive[To],
                     [=](int Registers) { return Registers > Limit; });
}

/// Lists what to repeat for \p I, operands first. It starts from values that
/// live until then anyway, or that many share.
bool Recomputer::findSteps(Instruction &I, unsigned Until,
                           SmallVectorImpl<Instruction *> &Steps) const {
  constexpr unsigned Many = 6;
  if (!isCheap(I))
    return false;
  for (Value *Operand : I.operand_values()) {
    auto *Source = dyn_cast<Instruction>(Operand);
    if (Source && Ends.lookup(Source) < Until &&
        !Source->hasNUsesOrMore(Many) && !is_contained(Steps, Source) &&
        !findSteps(*Source, Until, Steps))
      return false;
  }
  Steps.push_back(&I);
  return Steps.size() - count_if(make_pointee_range(Steps), isFree) <= MaxSteps;
}

/// The code generator would merge the copies again, if it could see that their
/// operands are the same. ptxas removes the move.
Value *Recomputer::hide(IRBuilder<> &B, Value *V) {
  bool IsWide = V->getType()->isIntegerTy(64);
  std::string Text = IsWide ? "mov.b64 $0, $1;" : "mov.b32 $0, $1;";
  CallInst *Move = B.CreateCall(
      InlineAsm::get(FunctionType::get(V->getType(), V->getType(), false),
                     Text + " // copy " + std::to_string(++Hidden),
                     IsWide ? "=l,l" : "=r,r", /*hasSideEffects=*/false),
      V);
  Move->setDoesNotAccessMemory();
  Move->setDoesNotThrow();
  Move->addFnAttr(Attribute::WillReturn);
  return Move;
}

Instruction *Recomputer::repeat(ArrayRef<Instruction *> Steps,
                                Instruction *Before) {
  IRBuilder<> B(Before);
  SmallDenseMap<Value *, Value *> Again;
  for (Instruction *Step : Steps) {
    Instruction *Copy = Step->clone();
    for (Use &Operand : Copy->operands()) {
      if (!Again.contains(Operand) && !isa<Constant>(Operand) &&
          isWord(*Operand))
        Again[Operand] = hide(B, Operand);
      Operand = Again.lookup_or(Operand, Operand);
    }
    Again[Step] = B.Insert(Copy);
  }
  unsigned Position = Positions.lookup(Before);
  for (Value *Made : make_second_range(Again))
    Positions[Made] = Position;
  return cast<Instruction>(Again[Steps.back()]);
}

/// Gives copies to the uses after the first crowded gap.
void Recomputer::shorten(Instruction &I) {
  auto Uses = map_to_vector(I.uses(), [&](Use &U) { return place(U); });
  sort(Uses, [](const PlacedUse &A, const PlacedUse &B) {
    return std::tie(A.End, A.Position) < std::tie(B.End, B.Position);
  });
  unsigned Previous = Positions[&I];
  ArrayRef<PlacedUse> Late = Uses;
  while (!Late.empty() &&
         !exceeds(Previous, Late.front().End, std::min(Crowded, Spilling)))
    Previous = std::max(Previous, Late.consume_front().End);
  SmallVector<Instruction *> Steps;
  if (Late.empty() || !findSteps(I, Late.back().End, Steps))
    return;
  // Work that goes back into a loop is only worth it in place of a spill.
  if (any_of(Late, [](const PlacedUse &U) { return U.End != U.Position; }) &&
      !all_of(make_pointee_range(Steps), isFree) &&
      !exceeds(Previous, Late.back().End, Spilling))
    return;
  Instruction *Copy = nullptr;
  for (const PlacedUse &U : Late) {
    if (!Copy || U.Position > Positions[Copy] + MinGap ||
        !Dominators.dominates(Copy, *U.Operand))
      Copy = repeat(Steps, userOf(*U.Operand));
    U.Operand->set(Copy);
  }
  int Registers = registersOf(I);
  for (unsigned Position = Previous; Position < Late.front().End; ++Position)
    Alive[Position] -= Registers;
  Ends[&I] = Previous;
  Replaced.emplace_back(&I);
}

void Recomputer::run() {
  for (Instruction *I : reverse(Order))
    if (isCheap(*I) && Ends[I] > Positions[I] + MinGap && registersOf(*I))
      shorten(*I);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
}

PreservedAnalyses RecomputationPass::run(Function &F,
                                         FunctionAnalysisManager &Analyses) {
  Recomputer(F, Analyses.getResult<LoopAnalysis>(F),
             Analyses.getResult<DominatorTreeAnalysis>(F))
      .run();
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
