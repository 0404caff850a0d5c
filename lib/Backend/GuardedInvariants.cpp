// In `for (J...) if (J != I) Sum += f(X[I], X[J])`, LLVM loads X[I] in each
// trip and repeats all work on it, as the load might fault where no trip makes
// it. Some guards tell before the loop whether any trip will. An integer
// division is held back for the same reason, and can always come first.

#include "FirstTrip.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "StridedLoop.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"

namespace spancc {

using namespace llvm;

/// Each value holds its registers throughout the loop.
constexpr unsigned MaxLoads = 12;

namespace {

/// The loads that a loop makes whenever its \p Guard takes it to \p Arm.
struct Invariants {
  Loop *Around;
  BranchInst *Guard;
  BasicBlock *Arm;
  /// Or else the first trip tells whether any goes there.
  bool SkipsOne;
  SmallVector<Instruction *> Loads;
};

} // namespace

static Value *takes(const BranchInst &Branch, const BasicBlock *Target,
                    const Loop &L) {
  Value *Test = inFirstTrip(Branch.getCondition(), L);
  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  return Branch.getSuccessor(0) == Target ? Test : B.CreateNot(Test);
}

/// Whether \p Guard keeps one value of a counter from \p Arm, and no other.
static bool skipsOneTrip(const BranchInst &Guard, const BasicBlock *Arm,
                         const Loop &L, FunctionAnalysisManager &Analyses) {
  auto *Test = dyn_cast<ICmpInst>(Guard.getCondition());
  if (!Test || !Test->isEquality() ||
      Guard.getSuccessor(Test->isTrueWhenEqual()) != Arm ||
      !followsFromPhis(Test, L) || !L.getLatchCmpInst() ||
      !followsFromPhis(L.getLatchCmpInst(), L))
    return false;
  auto &Evolution =
      Analyses.getResult<ScalarEvolutionAnalysis>(*Test->getFunction());
  const auto *Distance = dyn_cast<SCEVAddRecExpr>(
      Evolution.getMinusSCEV(Evolution.getSCEV(Test->getOperand(0)),
                             Evolution.getSCEV(Test->getOperand(1))));
  return Distance && Distance->getLoop() == &L && Distance->isAffine() &&
         Evolution.isKnownNonZero(Distance->getOperand(1));
}

/// Whether a trip that \p Guard keeps from \p Arm is followed by no other kind,
/// as for the items of a row that pass its end.
static bool closesForGood(const BranchInst &Guard, const BasicBlock *Arm,
                          const Loop &L, FunctionAnalysisManager &Analyses) {
  auto *Test = dyn_cast<ICmpInst>(Guard.getCondition());
  if (!Test || !followsFromPhis(Test, L))
    return false;
  CmpInst::Predicate Takes = Guard.getSuccessor(0) == Arm
                                 ? Test->getPredicate()
                                 : Test->getInversePredicate();
  Value *Index = Test->getOperand(0), *Bound = Test->getOperand(1);
  if (L.isLoopInvariant(Index)) {
    std::swap(Index, Bound);
    Takes = CmpInst::getSwappedPredicate(Takes);
  }
  auto &Evolution =
      Analyses.getResult<ScalarEvolutionAnalysis>(*Test->getFunction());
  const auto *Walk = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Index));
  return Walk && Walk->getLoop() == &L && L.isLoopInvariant(Bound) &&
         Evolution.getMonotonicPredicateType(Walk, Takes) ==
             ScalarEvolution::MonotonicallyDecreasing;
}

static void findInvariants(Loop &L, FunctionAnalysisManager &Analyses,
                           SmallVectorImpl<Invariants> &Found) {
  if (!L.isLoopSimplifyForm() || L.getExitingBlock() != L.getLoopLatch())
    return;
  auto Writes = listPlainWrites(L);
  if (!Writes)
    return;
  Function &F = *L.getHeader()->getParent();
  auto IsUnchanged = [&](LoadInst &Load) {
    return Load.isSimple() && L.isLoopInvariant(Load.getPointerOperand()) &&
           (Load.hasMetadata(LLVMContext::MD_invariant_load) ||
            all_of(*Writes, [&](Instruction *Write) {
              return areApart(Load.getPointerOperand(),
                              Write->getOperand(isa<StoreInst>(Write)), L,
                              Analyses.getResult<AAManager>(F));
            }));
  };
  for (BasicBlock *Arm : L.blocks()) {
    BasicBlock *Head = Arm->getSinglePredecessor();
    auto *Guard = Head ? dyn_cast<BranchInst>(Head->getTerminator()) : nullptr;
    if (!Guard || !Guard->isConditional() ||
        !Analyses.getResult<DominatorTreeAnalysis>(F).dominates(
            Head, L.getLoopLatch()))
      continue;
    if (Analyses.getResult<LoopAnalysis>(F).getLoopFor(Head) != &L)
      continue;
    bool SkipsOne = skipsOneTrip(*Guard, Arm, L, Analyses);
    if (SkipsOne)
      Guard->setMetadata(SkipsOneTrip, MDNode::get(F.getContext(), {}));
    Invariants Next{&L, Guard, Arm, SkipsOne, {}};
    for (Instruction &I : *Arm)
      if (auto *Load = dyn_cast<LoadInst>(&I);
          Load && Next.Loads.size() < MaxLoads && IsUnchanged(*Load))
        Next.Loads.push_back(Load);
    if (!Next.Loads.empty() &&
        (SkipsOne || L.isLoopInvariant(Guard->getCondition()) ||
         closesForGood(*Guard, Arm, L, Analyses)))
      Found.push_back(Next);
  }
}

static void loadFirst(const Invariants &Found, LoopInfo &Loops) {
  const Loop &L = *Found.Around;
  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  Value *WillLoad = takes(*Found.Guard, Found.Arm, L);
  if (Found.SkipsOne)
    WillLoad = B.CreateOr(
        WillLoad, takes(*cast<BranchInst>(L.getLoopLatch()->getTerminator()),
                        L.getHeader(), L));
  SmallVector<Value *> Zeros;
  for (Instruction *Load : Found.Loads) {
    Load->moveBefore(B.GetInsertPoint());
    Zeros.push_back(Constant::getNullValue(Load->getType()));
  }
  branchAround(Found.Loads, WillLoad, /*When=*/true, Zeros, &Loops);
}

/// LLVM leaves a division under its test, as it might be by zero. Where it
/// would be, nothing uses the result, and any divisor will do.
static bool divideFirst(Instruction &Division, const Loop &L) {
  bool Changed = false;
  if (!all_of(Division.operand_values(),
              [&](Value *V) { return L.makeLoopInvariant(V, Changed); }))
    return Changed;
  Division.moveBefore(L.getLoopPreheader()->getTerminator()->getIterator());
  Division.updateLocationAfterHoist();
  IRBuilder<> B(&Division);
  Value *Whole = B.CreateFreeze(Division.getOperand(0));
  Value *Divisor = B.CreateFreeze(Division.getOperand(1));
  Type *Number = Division.getType();
  Value *IsUndefined = B.CreateIsNull(Divisor);
  if (is_contained({Instruction::SDiv, Instruction::SRem},
                   Division.getOpcode())) {
    Value *IsLowest = B.CreateICmpEQ(Whole, B.getInt(APInt::getSignedMinValue(
                                                Number->getIntegerBitWidth())));
    Value *Negates = B.CreateICmpEQ(Divisor, Constant::getAllOnesValue(Number));
    IsUndefined = B.CreateOr(IsUndefined, B.CreateAnd(IsLowest, Negates));
  }
  Division.setOperand(0, Whole);
  Division.setOperand(
      1, B.CreateSelect(IsUndefined, ConstantInt::get(Number, 1), Divisor));
  return true;
}

/// Whether only an option of the kernel leads to \p Block, in a loop that may
/// make one trip. Its work is then seldom repeated, and often not done at all.
static bool isOptional(const BasicBlock &Block, const Loop &L) {
  const BasicBlock *Head = Block.getSinglePredecessor();
  auto *Guard = Head ? dyn_cast<BranchInst>(Head->getTerminator()) : nullptr;
  return Guard && Guard->isConditional() &&
         L.isLoopInvariant(Guard->getCondition()) && stridesByGrid(L);
}

static bool hoistDivisions(const Loop &L) {
  SmallVector<Instruction *> Divisions;
  if (L.isInnermost() && L.getLoopPreheader())
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block)
        if (I.isIntDivRem() && I.getType()->isIntegerTy() &&
            !isOptional(*Block, L))
          Divisions.push_back(&I);
  bool Changed = false;
  for (Instruction *Division : Divisions)
    Changed |= L.contains(Division) && divideFirst(*Division, L);
  return Changed;
}

/// Whether \p L may be about to be fully unrolled, with a load that each copy
/// would repeat.
static bool repeatsLoad(const Loop &L) {
  ICmpInst *Test = L.getLatchCmpInst();
  return Test && isa<Constant>(Test->getOperand(1)) &&
         countIn(L, [&](const Instruction &I) {
           return isa<LoadInst>(I) && L.isLoopInvariant(I.getOperand(0)) &&
                  stateSpaceOf(I.getOperand(0)) != NVPTXAS::ADDRESS_SPACE_LOCAL;
         });
}

PreservedAnalyses
GuardedInvariantsPass::run(Function &F, FunctionAnalysisManager &Analyses) {
  auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  SmallVector<Invariants> Found;
  bool Changed = false;
  for (Loop *L : Loops.getLoopsInPreorder()) {
    if (!BeforeUnrolling || repeatsLoad(*L))
      findInvariants(*L, Analyses, Found);
    Changed |= !BeforeUnrolling && hoistDivisions(*L);
  }
  if (Found.empty() && !Changed)
    return PreservedAnalyses::all();
  for (const Invariants &Next : Found)
    loadFirst(Next, Loops);
  Analyses.invalidate(F, PreservedAnalyses::none());
  createFunctionToLoopPassAdaptor(LoopInvariantsPass(),
                                  /*UseMemorySSA=*/true)
      .run(F, Analyses);
  return PreservedAnalyses::none();
}

} // namespace spancc
