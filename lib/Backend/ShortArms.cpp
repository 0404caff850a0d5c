// A warp whose threads disagree runs the arms of a branch in turn, and nothing
// else meanwhile. LLVM makes choices only of the very shortest, and never of a
// switch, though it takes `K == 0 ? A : K == 1 ? B : C` for one.

#include "Lifetimes.h"
#include "Optimizations.h"
#include "Queries.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// The most instructions that all arms and the choices between them may take.
/// A single arm may often be skipped.
constexpr unsigned Budget = 24, BudgetOfOne = 10;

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

static bool isCheap(BasicBlock &Arm) {
  return isa<BranchInst>(Arm.back()) && !isCostly(Arm) &&
         !holdsSpecialCases(&Arm) &&
         all_of(drop_end(Arm), [](const Instruction &I) {
           // LLVM does not know that of most of NVVM's arithmetic.
           bool IsArithmetic = isa<IntrinsicInst>(I) &&
                               I.getType()->isFloatingPointTy() &&
                               !I.mayHaveSideEffects() && !isCollective(I);
           return (IsArithmetic || isSafeToSpeculativelyExecute(&I)) &&
                  !I.mayReadFromMemory();
         });
}

namespace {

/// A switch or branch whose arms only compute, and meet again at once.
struct Fan {
  Instruction *Fork;
  /// Where it goes unless it takes one of the cases.
  BasicBlock *Usual = nullptr, *Join = nullptr;
  SmallVector<std::pair<ConstantInt *, BasicBlock *>> Cases;
  SmallSetVector<BasicBlock *, 8> Arms;

  Value *tested() const { return Fork->getOperand(0); }
  /// What \p Phi gets if it goes to \p Target.
  Value *valueFrom(PHINode &Phi, BasicBlock *Target) const {
    return Phi.getIncomingValueForBlock(Target == Join ? Fork->getParent()
                                                       : Target);
  }
};

} // namespace

/// Whether \p Test divides the numbers at a fixed point, as an activation or a
/// limiter does. A new record is a rare case.
static bool isThreshold(Value *Test) {
  auto *Comparison = dyn_cast<FCmpInst>(Test);
  return Comparison && !Comparison->isCommutative() &&
         any_of(Comparison->operand_values(),
                [](Value *V) { return isUniform(V); });
}

static std::optional<Fan> readFan(Instruction &Fork) {
  Fan Found{&Fork};
  if (auto *Switch = dyn_cast<SwitchInst>(&Fork)) {
    Found.Usual = Switch->getDefaultDest();
    for (auto Case : Switch->cases())
      Found.Cases.emplace_back(Case.getCaseValue(), Case.getCaseSuccessor());
  } else if (BasicBlock *Taken = nullptr;
             match(&Fork, m_Br(m_Value(), Taken, Found.Usual)) &&
             isThreshold(Found.tested())) {
    Found.Cases.emplace_back(ConstantInt::getTrue(Fork.getContext()), Taken);
  } else {
    return std::nullopt;
  }
  for (BasicBlock *Target : successors(&Fork)) {
    BasicBlock *Next = Target->getSingleSuccessor();
    if (Next && Target->getUniquePredecessor() == Fork.getParent() &&
        isCheap(*Target))
      Found.Arms.insert(std::exchange(Target, Next));
    if (Found.Join && Found.Join != Target)
      return std::nullopt;
    Found.Join = Target;
  }
  return Found;
}

static bool isShort(const Fan &Ways) {
  unsigned Cost = Ways.Cases.size();
  for (BasicBlock *Arm : Ways.Arms)
    for (Instruction &I : drop_end(*Arm))
      Cost += std::max(registersOf(I), 1);
  for (PHINode &Phi : Ways.Join->phis())
    for (BasicBlock *Target : make_second_range(Ways.Cases))
      if (Ways.valueFrom(Phi, Target) != Ways.valueFrom(Phi, Ways.Usual))
        Cost += std::max(registersOf(Phi), 1);
  // What only a magnitude past some constant needs is seldom needed.
  auto Magnitude = m_CombineOr(
      m_FAbs(m_Value()), m_CombineOr(m_Intrinsic<Intrinsic::nvvm_fabs>(),
                                     m_Intrinsic<Intrinsic::nvvm_fabs_ftz>()));
  if (Ways.Arms.size() == 1 &&
      match(Ways.tested(), m_FCmp(Magnitude, m_Constant())))
    return false;
  return Cost <= (Ways.Arms.size() > 1 ? Budget : BudgetOfOne);
}

/// Whether LLVM may yet make a table of \p Ways.
static bool givesConstants(const Fan &Ways) {
  return all_of(Ways.Join->phis(), [&](PHINode &Phi) {
    return all_of(make_second_range(Ways.Cases), [&](BasicBlock *Target) {
      return isa<Constant>(Ways.valueFrom(Phi, Target));
    });
  });
}

static void fold(const Fan &Ways) {
  BasicBlock *Head = Ways.Fork->getParent();
  for (BasicBlock *Arm : Ways.Arms)
    for (Instruction &I : make_early_inc_range(drop_end(*Arm))) {
      I.dropUBImplyingAttrsAndMetadata();
      I.moveBefore(Ways.Fork->getIterator());
    }
  IRBuilder<> B(Ways.Fork);
  for (PHINode &Phi : Ways.Join->phis()) {
    Value *Usual = Ways.valueFrom(Phi, Ways.Usual), *Chosen = Usual;
    for (auto [Number, Target] : Ways.Cases)
      if (Value *Own = Ways.valueFrom(Phi, Target); Own != Usual)
        Chosen = B.CreateSelect(isa<BranchInst>(Ways.Fork)
                                    ? Ways.tested()
                                    : B.CreateICmpEQ(Ways.tested(), Number),
                                Own, Chosen);
    Phi.removeIncomingValueIf(
        [&](unsigned Index) { return Phi.getIncomingBlock(Index) == Head; },
        /*DeletePHIIfEmpty=*/false);
    Phi.addIncoming(Chosen, Head);
  }
  B.CreateBr(Ways.Join);
  Ways.Fork->eraseFromParent();
  DeleteDeadBlocks(Ways.Arms.getArrayRef());
  MergeBlockIntoPredecessor(Ways.Join);
}

PreservedAnalyses ShortArmsPass::run(Function &F,
                                     FunctionAnalysisManager &Analyses) {
  // The inner steps of a ladder come first.
  SmallVector<Instruction *> Forks;
  for (BasicBlock *Block : post_order(&F))
    if (Block->getTerminator()->getNumSuccessors() > 1)
      Forks.push_back(Block->getTerminator());
  bool Changed = false;
  for (Instruction *Fork : Forks) {
    if (auto *Switch = dyn_cast<SwitchInst>(Fork))
      Changed |= takeLastForDefault(*Switch);
    else if (!IsLast)
      continue;
    std::optional<Fan> Ways = readFan(*Fork);
    if (Ways && !isUniform(Ways->tested()) && isShort(*Ways) &&
        (IsLast || !givesConstants(*Ways))) {
      fold(*Ways);
      Changed = true;
    }
  }
  if (!Changed)
    return PreservedAnalyses::all();
  EliminateUnreachableBlocks(F);
  // An unrolled loop may have had the same arms several times.
  Analyses.invalidate(F, PreservedAnalyses::none());
  EarlyCSEPass().run(F, Analyses);
  return PreservedAnalyses::none();
}

} // namespace spancc
