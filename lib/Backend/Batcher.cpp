#include "Batcher.h"
#include "OpaqueCopy.h"
#include "Queries.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// The `First` of a loop that starts at `First + threadIdx.x` or at `First +
/// Lane`, or null.
static Value *findFirst(const StridedLoop &Strided) {
  auto Thread = m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_tid_x>();
  auto Place =
      m_ZExtOrSelf(m_CombineOr(Thread, m_And(Thread, m_ConstantInt())));
  Value *First = nullptr;
  return !isGridSize(Strided.Step) &&
                 match(Strided.Index->getIncomingValueForBlock(
                           Strided.Loop->getLoopPreheader()),
                       m_c_Add(m_Value(First), Place))
             ? First
             : nullptr;
}

Batcher::Batcher(const StridedLoop &Strided, unsigned Count,
                 SCEVExpander &Expander)
    : Strided(Strided), L(*Strided.Loop), Count(Count), Header(L.getHeader()),
      Latch(L.getLoopLatch()), Entry(L.getLoopPreheader()), Preheader(Entry),
      Exit(L.getExitBlock()), First(findFirst(Strided)) {
  for (const Hazard &Found : Strided.Hazards)
    Distances.push_back(Expander.expandCodeFor(Found.Distance, nullptr,
                                               Preheader->getTerminator()));
}

Batcher::Batcher(const Batcher &Whole, unsigned Count)
    : Strided(Whole.Strided), L(Whole.L), Count(Count), Header(Whole.Header),
      Latch(Whole.Latch), Entry(Whole.Rest), Preheader(Entry), Exit(Whole.Exit),
      First(Whole.First), Distances(Whole.Distances), IsRemainder(true) {}

/// An index below the limit, taken as unsigned, has a whole batch before it
/// whose indices mean the same signed, unsigned and extended.
Value *Batcher::emitLimit() {
  IRBuilder<> B(Preheader->getTerminator());
  Type *IndexType = Strided.Index->getType();
  Value *Bound = B.CreateFreeze(Strided.Bound);
  Value *Step = B.CreateFreeze(Strided.Step);
  // Or ptxas reads it into a thread's own registers before the first trip.
  if (isGridSize(Strided.Step) && Bound->getType()->isIntegerTy(64))
    Bound = numberedCopy(B, Bound, /*Number=*/0, /*Earlier=*/0);
  Type *BoundType = Bound->getType();
  if (CmpInst::isSigned(Strided.Test))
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
  Limit = B.CreateSelect(Forward, Limit, ConstantInt::get(IndexType, 0));
  // Or each batch would test the step again. In 64 bits, that also takes
  // registers from the loads.
  bool IsWide = IndexType->isIntegerTy(64) && !isa<Constant>(Strided.Step);
  return onlyUnrolls() || IsWide ? hideFromLLVM(B, Limit) : Limit;
}

/// Appends one iteration to \p Previous, and returns its last block.
BasicBlock *Batcher::copyBody(BasicBlock *Previous) {
  unsigned Iteration = Copies.size();
  ValueToValueMapTy &Map = Copies.emplace_back();
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *Block : L.blocks()) {
    Blocks.push_back(CloneBasicBlock(Block, Map, "", Header->getParent()));
    Blocks.back()->moveBefore(Rest);
    Map[Block] = Blocks.back();
  }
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

/// A store behind its load passes. So does one at the same place, as each
/// iteration then has an element to itself, unless the load is to see it.
Value *Batcher::emitHazardChecks() {
  IRBuilder<> B(Checks->getTerminator()), Before(Preheader->getTerminator());
  const DataLayout &Layout = Header->getDataLayout();
  SmallMapVector<StoreInst *, Value *, 2> Rooms;
  SmallDenseMap<StoreInst *, bool> Grows;
  for (auto [Hazard, Distance] : zip(Strided.Hazards, Distances)) {
    uint64_t Size = Layout.getTypeStoreSize(Hazard.Store->getAccessType());
    Value *Element = ConstantInt::get(Distance->getType(), Size);
    Value *Room = Hazard.ComesFirst
                      ? Before.CreateBinaryIntrinsic(Intrinsic::usub_sat,
                                                     Distance, Element)
                      : Before.CreateSub(Distance, Element);
    Grows[Hazard.Store] = Hazard.Grows;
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
    Value *Start = Address(0), *Last = Address(Count - 1);
    // Addresses that wrap around must not pass.
    Room =
        Before.CreateAnd(Room, maxIntN(Room->getType()->getIntegerBitWidth()));
    Safe = B.CreateAnd(B.CreateICmpULE(B.CreateSub(Last, Start), Room), Safe);
    // An even step may be zero, lead backwards or wrap around several times.
    if (!Grows[Store]) {
      Value *Step = B.CreateSub(Address(1), Start);
      Value *Most = ConstantInt::get(
          Step->getType(),
          maxIntN(Step->getType()->getIntegerBitWidth()) / Count);
      Safe = B.CreateAnd(
          {Safe, B.CreateIsNotNull(Step), B.CreateICmpULE(Step, Most)});
    }
  }
  return Safe;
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

/// A thread often has but an iteration or two, which then wait for nothing but
/// this test. It may err either way, and leaves the index out so that a
/// warp's threads agree.
void Batcher::skipIfShort() {
  IRBuilder<> B(Entry->getTerminator());
  Type *IndexType = Strided.Index->getType();
  Value *Last =
      B.CreateMul(Strided.Step, ConstantInt::get(IndexType, Count - 1));
  Value *Length = B.CreateTrunc(Strided.Bound, IndexType);
  if (First)
    Length = B.CreateSub(Length, First);
  Value *IsLong = B.CreateFreeze(B.CreateICmpULT(Last, Length));
  B.CreateCondBr(IsLong, Preheader, shareRest());
  Entry->back().eraseFromParent();
}

/// Moves the guard's test to where the guard is reached from. A batch that is
/// followed by another then makes no test for the loop's end. With loads ahead
/// it is no gain: ptxas then spreads them over the batch.
void Batcher::testAtEnd() {
  auto *Branch = cast<BranchInst>(Guard->getTerminator());
  auto *Test = cast<Instruction>(Branch->getCondition());
  BasicBlock *Tail = Last->splitBasicBlock(Last->getTerminator());
  Instruction *End = Tail->getTerminator();
  End->replaceSuccessorWith(Guard, Rest);
  Guard->replacePhiUsesWith(Tail, Last);
  for (BasicBlock *Before : {Preheader, Last}) {
    Before->back().eraseFromParent();
    IRBuilder<> B(Before);
    Value *Index = GuardPhis[Strided.Index]->getIncomingValueForBlock(Before);
    B.CreateCondBr(B.CreateICmpULT(Index, Test->getOperand(1)), Guard,
                   Before == Last ? Tail : Rest);
  }
  Last->back().copyMetadata(*End, LLVMContext::MD_loop);
  End->setMetadata(LLVMContext::MD_loop, nullptr);
  for (PHINode &Start : Rest->phis()) {
    auto *Later = cast<PHINode>(Start.removeIncomingValue(Guard));
    Start.addIncoming(Later->getIncomingValueForBlock(Preheader), Preheader);
    Start.addIncoming(Later->getIncomingValueForBlock(Last), Tail);
  }
  Branch->eraseFromParent();
  Test->eraseFromParent();
  BranchInst::Create(Checks, Guard);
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

  Last = Loads;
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
  if (onlyUnrolls())
    testAtEnd();
}

/// Threads that leave after different batches would each make their last trips
/// alone, as only the loop's exit would bring them together.
void Batcher::meetBeforeRest() {
  // ptxas's further copies would only part them again.
  Last->back().eraseFromParent();
  BranchInst::Create(Guard, Last)
      ->setMetadata(LLVMContext::MD_loop, L.getLoopID());
  BasicBlock *Meeting = Rest;
  Rest = Meeting->splitBasicBlock(Meeting->getTerminator());
  Meeting->back().eraseFromParent();
  SmallDenseMap<Value *, Value *> Carried;
  for (PHINode &Phi : Header->phis())
    Carried[Phi.getIncomingValueForBlock(Latch)] =
        Phi.getIncomingValueForBlock(Rest);
  for (PHINode &Phi : Exit->phis()) {
    Phi.removeIncomingValue(Last);
    Value *Result = Phi.getIncomingValueForBlock(Latch);
    Phi.addIncoming(Carried.lookup_or(Result, Result), Meeting);
  }
  IRBuilder<> B(Meeting);
  auto Passes = [&](PHINode *Index, BasicBlock *From) {
    return B.CreateICmp(Strided.Test, Index->getIncomingValueForBlock(From),
                        Strided.Bound);
  };
  // The first trip is made even if it fails the test. No batch is made then.
  Value *IsFirst = B.CreateNot(Passes(GuardPhis[Strided.Index], Preheader));
  B.CreateCondBr(B.CreateOr(Passes(Strided.Index, Rest), IsFirst), Rest, Exit);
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

} // namespace spancc
