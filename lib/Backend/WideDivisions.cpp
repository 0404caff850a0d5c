// LLVM divides in 8 or 16 bits where the operands are known to fit, as a
// thread's number does. A GPU has no such arithmetic, so each step of it takes
// one more instruction to cut its result. We undo that before it spreads.

#include "Optimizations.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

namespace spancc {

using namespace llvm;

/// The wider number that \p Operand was cut from, if that lost nothing.
static Value *findUncut(Value *Operand, bool IsSigned, LazyValueInfo &Ranges) {
  if (isa<ConstantInt>(Operand))
    return Operand;
  auto *Cut = dyn_cast<TruncInst>(Operand);
  if (!Cut || Cut->getSrcTy()->getIntegerBitWidth() < 32)
    return nullptr;
  ConstantRange Range = Ranges.getConstantRangeAtUse(Cut->getOperandUse(0),
                                                     /*UndefAllowed=*/false);
  unsigned Bits = IsSigned ? Range.getMinSignedBits() : Range.getActiveBits();
  return Bits <= Cut->getDestTy()->getIntegerBitWidth() ? Cut->getOperand(0)
                                                        : nullptr;
}

PreservedAnalyses WideDivisionsPass::run(Function &F,
                                         FunctionAnalysisManager &Analyses) {
  bool Changed = false;
  for (Instruction &I : instructions(F)) {
    auto *Division = isa<ZExtInst, SExtInst>(I)
                         ? dyn_cast<BinaryOperator>(I.getOperand(0))
                         : nullptr;
    if (!Division || !Division->isIntDivRem() || !I.getType()->isIntegerTy() ||
        Division->getType()->getIntegerBitWidth() >= 32)
      continue;
    bool IsSigned = is_contained({Instruction::SDiv, Instruction::SRem},
                                 Division->getOpcode());
    if (IsSigned != isa<SExtInst>(I))
      continue;
    LazyValueInfo &Ranges = Analyses.getResult<LazyValueAnalysis>(F);
    Value *Dividend = findUncut(Division->getOperand(0), IsSigned, Ranges);
    Value *Divisor = findUncut(Division->getOperand(1), IsSigned, Ranges);
    if (!Dividend || !Divisor)
      continue;
    IRBuilder<> B(Division);
    Dividend = B.CreateIntCast(Dividend, B.getInt32Ty(), IsSigned);
    Divisor = B.CreateIntCast(Divisor, B.getInt32Ty(), IsSigned);
    Value *Wide = B.CreateBinOp(Division->getOpcode(), Dividend, Divisor);
    I.replaceAllUsesWith(B.CreateIntCast(Wide, I.getType(), IsSigned));
    Changed = true;
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace spancc
