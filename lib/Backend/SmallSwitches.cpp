// A warp whose threads disagree runs the arms of a switch in turn. LLVM makes
// one even of `K == 0 ? A : K == 1 ? B : C`, and never turns it into choices.

#include "Lifetimes.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace spancc {

using namespace llvm;

/// The most instructions that all arms and the choices between them may take.
constexpr unsigned Budget = 24;

/// Where the cases are all that can occur, LLVM leads the default nowhere. That
/// is a way out of each loop around it, and in PTX an `exit`.
static bool takeLastForDefault(SwitchInst &Switch) {
  if (!Switch.defaultDestUnreachable() || !Switch.getNumCases())
    return false;
  BasicBlock *Nowhere = Switch.getDefaultDest();
  auto Last = std::prev(Switch.case_end());
  Nowhere->removePredecessor(Switch.getParent());
  Switch.setDefaultDest(Last->getCaseSuccessor());
  SwitchInstProfUpdateWrapper(Switch).removeCase(Last);
  return true;
}

static bool isCheap(const Instruction &I) {
  return isSafeToSpeculativelyExecute(&I) && !I.mayReadFromMemory() &&
         !hasSlowPath(I) && !I.isIntDivRem();
}

namespace {

/// A switch whose arms only compute, and meet again at once.
struct Fan {
  SwitchInst *Switch;
  BasicBlock *Join = nullptr;
  SmallSetVector<BasicBlock *, 8> Arms;

  /// What \p Phi gets if the switch goes to \p Target.
  Value *valueFrom(PHINode &Phi, BasicBlock *Target) const {
    return Phi.getIncomingValueForBlock(Target == Join ? Switch->getParent()
                                                       : Target);
  }
};

} // namespace

static std::optional<Fan> readFan(SwitchInst &Switch) {
  Fan Found{&Switch};
  for (BasicBlock *Target : successors(&Switch)) {
    BasicBlock *Next = Target->getSingleSuccessor();
    if (Next && isa<BranchInst>(Target->back()) &&
        Target->getUniquePredecessor() == Switch.getParent() &&
        all_of(drop_end(*Target), isCheap))
      Found.Arms.insert(std::exchange(Target, Next));
    if (Found.Join && Found.Join != Target)
      return std::nullopt;
    Found.Join = Target;
  }
  return Found;
}

static unsigned costOf(const Fan &Ways) {
  unsigned Cost = Ways.Switch->getNumCases();
  for (BasicBlock *Arm : Ways.Arms)
    for (Instruction &I : drop_end(*Arm))
      Cost += std::max(registersOf(I), 1);
  for (PHINode &Phi : Ways.Join->phis())
    for (auto Case : Ways.Switch->cases())
      if (Ways.valueFrom(Phi, Case.getCaseSuccessor()) !=
          Ways.valueFrom(Phi, Ways.Switch->getDefaultDest()))
        Cost += std::max(registersOf(Phi), 1);
  return Cost;
}

/// Whether LLVM may yet make a table of \p Ways.
static bool givesConstants(const Fan &Ways) {
  return all_of(Ways.Join->phis(), [&](PHINode &Phi) {
    return all_of(Ways.Switch->cases(), [&](auto Case) {
      return isa<Constant>(Ways.valueFrom(Phi, Case.getCaseSuccessor()));
    });
  });
}

static void fold(const Fan &Ways) {
  SwitchInst &Switch = *Ways.Switch;
  BasicBlock *Head = Switch.getParent();
  for (BasicBlock *Arm : Ways.Arms)
    for (Instruction &I : make_early_inc_range(drop_end(*Arm))) {
      I.dropUBImplyingAttrsAndMetadata();
      I.moveBefore(Switch.getIterator());
    }
  IRBuilder<> B(&Switch);
  for (PHINode &Phi : Ways.Join->phis()) {
    Value *Usual = Ways.valueFrom(Phi, Switch.getDefaultDest()),
          *Chosen = Usual;
    for (auto Case : Switch.cases())
      if (Value *Own = Ways.valueFrom(Phi, Case.getCaseSuccessor());
          Own != Usual)
        Chosen = B.CreateSelect(
            B.CreateICmpEQ(Switch.getCondition(), Case.getCaseValue()), Own,
            Chosen);
    Phi.removeIncomingValueIf(
        [&](unsigned Index) { return Phi.getIncomingBlock(Index) == Head; },
        /*DeletePHIIfEmpty=*/false);
    Phi.addIncoming(Chosen, Head);
  }
  B.CreateBr(Ways.Join);
  Switch.eraseFromParent();
  DeleteDeadBlocks(Ways.Arms.getArrayRef());
  MergeBlockIntoPredecessor(Ways.Join);
}

PreservedAnalyses SmallSwitchesPass::run(Function &F,
                                         FunctionAnalysisManager &) {
  SmallVector<SwitchInst *> Switches;
  for (BasicBlock &Block : F)
    if (auto *Switch = dyn_cast<SwitchInst>(Block.getTerminator()))
      Switches.push_back(Switch);
  bool Changed = false;
  for (SwitchInst *Switch : reverse(Switches)) {
    Changed |= takeLastForDefault(*Switch);
    std::optional<Fan> Ways = readFan(*Switch);
    if (Ways && !isUniform(Switch->getCondition()) && costOf(*Ways) <= Budget &&
        (IsLast || !givesConstants(*Ways))) {
      fold(*Ways);
      Changed = true;
    }
  }
  if (!Changed)
    return PreservedAnalyses::all();
  EliminateUnreachableBlocks(F);
  return PreservedAnalyses::none();
}

} // namespace spancc
