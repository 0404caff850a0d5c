// A filter tests or clamps the place of each tap, for the sake of the few
// threads at an image's edge. Its loop gets a copy without that, which a warp
// runs if the first and last taps of all its threads lie inside.

#include "Claims.h"
#include "LoopCopy.h"
#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "Unrolling.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr unsigned MaxSize = 600;

namespace {

/// What holds in all trips of a loop, away from the edges.
struct Interior {
  Loop *Around;
  SmallVector<Claim> Claims;
  /// Each clamp's result.
  MapVector<Value *, Value *> Clamps;
  /// Each guard, and the answer that it gets.
  SmallVector<std::pair<BranchInst *, bool>> Guards;
  /// Whether a place moves and may be negative, unlike that in a last tile.
  bool IsFilter = false;

  Value *unclamped(Value *Place) const {
    return Clamps.contains(Place) ? Clamps.lookup(Place) : Place;
  }
  unsigned size() const { return Clamps.size() + Guards.size(); }
};

class InteriorFinder {
public:
  InteriorFinder(Loop &L, ScalarEvolution &Evolution,
                 const DominatorTree &Dominators)
      : L(L), Evolution(Evolution), Dominators(Dominators), Found{&L} {}
  Interior find(const LoopInfo &Loops);

private:
  bool claim(CmpInst::Predicate Order, Value *Place, Value *Bound);
  bool claim(Value *Test, bool Holds);
  bool leadsToLoad(BasicBlock *Arm) const;
  void addGuard(BranchInst &Branch);
  void addClamp(Instruction &I);

  Loop &L;
  ScalarEvolution &Evolution;
  const DominatorTree &Dominators;
  Interior Found;
};

} // namespace

/// Whether \p Part is the same all over the grid, as an array's size is.
static bool isSize(const SCEV *Part) {
  return isUniform(Part) && !SCEVExprContains(Part, [](const SCEV *Leaf) {
           const auto *Unknown = dyn_cast<SCEVUnknown>(Leaf);
           const auto *Call =
               Unknown ? dyn_cast<IntrinsicInst>(Unknown->getValue()) : nullptr;
           return Call &&
                  Call->getCalledFunction()->getName().contains(".ctaid.");
         });
}

bool InteriorFinder::claim(CmpInst::Predicate Order, Value *Place,
                           Value *Bound) {
  std::optional<Claim> Next =
      makeClaim(Order, Found.unclamped(Place), Bound, L, Evolution);
  if (!Next || isSize(Next->First) || !isSize(Next->Bound))
    return false;
  if (!is_contained(Found.Claims, *Next))
    Found.Claims.push_back(*Next);
  Found.IsFilter |=
      !Next->Step->isZero() &&
      (!Next->isUpper() || (CmpInst::isUnsigned(Order) &&
                            match(Place, m_NSWAdd(m_Value(), m_Value()))));
  return true;
}

bool InteriorFinder::claim(Value *Test, bool Holds) {
  Value *Left = nullptr, *Right = nullptr;
  if (match(Test, m_Not(m_Value(Left))))
    return claim(Left, !Holds);
  if (Holds ? match(Test, m_LogicalAnd(m_Value(Left), m_Value(Right)))
            : match(Test, m_LogicalOr(m_Value(Left), m_Value(Right))))
    return claim(Left, Holds) && claim(Right, Holds);
  auto *Compare = dyn_cast<ICmpInst>(Test);
  if (!Compare)
    return false;
  CmpInst::Predicate Order =
      Holds ? Compare->getPredicate() : Compare->getInversePredicate();
  Left = Compare->getOperand(0);
  Right = Compare->getOperand(1);
  // LLVM tests the signs of two numbers at once.
  if (Value *X = nullptr, *Y = nullptr;
      match(Left, m_Or(m_Value(X), m_Value(Y))) &&
      ((Order == CmpInst::ICMP_SGT && match(Right, m_AllOnes())) ||
       (Order == CmpInst::ICMP_SGE && match(Right, m_Zero()))))
    return claim(Order, X, Right) && claim(Order, Y, Right);
  return claim(Order, Left, Right) ||
         claim(CmpInst::getSwappedPredicate(Order), Right, Left);
}

bool InteriorFinder::leadsToLoad(BasicBlock *Arm) const {
  return Arm->getSinglePredecessor() &&
         any_of(L.blocks(), [&](BasicBlock *Block) {
           return Dominators.dominates(Arm, Block) &&
                  any_of(*Block, readsGlobal);
         });
}

void InteriorFinder::addGuard(BranchInst &Branch) {
  bool Holds = leadsToLoad(Branch.getSuccessor(0));
  if (Holds != leadsToLoad(Branch.getSuccessor(1)) &&
      claim(Branch.getCondition(), Holds))
    Found.Guards.emplace_back(&Branch, Holds);
}

void InteriorFinder::addClamp(Instruction &I) {
  auto Keeps = [&](Value *Place, bool IsClaimed) {
    if (IsClaimed)
      Found.Clamps[&I] = Found.unclamped(Place);
    return IsClaimed;
  };
  if (auto *Limit = dyn_cast<MinMaxIntrinsic>(&I)) {
    auto Order = CmpInst::getNonStrictPredicate(Limit->getPredicate());
    for (unsigned Side : {0, 1})
      if (Keeps(I.getOperand(Side),
                claim(Order, I.getOperand(Side), I.getOperand(1 - Side))))
        return;
  } else if (Value *Place = nullptr;
             match(&I, m_Intrinsic<Intrinsic::abs>(m_Value(Place)))) {
    Keeps(Place,
          claim(CmpInst::ICMP_SGE, Place, Constant::getNullValue(I.getType())));
  } else if (match(&I, m_Select(m_ICmp(m_Value(Place), m_Value()), m_Value(),
                                m_Value())) &&
             is_contained(I.operand_values(), Place)) {
    Keeps(Place, claim(I.getOperand(0), Place == I.getOperand(1)));
  }
}

/// What \p L computes the addresses of its global loads from.
static SmallSetVector<Value *, 32> listAddressParts(const Loop &L) {
  SmallSetVector<Value *, 32> Parts;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : make_filter_range(*Block, readsGlobal))
      Parts.insert(I.getOperand(0));
  for (unsigned Next = 0; Next < Parts.size(); ++Next)
    if (auto *I = dyn_cast<Instruction>(Parts[Next]);
        I && L.contains(I) && I->getType()->isIntOrPtrTy() &&
        !isa<LoadInst, PHINode, CmpInst>(I))
      Parts.insert_range(I->operand_values());
  return Parts;
}

Interior InteriorFinder::find(const LoopInfo &Loops) {
  LoopBlocksRPO Blocks(&L);
  Blocks.perform(&Loops);
  auto AddressParts = listAddressParts(L);
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block) {
      unsigned Claims = Found.Claims.size(), Size = Found.size();
      bool WasFilter = Found.IsFilter;
      auto *Branch = dyn_cast<BranchInst>(&I);
      if (Branch && Branch->isConditional() &&
          !Loops.getLoopFor(Block)->isLoopExiting(Block))
        addGuard(*Branch);
      else if (isa<SelectInst, IntrinsicInst>(I) && AddressParts.contains(&I))
        addClamp(I);
      if (Found.size() == Size) {
        Found.Claims.truncate(Claims);
        Found.IsFilter = WasFilter;
      }
    }
  return Found;
}

static bool isProduct(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  if (Call && Call->isInlineAsm())
    return cast<InlineAsm>(Call->getCalledOperand())
        ->getAsmString()
        .contains("mul");
  return match(V, m_CombineOr(m_FMul(m_Value(), m_Value()),
                              m_FNeg(m_FMul(m_Value(), m_Value()))));
}

/// Whether only the copy might fuse a product that \p I takes with a sum. A
/// thread's result would then depend on the others in its warp.
static bool mayFuseAnew(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  bool MayAdd = I.getOpcode() == Instruction::FAdd ||
                I.getOpcode() == Instruction::FSub ||
                (Call && Call->isInlineAsm());
  return any_of(I.operand_values(), [&](const Value *Part) {
    return isProduct(Part) &&
           (isa<PHINode>(I) ||
            (MayAdd && cast<Instruction>(Part)->getParent() != I.getParent()));
  });
}

/// A tile in registers would come from both copies, and may then spill.
static bool fillsTile(const Instruction &I) {
  return isa<StoreInst>(I) && is_contained({NVPTXAS::ADDRESS_SPACE_SHARED,
                                            NVPTXAS::ADDRESS_SPACE_LOCAL},
                                           stateSpaceOf(I.getOperand(1)));
}

static bool mayBeCopied(const Loop &L) {
  return L.isLoopSimplifyForm() && L.isSafeToClone() && sizeOf(L) <= MaxSize &&
         !stridesByGrid(L) && !countIn(L, isCollective) &&
         !countIn(L, fillsTile) && !countIn(L, mayFuseAnew);
}

/// The trips of the busiest loop in \p L, or zero if one has no constant
/// number.
static uint64_t countTaps(const Loop &L, ScalarEvolution &Evolution) {
  uint64_t Most = 1;
  for (const Loop *Inner : L) {
    uint64_t Taps = countTaps(*Inner, Evolution);
    Most = Taps && Most ? std::max(Most, Taps) : 0;
  }
  return SaturatingMultiply<uint64_t>(Most,
                                      Evolution.getSmallConstantTripCount(&L));
}

/// How many arrays \p L reads at places that differ between threads.
static unsigned countOwnArrays(const Loop &L, ScalarEvolution &Evolution) {
  SmallPtrSet<const Value *, 4> Arrays;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (readsGlobal(I) && !isUniform(Evolution.getSCEV(I.getOperand(0))))
        Arrays.insert_range(arraysOf(I.getOperand(0)));
  return Arrays.size();
}

static bool repays(const Interior &Found, ScalarEvolution &Evolution) {
  // So many tests stay in predicates, if the loop does not change them.
  constexpr unsigned Predicates = 6;
  if (!Found.IsFilter && Found.Guards.size() <= Predicates)
    return false;
  // Taps that are unrolled share their tests. With weights for each thread,
  // ptxas would load them all at once, in up to four times the registers.
  constexpr unsigned FewTaps = 16;
  uint64_t Taps = countTaps(*Found.Around, Evolution);
  return !Taps ||
         (Taps > FewTaps && countOwnArrays(*Found.Around, Evolution) < 2);
}

/// Lists the interior of \p L, or those of its inner loops if they are simpler.
/// Returns how many guards and clamps they lack.
static unsigned listInteriors(Loop &L, SmallVector<Interior> &All,
                              FunctionAnalysisManager &Analyses) {
  Function &F = *L.getHeader()->getParent();
  unsigned Earlier = All.size(), InParts = 0;
  for (Loop *Inner : L)
    InParts += listInteriors(*Inner, All, Analyses);
  if (!mayBeCopied(L))
    return InParts;
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  Interior Whole =
      InteriorFinder(L, Evolution, Analyses.getResult<DominatorTreeAnalysis>(F))
          .find(Analyses.getResult<LoopAnalysis>(F));
  if (!repays(Whole, Evolution) || Whole.size() < InParts)
    return InParts;
  All.truncate(Earlier);
  All.push_back(Whole);
  return Whole.size();
}

/// Whichever threads take part, the answer implies the thread's own. So LLVM
/// need not know that it involves others.
static Value *testWarp(const Interior &Found, ScalarEvolution &Evolution) {
  IRBuilder<> B(Found.Around->getLoopPreheader()->getTerminator());
  return opaqueCopy(B, testClaims(Found.Claims, B, Evolution),
                    "{ .reg .b32 lanes; activemask.b32 lanes; "
                    "vote.sync.all.pred $0, $1, lanes; }",
                    "=b,b");
}

PreservedAnalyses InteriorsPass::run(Function &F,
                                     FunctionAnalysisManager &Analyses) {
  if (F.getCallingConv() != CallingConv::PTX_Kernel ||
      F.hasFnAttribute(HasInteriors) || isLarge(F))
    return PreservedAnalyses::all();
  SmallVector<Interior> All;
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F))
    listInteriors(*L, All, Analyses);
  if (All.empty())
    return PreservedAnalyses::all();
  SmallVector<Value *> Tests;
  for (const Interior &Found : All)
    Tests.push_back(
        testWarp(Found, Analyses.getResult<ScalarEvolutionAnalysis>(F)));
  for (auto [Found, Test] : zip(All, Tests)) {
    ValueToValueMapTy Copies;
    copyLoop(*Found.Around, Copies);
    chooseCopy(*Found.Around, Copies, Test);
    for (auto [Guard, Holds] : Found.Guards)
      cast<BranchInst>(Copies[Guard])
          ->setCondition(ConstantInt::getBool(F.getContext(), Holds));
    for (auto [Clamp, Place] : Found.Clamps)
      Copies[Clamp]->replaceAllUsesWith(copyOf(Place, Copies));
  }
  F.addFnAttr(HasInteriors);
  simplifyCopies(F, Analyses);
  return PreservedAnalyses::none();
}

} // namespace spancc
