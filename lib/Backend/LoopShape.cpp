// ptxas unrolls loops further, and does that best to the shapes that nvcc gives
// them.

#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// ptxas joins the offsets of its copies with `I + 1`, but not with `I | 1`.
static void restoreAdditions(PHINode &Counter) {
  for (User *U : make_early_inc_range(Counter.users())) {
    ConstantInt *Offset = nullptr;
    if (!match(U, m_DisjointOr(m_Specific(&Counter), m_ConstantInt(Offset))))
      continue;
    auto *Old = cast<Instruction>(U);
    Old->replaceAllUsesWith(IRBuilder<>(Old).CreateAdd(
        &Counter, Offset, "", /*HasNUW=*/true, /*HasNSW=*/true));
    Old->eraseFromParent();
  }
}

/// The unroller adds a counter that only ends the loop. Beside an index that
/// does the same, it had better count down, and need no register for its limit.
static void countDown(const Loop &L, ICmpInst &Test) {
  auto *Increment = dyn_cast<BinaryOperator>(Test.getOperand(0));
  Value *Limit = Test.getOperand(1);
  BasicBlock *Entry = L.getLoopPredecessor();
  PHINode *Counter = nullptr;
  Value *Start = nullptr, *Step = nullptr;
  if (!Entry || !Test.isEquality() || isa<Constant>(Limit) ||
      Test.hasMetadata(MayStartOver) || !L.isLoopInvariant(Limit) ||
      !Increment || Increment->getOpcode() != Instruction::Add ||
      !matchSimpleRecurrence(Increment, Counter, Start, Step) ||
      Counter->getParent() != L.getHeader() || !Counter->hasOneUse() ||
      !Increment->hasNUses(2) || Increment->getOperand(1) != Step ||
      !isa<ConstantInt>(Step) || !match(Start, m_Zero()) ||
      Counter->getIncomingValueForBlock(Entry) != Start)
    return;
  if (none_of(L.getHeader()->phis(), [&](PHINode &Other) {
        return &Other != Counter &&
               Other.getIncomingValueForBlock(Entry) == Start &&
               match(Other.getIncomingValueForBlock(L.getLoopLatch()),
                     m_Add(m_Specific(&Other), m_Specific(Step)));
      }))
    return;
  Counter->setIncomingValueForBlock(Entry, Limit);
  Increment->dropPoisonGeneratingFlags();
  Increment->setOperand(1, ConstantExpr::getNeg(cast<Constant>(Step)));
  Test.dropPoisonGeneratingFlags();
  Test.setOperand(1, Start);
}

/// ptxas unrolls a loop further only if it tests a counter's next value. LLVM
/// tests an earlier one where the source counts down, has `<=` or a constant
/// bound, so the test gets a counter of its own.
static void testNextValue(const Loop &L, ICmpInst &Test) {
  constexpr unsigned Unrolled = 4;
  BasicBlock *Entry = L.getLoopPredecessor(), *Latch = L.getLoopLatch();
  if (!Entry || !L.isInnermost() || L.getExitingBlock() != Latch ||
      hasUnrollTransformation(&L) & TM_Disable ||
      !L.isLoopInvariant(Test.getOperand(1)))
    return;
  Value *Tested = Test.getOperand(0), *Base = nullptr;
  const APInt *Offset = nullptr, *Step = nullptr;
  if (!match(Tested, m_Add(m_Value(Base), m_APInt(Offset))))
    Base = Tested;
  auto *Counter = dyn_cast<PHINode>(Base);
  if (!Counter || Counter->getParent() != L.getHeader())
    return;
  Value *Next = Counter->getIncomingValueForBlock(Latch);
  if (Next == Tested ||
      !match(Next, m_Add(m_Specific(Counter), m_APInt(Step))) ||
      Step->abs().ult(Unrolled))
    return;
  // An inner loop up to a variable is mostly over a filter's width, and too
  // short for further copies.
  if (!L.isOutermost() && Step->isStrictlyPositive() &&
      !isa<Constant>(Test.getOperand(1)))
    return;
  IRBuilder<> B(Entry->getTerminator());
  Value *Start = B.CreateAdd(Counter->getIncomingValueForBlock(Entry),
                             B.getInt(Offset ? *Offset - *Step : -*Step));
  B.SetInsertPoint(Counter);
  PHINode *Own = B.CreatePHI(Counter->getType(), 2);
  B.SetInsertPoint(&Test);
  Value *OwnNext = B.CreateAdd(Own, B.getInt(*Step));
  for (BasicBlock *Before : predecessors(L.getHeader()))
    Own->addIncoming(Before == Latch ? OwnNext : Start, Before);
  Test.setOperand(0, OwnNext);
  if (Offset)
    RecursivelyDeleteTriviallyDeadInstructions(Tested);
  RecursivelyDeleteDeadPHINode(Counter);
}

/// LLVM ends a loop by a conditional branch out and a jump back, unless the
/// exit happens to be the next block.
static void branchBack(const Loop &L, ICmpInst &Test) {
  if (!Test.hasOneUse())
    return;
  auto *Branch = cast<BranchInst>(Test.user_back());
  if (Branch->getSuccessor(1) != L.getHeader())
    return;
  Test.setPredicate(Test.getInversePredicate());
  Branch->swapSuccessors();
}

/// The pointer that \p V is a constant past, if that counts so in a loop.
static PHINode *matchStep(Value *V) {
  auto *Step = dyn_cast<GetElementPtrInst>(V);
  auto *Counter = Step && Step->hasAllConstantIndices()
                      ? dyn_cast<PHINode>(Step->getPointerOperand())
                      : nullptr;
  return Counter && is_contained(Counter->incoming_values(), V) ? Counter
                                                                : nullptr;
}

static bool isLeftByLoop(Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 3;
  auto *Phi = dyn_cast<PHINode>(V);
  return matchStep(V) || (Phi && Depth < MaxDepth &&
                          any_of(
                              Phi->incoming_values(),
                              [&](Value *Earlier) {
                                return isLeftByLoop(Earlier, Depth + 1);
                              }));
}

// ptxas joins neighbouring loads if every value that their address's register
// ever has is aligned. The single steps of a remainder must go elsewhere.
void separateCounters(Function &F) {
  for (BasicBlock &Header : F)
    for (PHINode &Counter : Header.phis()) {
      Type *Pointer = Counter.getType();
      if (!Pointer->isPointerTy() ||
          F.getDataLayout().getPointerTypeSizeInBits(Pointer) != 32 ||
          !is_contained(map_range(Counter.incoming_values(), matchStep),
                        &Counter))
        continue;
      for (Value *Start : to_vector_of<Value *>(Counter.incoming_values())) {
        if (matchStep(Start) == &Counter || !isLeftByLoop(Start) ||
            count(Counter.incoming_values(), Start) > 1)
          continue;
        Use &Entry = *find(Counter.incoming_values(), Start);
        IRBuilder<> B(Counter.getIncomingBlock(Entry)->getTerminator());
        Entry = opaqueCopy(B, Start, "mov.b32 $0, $1;", "=r,r");
      }
    }
}

PreservedAnalyses LoopShapePass::run(Function &F,
                                     FunctionAnalysisManager &Analyses) {
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    for (PHINode &Counter : L->getHeader()->phis())
      restoreAdditions(Counter);
    if (ICmpInst *Test = L->getLatchCmpInst()) {
      countDown(*L, *Test);
      testNextValue(*L, *Test);
      branchBack(*L, *Test);
    }
  }
  return PreservedAnalyses::none();
}

} // namespace spancc
