// LLVM counts a division or a sine as an instruction or two, and turns
// `Y ? X / Y : 0` into a choice between values that every thread computes. A
// division by zero then takes a long routine, and a rare case is paid for
// always. While LLVM looks for such arms, these get an operand that cannot
// move. So do tests that it would join into a switch.

#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "SlowPaths.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr StringLiteral Anchor = "// anchored by spancc";
/// In cycles of a warp. A branch costs about as much as a cheaper arm.
constexpr unsigned Costly = 16;
/// A special function or a wide conversion has an eighth of the lanes.
constexpr unsigned Special = 8;
/// Arithmetic on doubles has half of them at best, and on most GPUs far fewer.
constexpr unsigned DoubleStep = 4;

static bool isSpecial(const Instruction &I) {
  if (isa<FPToSIInst, FPToUIInst>(I) || I.getOpcode() == Instruction::FDiv)
    return true;
  if (isa<SIToFPInst, UIToFPInst, FPExtInst, FPTruncInst>(I))
    return I.getType()->isDoubleTy() ||
           I.getOperand(0)->getType()->getScalarSizeInBits() == 64;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return false;
  StringRef Name = Call->getCalledFunction()->getName();
  Name.consume_front("llvm.");
  Name.consume_front("nvvm.");
  return is_contained({"ceil", "cos", "div", "ex2", "floor", "lg2", "nearbyint",
                       "rcp", "rint", "roundeven", "rsqrt", "sin", "sqrt",
                       "tanh", "trunc"},
                      Name.split('.').first);
}

/// What \p I costs, if that is more than LLVM thinks.
static unsigned hiddenCost(const Instruction &I) {
  if (hasSlowPath(I) ||
      (I.isIntDivRem() && !match(I.getOperand(1), m_Power2())))
    return Costly;
  if (isSpecial(I))
    return Special;
  bool IsDouble =
      I.getType()->isDoubleTy() && isa<BinaryOperator, IntrinsicInst>(I);
  return IsDouble ? DoubleStep : 0;
}

static void anchor(Use &Operand) {
  IRBuilder<> B(cast<Instruction>(Operand.getUser()));
  CallInst *Copy = opaqueCopy(B, Operand, Anchor, "=r,r");
  Copy->setDoesNotThrow();
  Copy->addFnAttr(Attribute::WillReturn);
  Operand = Copy;
}

/// What \p Block branches on being a constant, or null.
static Use *caseTestedBy(BasicBlock &Block) {
  auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  auto *Test = Branch && Branch->isConditional()
                   ? dyn_cast<ICmpInst>(Branch->getCondition())
                   : nullptr;
  return Test && Test->isEquality() && isa<ConstantInt>(Test->getOperand(1))
             ? &Test->getOperandUse(0)
             : nullptr;
}

/// ptxas predicates `if (X == 0) ...; if (X == 15) ...`, as loads a tile's
/// halo, and overlaps the two. The arms of a switch take turns.
static void anchorSecondTests(Function &F) {
  SmallVector<Use *> Second;
  for (BasicBlock &Block : F)
    if (Use *Own = caseTestedBy(Block);
        Own && Block.hasNPredecessorsOrMore(2) &&
        any_of(predecessors(&Block), [&](BasicBlock *Before) {
          Use *First = caseTestedBy(*Before);
          return First && First != Own && First->get() == Own->get();
        }))
      Second.push_back(Own);
  for (Use *Tested : Second)
    anchor(*Tested);
}

void anchorCostlyArms(Function &F) {
  for (BasicBlock &Block : drop_begin(F)) {
    SmallVector<Instruction *> Steps;
    unsigned Cost = 0;
    for (Instruction &I : Block)
      if (unsigned Own = hiddenCost(I)) {
        Steps.push_back(&I);
        Cost += Own;
      }
    if (Cost < Costly)
      continue;
    for (Instruction *I : Steps)
      if (Use *Operand = find_if_not(I->operands(), IsaPred<Constant>);
          Operand != I->op_end())
        anchor(*Operand);
  }
}

void dropAnchors(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->isInlineAsm() &&
        cast<InlineAsm>(Call->getCalledOperand())->getAsmString() == Anchor) {
      Call->replaceAllUsesWith(Call->getArgOperand(0));
      Call->eraseFromParent();
    }
}

PreservedAnalyses AnchoredPass::run(Function &F,
                                    FunctionAnalysisManager &Analyses) {
  anchorCostlyArms(F);
  anchorSecondTests(F);
  PreservedAnalyses Kept = Inner.run(F, Analyses);
  dropAnchors(F);
  return Kept;
}

} // namespace spancc
