// LLVM counts a division or a sine as an instruction or two, and turns
// `Y ? X / Y : 0` into a choice between values that every thread computes. A
// division by zero then takes a long routine, and a rare case is paid for
// always. While LLVM looks for such arms, these get an operand that cannot
// move.

#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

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

bool isCostly(const BasicBlock &Arm) {
  return sum_of(map_range(Arm, hiddenCost)) >= Costly;
}

void anchorCostlyArms(Function &F) {
  for (BasicBlock &Block : make_filter_range(drop_begin(F), isCostly))
    for (Instruction &I : make_filter_range(Block, hiddenCost))
      if (Use *Operand = find_if_not(I.operands(), IsaPred<Constant>);
          Operand != I.op_end())
        anchor(*Operand);
}

} // namespace spancc
