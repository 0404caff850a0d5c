// A thread of `for (I = Start; I < N; I += Stride)` waits for memory once per
// iteration, and one load per thread is too few to keep that memory busy.
// Unrollers pass such loops by, as their trip count takes a division. We put a
// second loop in front, which runs while a whole batch of iterations is left:
//
//   entry:    if (3 * Stride >= N) goto rest, or a copy of it
//   setup:    what the next two need
//   guard:    if (I >= N - 3 * Stride) goto rest
//   hazards:  if (the batch's stores may overlap its loads) goto rest
//   batch:    all the loads; four bodies; if (I < N) goto guard, else leave
//   rest:     the original loop
//
// The arithmetic keeps its order, so no result changes.

#include "Optimizations.h"
#include "StridedLoop.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include <deque>
#include <map>

namespace spancc {

using namespace llvm;

namespace {

class Batcher {
public:
  Batcher(const StridedLoop &Strided, unsigned Count, SCEVExpander &Expander)
      : Strided(Strided), L(*Strided.Loop), Count(Count), Header(L.getHeader()),
        Latch(L.getLoopLatch()), Entry(L.getLoopPreheader()), Preheader(Entry),
        Exit(L.getExitBlock()) {
    for (const Hazard &Found : Strided.Hazards)
      Distances.push_back(Expander.expandCodeFor(Found.Distance, nullptr,
                                                 Preheader->getTerminator()));
  }

  /// Batches what \p Whole, which has run, leaves over.
  Batcher(const Batcher &Whole, unsigned Count)
      : Strided(Whole.Strided), L(Whole.L), Count(Count), Header(Whole.Header),
        Latch(Whole.Latch), Entry(Whole.Rest), Preheader(Entry),
        Exit(Whole.Exit), Distances(Whole.Distances), IsRemainder(true) {}

  void run();
  /// Moves what only the batch needs past the first test. Distances may be
  /// shared, so this must wait until all loops are done.
  void sinkSetup();
  void joinTests();

private:
  /// What \p V of the original loop is in one iteration of the batch.
  Value *in(unsigned Iteration, Value *V) {
    Value *Copy = Copies[Iteration].lookup(V);
    return Copy ? Copy : V;
  }
  Value *emitLimit();
  SmallVector<BasicBlock *> copyBlocks(ValueToValueMapTy &Map,
                                       BasicBlock *Before);
  BasicBlock *copyLoop();
  BasicBlock *shareRest();
  void skipIfShort();
  BasicBlock *copyBody(BasicBlock *Previous);
  void hoist(Value *V, BasicBlock *To);
  Value *emitHazardChecks();

  StridedLoop Strided;
  Loop &L;
  unsigned Count;
  BasicBlock *Header, *Latch, *Entry, *Preheader, *Exit;
  BasicBlock *Guard = nullptr, *Checks = nullptr, *Loads = nullptr,
             *Rest = nullptr;
  SmallVector<Value *> Distances; ///< Of the hazards.
  bool IsRemainder = false;
  SmallDenseMap<PHINode *, PHINode *> GuardPhis;
  std::deque<ValueToValueMapTy> Copies;
  SmallPtrSet<BasicBlock *, 16> Bodies;
};

} // namespace

/// Whether the loop strides by the whole grid, and is so light that a single
/// trip would be slowed by waiting for the threads that leave the batches.
static bool getsShortCopy(const StridedLoop &Strided) {
  constexpr unsigned Light = 24;
  return Strided.Size <= Light && isGridSize(Strided.Step);
}

/// An index below the limit, taken as unsigned, has a whole batch before it
/// whose indices mean the same signed, unsigned and extended.
Value *Batcher::emitLimit() {
  IRBuilder<> B(Preheader->getTerminator());
  Type *IndexType = Strided.Index->getType();
  Value *Bound = B.CreateFreeze(Strided.Bound);
  Value *Step = B.CreateFreeze(Strided.Step);
  Type *BoundType = Bound->getType();
  if (Strided.SignedBound)
    Bound = B.CreateBinaryIntrinsic(Intrinsic::smax, Bound,
                                    ConstantInt::get(BoundType, 0));
  Bound = B.CreateBinaryIntrinsic(
      Intrinsic::umin, Bound,
      ConstantInt::get(BoundType, maxIntN(IndexType->getIntegerBitWidth())));
  Value *Limit = B.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, B.CreateTrunc(Bound, IndexType),
      B.CreateMul(Step, ConstantInt::get(IndexType, Count - 1)));
  Value *Forward =
      B.CreateICmpULT(B.CreateSub(Step, ConstantInt::get(IndexType, 1)),
                      ConstantInt::get(IndexType, (1 << 30) / Count));
  return B.CreateSelect(Forward, Limit, ConstantInt::get(IndexType, 0));
}

SmallVector<BasicBlock *> Batcher::copyBlocks(ValueToValueMapTy &Map,
                                              BasicBlock *Before) {
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *Block : L.blocks()) {
    Blocks.push_back(CloneBasicBlock(Block, Map, "", Header->getParent()));
    Blocks.back()->moveBefore(Before);
    Map[Block] = Blocks.back();
  }
  return Blocks;
}

/// Appends one iteration to \p Previous, and returns its last block.
BasicBlock *Batcher::copyBody(BasicBlock *Previous) {
  unsigned Iteration = Copies.size();
  ValueToValueMapTy &Map = Copies.emplace_back();
  SmallVector<BasicBlock *> Blocks = copyBlocks(Map, Rest);
  for (PHINode &Phi : Header->phis()) {
    auto *Copy = cast<PHINode>(Map[&Phi]);
    Map[&Phi] = Iteration == 0
                    ? GuardPhis[&Phi]
                    : in(Iteration - 1, Phi.getIncomingValueForBlock(Latch));
    Copy->eraseFromParent();
  }
  remapInstructionsInBlocks(Blocks, Map);
  Bodies.insert_range(Blocks);
  Previous->getTerminator()->eraseFromParent();
  BranchInst::Create(Blocks.front(), Previous);
  return cast<BasicBlock>(Map[Latch]);
}

void Batcher::hoist(Value *V, BasicBlock *To) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !Bodies.contains(I->getParent()))
    return;
  for (Value *Operand : I->operand_values())
    hoist(Operand, To);
  I->moveBefore(To->getTerminator()->getIterator());
}

/// A distance of zero passes: each iteration then has an element to itself.
Value *Batcher::emitHazardChecks() {
  IRBuilder<> B(Checks->getTerminator()), Before(Preheader->getTerminator());
  const DataLayout &Layout = Header->getDataLayout();
  SmallMapVector<StoreInst *, Value *, 2> Rooms;
  for (auto [Hazard, Distance] : zip(Strided.Hazards, Distances)) {
    uint64_t Size = Layout.getTypeStoreSize(Hazard.Store->getAccessType());
    Value *Room = Before.CreateSub(
        Before.CreateBinaryIntrinsic(Intrinsic::abs, Distance, B.getFalse()),
        ConstantInt::get(Distance->getType(), Size));
    Value *&Least = Rooms[Hazard.Store];
    Least = Least ? Before.CreateBinaryIntrinsic(Intrinsic::umin, Least, Room)
                  : Room;
  }
  Value *Safe = B.getTrue();
  for (auto [Store, Room] : Rooms) {
    auto Address = [&](unsigned Iteration) {
      Value *Pointer = in(Iteration, Store->getPointerOperand());
      hoist(Pointer, Checks);
      return B.CreatePtrToInt(Pointer, Room->getType());
    };
    Value *First = Address(0), *Last = Address(Count - 1);
    Safe = B.CreateAnd(B.CreateICmpULE(B.CreateSub(Last, First), Room), Safe);
  }
  return Safe;
}

/// Returns the header of a copy of the original loop that Entry can go to.
BasicBlock *Batcher::copyLoop() {
  ValueToValueMapTy &Map = Copies.emplace_back();
  Map[Rest] = Entry;
  for (auto [Phi, Later] : GuardPhis)
    Map[Later] = Later->getIncomingValueForBlock(Preheader);
  remapInstructionsInBlocks(copyBlocks(Map, Preheader), Map);
  for (PHINode &Phi : Exit->phis())
    Phi.addIncoming(in(Count, Phi.getIncomingValueForBlock(Latch)),
                    cast<BasicBlock>(Map[Latch]));
  return cast<BasicBlock>(Map[Header]);
}

/// Returns Rest, made ready to be reached from Entry too.
BasicBlock *Batcher::shareRest() {
  IRBuilder<> B(&Rest->front());
  for (PHINode &Phi : Header->phis()) {
    PHINode *Start = B.CreatePHI(Phi.getType(), 3), *Later = GuardPhis[&Phi];
    Start->addIncoming(Later->getIncomingValueForBlock(Preheader), Entry);
    Start->addIncoming(Later, Guard);
    Start->addIncoming(Later, Checks);
    Phi.setIncomingValueForBlock(Rest, Start);
  }
  return Rest;
}

/// A grid often leaves each thread one iteration, which then waits for nothing
/// but this test. It may err either way, and leaves the index out so that a
/// warp's threads agree.
void Batcher::skipIfShort() {
  IRBuilder<> B(Entry->getTerminator());
  Type *IndexType = Strided.Index->getType();
  Value *Last =
      B.CreateMul(Strided.Step, ConstantInt::get(IndexType, Count - 1));
  Value *IsLong = B.CreateFreeze(
      B.CreateICmpULT(Last, B.CreateTrunc(Strided.Bound, IndexType)));
  B.CreateCondBr(IsLong, Preheader,
                 getsShortCopy(Strided) ? copyLoop() : shareRest());
  Entry->back().eraseFromParent();
}

void Batcher::run() {
  Preheader = Entry->splitBasicBlock(Entry->getTerminator());
  for (BasicBlock **Block : {&Guard, &Checks, &Loads, &Rest})
    *Block = BasicBlock::Create(Header->getContext(), "", Header->getParent(),
                                Header);
  Value *Limit = emitLimit();
  Preheader->getTerminator()->replaceSuccessorWith(Header, Guard);
  IRBuilder<> B(Guard);
  for (PHINode &Phi : Header->phis()) {
    PHINode *Start = GuardPhis[&Phi] = B.CreatePHI(Phi.getType(), 2);
    Start->addIncoming(Phi.getIncomingValueForBlock(Preheader), Preheader);
    Phi.setIncomingValueForBlock(Preheader, Start);
    Phi.replaceIncomingBlockWith(Preheader, Rest);
  }
  B.CreateCondBr(B.CreateICmpULT(GuardPhis[Strided.Index], Limit), Checks,
                 Rest);
  BranchInst *Decision = BranchInst::Create(Loads, Rest, B.getTrue(), Checks);
  BranchInst::Create(Header, Rest);
  BranchInst::Create(Rest, Loads);

  BasicBlock *Last = Loads;
  for (unsigned Iteration = 0; Iteration < Count; ++Iteration)
    Last = copyBody(Last);
  Last->getTerminator()->replaceSuccessorWith(
      cast<BasicBlock>(in(Count - 1, Header)), Guard);
  for (PHINode &Phi : Header->phis())
    GuardPhis[&Phi]->addIncoming(
        in(Count - 1, Phi.getIncomingValueForBlock(Latch)), Last);
  for (PHINode &Phi : Exit->phis())
    Phi.addIncoming(in(Count - 1, Phi.getIncomingValueForBlock(Latch)), Last);

  Decision->setCondition(emitHazardChecks());
  for (LoadInst *Load : Strided.Loads)
    for (unsigned Iteration = 0; Iteration < Count; ++Iteration)
      hoist(in(Iteration, Load), Loads);
  L.setLoopAlreadyUnrolled();
  skipIfShort();
  if (!IsRemainder)
    Last->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
}

void Batcher::sinkSetup() {
  for (Instruction &I : make_early_inc_range(reverse(*Entry)))
    if (isa<BinaryOperator, CastInst>(I) && all_of(I.users(), [&](User *U) {
          return cast<Instruction>(U)->getParent() == Preheader;
        }))
      I.moveBefore(Preheader->begin());
}

/// Folds the test of skipIfShort into the one that lets a thread into the loop.
/// A single trip then takes no more branches than it did.
void Batcher::joinTests() {
  BasicBlock *Before = Entry->getSinglePredecessor();
  auto *Gate = dyn_cast<BranchInst>(Before->getTerminator());
  auto *Choice = cast<BranchInst>(Entry->getTerminator());
  constexpr unsigned MaxHoisted = 16;
  if (!Gate || !Gate->isConditional() || Entry->size() > MaxHoisted ||
      !all_of(drop_end(*Entry), [](Instruction &I) {
        return isSafeToSpeculativelyExecute(&I) && !I.mayReadFromMemory();
      }))
    return;
  for (Instruction &I : make_early_inc_range(drop_end(*Entry))) {
    I.dropUBImplyingAttrsAndMetadata();
    I.moveBefore(Gate->getIterator());
  }
  IRBuilder<> B(Gate);
  Value *Enters = Gate->getSuccessor(0) == Entry
                      ? Gate->getCondition()
                      : B.CreateNot(Gate->getCondition());
  Value *IsShort = B.CreateAnd(B.CreateNot(Choice->getCondition()), Enters);
  BasicBlock *Short = Choice->getSuccessor(1);
  Before->splitBasicBlock(Gate);
  Before->back().eraseFromParent();
  BranchInst::Create(Short, Gate->getParent(), IsShort, Before);
  Short->replacePhiUsesWith(Entry, Before);
  Choice->eraseFromParent();
  BranchInst::Create(Preheader, Entry);
}

/// ptxas makes a branch of these, and moves no load across it.
static bool hasSlowPath(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return I.getOpcode() == Instruction::FDiv ||
         (Call && (Call->getIntrinsicID() == Intrinsic::sqrt ||
                   Call->getCalledFunction()->getName().starts_with(
                       "llvm.nvvm.sqrt.r")));
}

static unsigned countSlowPaths(const Loop &L) {
  unsigned Count = 0;
  for (const BasicBlock *Block : L.blocks())
    Count += count_if(*Block, hasSlowPath);
  return Count;
}

/// As many iterations as keep the loaded values within 16 registers. A slow
/// path needs many itself, and if the grid leaves one trip, those only keep
/// other threads out.
static unsigned batchSize(const StridedLoop &Strided,
                          ScalarEvolution &Evolution) {
  uint64_t Registers = 0;
  for (LoadInst *Load : Strided.Loads)
    Registers +=
        divideCeil(Load->getDataLayout().getTypeStoreSize(Load->getType()), 4);
  uint64_t Room =
      !isa<Constant>(Strided.Step) && countSlowPaths(*Strided.Loop) ? 4 : 16;
  uint64_t Most = Evolution.getSmallConstantMaxTripCount(Strided.Loop);
  return std::min<uint64_t>(
      {4, Most ? Most : 4, Room / std::max<uint64_t>(Registers, 1)});
}

/// Copies of a slow path take ptxas long, and give little if each iteration
/// still waits for one of its loads. In an inner loop, which is often short,
/// their registers are too dear.
static bool isPoorValue(const StridedLoop &Strided) {
  return (Strided.Loads.size() < Strided.Waits + Strided.Guarded ||
          !Strided.Loop->isOutermost()) &&
         countSlowPaths(*Strided.Loop);
}

/// Whether unrolling gets the loads as far ahead, at less cost.
static bool isLeftToUnroller(const StridedLoop &Strided,
                             ScalarEvolution &Evolution) {
  const Loop *L = Strided.Loop;
  unsigned Most = Evolution.getSmallConstantMaxTripCount(L);
  return isa<Constant>(Strided.Step) && Strided.Hazards.empty() &&
         Evolution.hasLoopInvariantBackedgeTakenCount(L) &&
         (!Most || Most > 4) && L->getNumBlocks() == 1 && !countSlowPaths(*L);
}

/// Whether it is a short loop of guarded loads, as fills a tile. Those cannot
/// move, but ptxas overlaps them once no test for the end lies between.
static bool fillsTile(const StridedLoop &Strided, ScalarEvolution &Evolution) {
  unsigned Most = Evolution.getSmallConstantMaxTripCount(Strided.Loop);
  return Strided.Guarded && Most && Most <= 4;
}

/// Whether the last trips are likely a large share of all, as when a warp walks
/// a short row of any length.
static bool leavesManyOver(const StridedLoop &Strided,
                           ScalarEvolution &Evolution) {
  constexpr unsigned Tile = 1000;
  unsigned Most = Evolution.getSmallConstantMaxTripCount(Strided.Loop);
  return isa<Constant>(Strided.Step) && (!Most || Most > Tile) &&
         !Strided.Loads.empty() && !countSlowPaths(*Strided.Loop);
}

/// Whether the loop strides by the block, and a test of its own comes first.
static bool followsOwnTest(const StridedLoop &Strided, const LoopInfo &Loops) {
  BasicBlock *Before = Strided.Loop->getLoopPreheader()->getSinglePredecessor();
  return Before && Loops.getLoopFor(Before) == Strided.Loop->getParentLoop() &&
         !isa<Constant>(Strided.Step) && !isGridSize(Strided.Step);
}

namespace {

struct Candidate {
  StridedLoop Strided;
  unsigned Count;
  bool HasPair; ///< Whether a batch of two follows.
  bool JoinsTests;

  Function &function() const { return *Strided.Index->getFunction(); }
  /// Roughly how many instructions batching adds.
  unsigned growth() const {
    constexpr unsigned Checks = 60, SlowPath = 20;
    return Checks * (1 + HasPair) +
           (Count + 2 * HasPair + getsShortCopy(Strided)) *
               (Strided.Size + SlowPath * countSlowPaths(*Strided.Loop));
  }
};

} // namespace

static void addCandidates(Function &F, FunctionAnalysisManager &Analyses,
                          std::vector<Candidate> &Found) {
  const LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  for (Loop *L : Loops.getLoopsInPreorder()) {
    if (hasUnrollTransformation(L) != TM_Unspecified)
      continue;
    std::optional<StridedLoop> Strided = findStridedLoop(*L, Analyses);
    if (!Strided)
      continue;
    auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
    unsigned Count = batchSize(*Strided, Evolution);
    if (Count > 1 &&
        (!Strided->Loads.empty() || fillsTile(*Strided, Evolution)) &&
        !isPoorValue(*Strided) && !isLeftToUnroller(*Strided, Evolution))
      Found.push_back({*Strided, Count,
                       Count == 4 && leavesManyOver(*Strided, Evolution),
                       followsOwnTest(*Strided, Loops)});
  }
}

/// The copies double the time that a small kernel takes to compile, so a file
/// may grow only so far. Short loops come first, as they also gain the most.
static void keepAffordable(std::vector<Candidate> &All, Module &M) {
  constexpr unsigned Allowance = 2000, Share = 4;
  unsigned Room = Allowance + M.getInstructionCount() / Share;
  std::multimap<std::pair<unsigned, StringRef>, Candidate> Sorted;
  for (Candidate &Next : All)
    Sorted.emplace(std::pair(Next.growth(), Next.function().getName()), Next);
  All.clear();
  for (Candidate &Next : make_second_range(Sorted)) {
    if (Next.growth() > Room)
      break;
    Room -= Next.growth();
    All.push_back(Next);
  }
}

PreservedAnalyses BatchLoadsPass::run(Module &M,
                                      ModuleAnalysisManager &Analyses) {
  FunctionAnalysisManager &OfFunctions =
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  std::vector<Candidate> Chosen;
  for (Function &F : M)
    if (!F.isDeclaration())
      addCandidates(F, OfFunctions, Chosen);
  keepAffordable(Chosen, M);
  // A function's analyses are out of date once its first loop has changed.
  std::deque<Batcher> Batchers;
  for (const Candidate &Next : Chosen) {
    SCEVExpander Expander(
        OfFunctions.getResult<ScalarEvolutionAnalysis>(Next.function()), "");
    Batchers.emplace_back(Next.Strided, Next.Count, Expander);
  }
  for (auto [Index, Next] : enumerate(Chosen)) {
    Batchers[Index].run();
    if (Next.HasPair)
      Batchers.emplace_back(Batchers[Index], 2).run();
  }
  for (Batcher &Next : Batchers)
    Next.sinkSetup();
  for (auto [Index, Next] : enumerate(Chosen))
    if (Next.JoinsTests)
      Batchers[Index].joinTests();
  for (const Candidate &Next : Chosen)
    OfFunctions.invalidate(Next.function(), PreservedAnalyses::none());
  auto Kept = PreservedAnalyses::allInSet<AllAnalysesOn<Function>>();
  Kept.preserve<FunctionAnalysisManagerModuleProxy>();
  return Kept;
}

} // namespace spancc
