// In `if (I < N) Sum += In[I]`, the test is held until the load is back. A
// thread has seven predicates, so no more than seven such loads overlap. In a
// longer run, each load gets a guard of its own, and its uses test again.

#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "SlowPaths.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;

constexpr unsigned Predicates = 7;

namespace {

struct Guard {
  BranchInst *Branch;
  BasicBlock *Arm, *Join;
  /// What the arm computes from its loads, in order.
  SmallVector<Instruction *> Uses;
};

} // namespace

static bool isSlowLoad(const Instruction &I) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  return Load && is_contained({ADDRESS_SPACE_GLOBAL, ADDRESS_SPACE_GENERIC},
                              Load->getPointerAddressSpace());
}

/// Whether ptxas moves no load above \p I.
static bool stopsLoads(const Instruction &I) {
  return I.mayHaveSideEffects() || isCollective(I) || hasSlowPath(I);
}

/// The guard that \p Head ends with, if it tests an index, and its arm loads
/// and then only computes. Tests of bits share one instruction, and are left
/// so.
static std::optional<Guard> readGuard(BasicBlock &Head) {
  auto *Branch = dyn_cast<BranchInst>(Head.getTerminator());
  if (!Branch || !Branch->isConditional())
    return std::nullopt;
  bool IsSecond =
      Branch->getSuccessor(1)->getSingleSuccessor() == Branch->getSuccessor(0);
  Guard Found{Branch,
              Branch->getSuccessor(IsSecond),
              Branch->getSuccessor(!IsSecond),
              {}};
  auto *Test = dyn_cast<ICmpInst>(Branch->getCondition());
  if (!Found.Arm->getSinglePredecessor() ||
      Found.Arm->getSingleSuccessor() != Found.Join ||
      !Found.Join->hasNPredecessors(2) || Found.Join == &Head || !Test ||
      Test->isEquality() || !Test->getOperand(0)->getType()->isIntegerTy(32) ||
      isa<LoadInst>(Test->getOperand(0)) || any_of(*Found.Arm, stopsLoads))
    return std::nullopt;
  SmallPtrSet<const Value *, 16> Late;
  for (Instruction &I : *Found.Arm) {
    bool Waits = any_of(I.operand_values(),
                        [&](const Value *V) { return Late.contains(V); });
    if (Waits && I.mayReadFromMemory())
      return std::nullopt;
    if (Waits)
      Found.Uses.push_back(&I);
    if (Waits || isSlowLoad(I))
      Late.insert(&I);
  }
  if (all_of(Found.Uses, IsaPred<BitCastInst, ExtractElementInst>))
    return std::nullopt;
  return Found;
}

/// Moves the uses to a second arm, under a test that ptxas does not know again.
static void split(const Guard &G, unsigned Number) {
  BasicBlock *Head = G.Branch->getParent();
  Function &F = *Head->getParent();
  auto *Between = BasicBlock::Create(F.getContext(), "", &F, G.Join);
  auto *Second = BasicBlock::Create(F.getContext(), "", &F, G.Join);
  IRBuilder<> B(Between);
  B.SetCurrentDebugLocation(G.Branch->getDebugLoc());
  auto *Test = B.Insert(cast<Instruction>(G.Branch->getCondition())->clone());
  auto *Again = cast<BranchInst>(B.Insert(G.Branch->clone()));
  Again->setCondition(Test);
  Again->replaceSuccessorWith(G.Arm, Second);
  B.SetInsertPoint(Test);
  Test->setOperand(0, numberedCopy(B, Test->getOperand(0), Number, LastCopy));
  Instruction *End = G.Arm->getTerminator()->clone();
  End->insertInto(Second, Second->end());
  for (Instruction *I : G.Uses)
    I->moveBefore(End->getIterator());
  G.Branch->replaceSuccessorWith(G.Join, Between);
  G.Arm->getTerminator()->replaceSuccessorWith(G.Join, Between);
  G.Join->replacePhiUsesWith(Head, Between);
  G.Join->replacePhiUsesWith(G.Arm, Second);
  for (Instruction &I : *G.Arm)
    if (I.isUsedOutsideOfBlock(G.Arm)) {
      PHINode *Early = PHINode::Create(I.getType(), 2, "", Between->begin());
      I.replaceUsesOutsideBlock(Early, G.Arm);
      Early->addIncoming(&I, G.Arm);
      Early->addIncoming(PoisonValue::get(I.getType()), Head);
    }
}

void splitGuardedLoads(Function &F) {
  SmallVector<Guard> All;
  SmallPtrSet<BasicBlock *, 16> Seen;
  for (BasicBlock &First : F) {
    SmallVector<Guard> Run;
    for (BasicBlock *Head = &First; Seen.insert(Head).second;) {
      std::optional<Guard> Next = readGuard(*Head);
      if (!Next)
        break;
      Head = Run.emplace_back(*Next).Join;
      if (any_of(*Head, stopsLoads))
        break;
    }
    if (Run.size() > Predicates)
      append_range(All, Run);
  }
  for (auto [Number, Each] : enumerate(All))
    split(Each, Number);
}

} // namespace spancc
