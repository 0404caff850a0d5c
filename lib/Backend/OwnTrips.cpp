// `if (J != I)` keeps the trips of an n-body loop from overlapping, for the
// sake of one. The trips that cannot be the thread's own get a copy without the
// test. nvcc splits the loop at I, after which no two threads read the same
// body.

#include "LoopCopy.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "Unrolling.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr int Warp = 32;
/// A larger body hardly feels the test.
constexpr unsigned MaxSize = 200;

namespace {

/// A \p Phi that goes up by ones, while its \p Next value is \p Below a \p
/// Bound.
struct Counter {
  PHINode *Phi;
  Value *Next, *Bound;
  CmpInst::Predicate Below;
};

/// A loop whose \p Test is for one value of its counter, namely \p Own.
struct Skip {
  Loop *Around;
  Counter Index;
  ICmpInst *Test;
  Value *Own;
  /// Whether that is the thread's index plus what its block has alike.
  bool FollowsLane;
  /// Whether the loop goes through one of many tiles.
  bool IsTile;
};

} // namespace

static std::optional<Counter> findCounter(const Loop &L) {
  ICmpInst *End = L.getLatchCmpInst();
  if (!End || !ICmpInst::isLT(End->getPredicate()) ||
      L.getLoopLatch()->getTerminator()->getSuccessor(0) != L.getHeader() ||
      !L.isLoopInvariant(End->getOperand(1)))
    return std::nullopt;
  auto *Last = dyn_cast<ConstantInt>(End->getOperand(1));
  for (PHINode &Phi : L.getHeader()->phis()) {
    Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
    if (!match(Next, m_Add(m_Specific(&Phi), m_One())))
      continue;
    if (End->getOperand(0) == Next)
      return Counter{&Phi, Next, End->getOperand(1), End->getPredicate()};
    if (End->getOperand(0) == &Phi && Last &&
        !Last->isMaxValue(End->isSigned()))
      return Counter{&Phi, Next,
                     ConstantInt::get(Phi.getType(), Last->getValue() + 1),
                     End->getPredicate()};
  }
  return std::nullopt;
}

/// The only value of \p Index at which the sides of \p Test may be equal, or
/// null.
static const SCEV *solve(ICmpInst &Test, PHINode &Index, const Loop &L,
                         ScalarEvolution &Evolution) {
  Type *Number = Test.getOperand(0)->getType();
  if (!Test.isEquality() || !Number->isIntegerTy() ||
      Number->getIntegerBitWidth() < Index.getType()->getIntegerBitWidth())
    return nullptr;
  auto SideOf = [&](unsigned Side) {
    return Evolution.getTruncateOrNoop(Evolution.getSCEV(Test.getOperand(Side)),
                                       Index.getType());
  };
  for (unsigned Moving : {0, 1}) {
    const SCEV *Own = Evolution.getAddExpr(
        Evolution.getMinusSCEV(Evolution.getSCEV(&Index), SideOf(Moving)),
        SideOf(1 - Moving));
    if (Evolution.isLoopInvariant(Own, &L))
      return Own;
  }
  return nullptr;
}

/// Whether \p Index counts the threads of a whole grid, and so of many bodies.
static bool spansGrid(const SCEV *Index) {
  return SCEVExprContains(Index, [](const SCEV *Part) {
    const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
    return Leaf && match(Leaf->getValue(),
                         m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_ctaid_x>());
  });
}

static bool followsLane(const SCEV *Index) {
  const auto *Sum = dyn_cast<SCEVAddExpr>(Index);
  auto IsThread = [](const SCEV *Part) {
    const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
    return Leaf && match(Leaf->getValue(),
                         m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_tid_x>());
  };
  return Sum && Sum->getType()->isIntegerTy(32) &&
         any_of(Sum->operands(), IsThread) &&
         count_if(Sum->operands(),
                  [](const SCEV *Part) { return !isUniform(Part); }) == 1;
}

static std::optional<Skip> findSkip(Loop &L, ScalarEvolution &Evolution) {
  if (!L.isInnermost() || !L.isLoopSimplifyForm() ||
      L.getExitingBlock() != L.getLoopLatch())
    return std::nullopt;
  std::optional<Counter> Index = findCounter(L);
  if (!Index)
    return std::nullopt;
  SmallVector<std::pair<ICmpInst *, const SCEV *>> Tests;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (auto *Test = dyn_cast<ICmpInst>(&I))
        if (const SCEV *Own = solve(*Test, *Index->Phi, L, Evolution);
            Own && spansGrid(Own))
          Tests.emplace_back(Test, Own);
  if (Tests.size() != 1 || sizeOf(L) > MaxSize || countIn(L, isCollective) ||
      countIn(L, mayWriteGlobal))
    return std::nullopt;
  auto [Test, Own] = Tests.front();
  Value *First = Index->Phi->getIncomingValueForBlock(L.getLoopPreheader());
  bool IsTile = !L.isOutermost() &&
                countIn(*L.getParentLoop(), isAlignedBarrier) &&
                !countIn(L, readsGlobal);
  unsigned Most = Evolution.getSmallConstantMaxTripCount(&L);
  SCEVExpander Expander(Evolution, "");
  Instruction *Before = L.getLoopPreheader()->getTerminator();
  if (!isUniform(Evolution.getSCEV(First)) ||
      !isUniform(Evolution.getSCEV(Index->Bound)) ||
      (Most && Most < (IsTile ? Warp : 4 * Warp)) ||
      !Expander.isSafeToExpandAt(Own, Before))
    return std::nullopt;
  Value *Known = Expander.expandCodeFor(Own, nullptr, Before);
  return Skip{&L,
              *Index,
              Test,
              IRBuilder<>(Before).CreateFreeze(Known),
              followsLane(Own),
              IsTile};
}

/// Copies the loop of \p Found for the trips that are not the thread's own.
static void copyWithoutTest(const Skip &Found, ValueToValueMapTy &Copies) {
  copyLoop(*Found.Around, Copies);
  Copies[Found.Test]->replaceAllUsesWith(ConstantInt::getBool(
      Found.Test->getContext(), !Found.Test->isTrueWhenEqual()));
}

/// Runs the copy in place of the loop, for all tiles but the thread's own.
static void chooseByTile(const Skip &Found) {
  const Loop &L = *Found.Around;
  BasicBlock *Before = L.getLoopPreheader();
  auto [Index, Next, Bound, Below] = Found.Index;
  ValueToValueMapTy Copies;
  copyWithoutTest(Found, Copies);
  IRBuilder<> B(Before->getTerminator());
  Value *First = Index->getIncomingValueForBlock(Before);
  Value *IsOutside =
      B.CreateICmpUGE(B.CreateSub(Found.Own, First), B.CreateSub(Bound, First));
  chooseCopy(L, Copies,
             B.CreateAnd(B.CreateICmp(Below, First, Bound), IsOutside));
}

/// Starts each trip with the copy, which goes on to the trips of the warp's own
/// bodies or to the last. So a warp stays together.
static void runAhead(const Skip &Found) {
  const Loop &L = *Found.Around;
  BasicBlock *Before = L.getLoopPreheader(), *Header = L.getHeader();
  auto [Index, Next, Bound, Below] = Found.Index;
  ValueToValueMapTy Copies;
  copyWithoutTest(Found, Copies);
  auto *Back = cast<BranchInst>(Copies[L.getLoopLatch()->getTerminator()]);
  L.setLoopID(nullptr);
  BasicBlock *Body = Header->splitBasicBlock(Header->getFirstNonPHIIt());
  for (PHINode &Phi : Header->phis()) {
    auto *Copy = cast<PHINode>(Copies[&Phi]);
    auto *Joined = PHINode::Create(Phi.getType(), 2, "", Body->begin());
    Phi.replaceAllUsesWith(Joined);
    Joined->addIncoming(&Phi, Header);
    Joined->addIncoming(Copy->getIncomingValueForBlock(Back->getParent()),
                        Back->getParent());
    Copy->setIncomingValueForBlock(Before, &Phi);
    Copy->replaceIncomingBlockWith(Before, Header);
  }
  IRBuilder<> B(Header->getTerminator());
  auto Number = [&](int N) {
    return ConstantInt::getSigned(Index->getType(), N);
  };
  // The bodies may start anywhere, as those of one system among many.
  Value *Lane = Found.FollowsLane
                    ? B.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_tid_x, {})
                    : Found.Own;
  Value *Window = B.CreateSub(Found.Own, B.CreateAnd(Lane, Number(Warp - 1)));
  Value *Trips = B.CreateBinaryIntrinsic(
      Intrinsic::umin, B.CreateSub(Window, Index),
      B.CreateSub(B.CreateSub(Bound, Number(1)), Index));
  Value *Stop = B.CreateAdd(Index, Trips);
  Value *Runs =
      B.CreateAnd({B.CreateICmp(Below, Index, Bound),
                   B.CreateICmpUGE(B.CreateSub(Index, Window), Number(Warp)),
                   B.CreateICmp(Below, Index, Stop)});
  B.CreateCondBr(Runs, Back->getSuccessor(0), Body);
  Header->back().eraseFromParent();
  B.SetInsertPoint(Back);
  Back->setCondition(B.CreateICmp(Below, Copies[Next], Stop));
  Back->setSuccessor(1, Body);
}

PreservedAnalyses OwnTripsPass::run(Function &F,
                                    FunctionAnalysisManager &Analyses) {
  SmallVector<Skip> All;
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (std::optional<Skip> Found =
            findSkip(*L, Analyses.getResult<ScalarEvolutionAnalysis>(F)))
      All.push_back(*Found);
  if (All.empty())
    return PreservedAnalyses::all();
  for (const Skip &Found : All)
    Found.IsTile ? chooseByTile(Found) : runAhead(Found);
  simplifyCopies(F, Analyses);
  return PreservedAnalyses::none();
}

} // namespace spancc
