// Values that follow from a kernel's parameters and its block's place and size.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

namespace spancc {

using namespace llvm;

bool isUniform(const Value *V, unsigned Depth) {
  constexpr unsigned MaxDepth = 6;
  auto AreUniform = [&](User::const_op_range Operands) {
    return Depth < MaxDepth && all_of(
                                   Operands,
                                   [&](const Value *Operand) {
                                     return isUniform(Operand, Depth + 1);
                                   });
  };
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return Parameter->getParent()->getCallingConv() ==
               CallingConv::PTX_Kernel &&
           !Parameter->hasByValAttr();
  if (const auto *Load = dyn_cast<LoadInst>(V)) {
    const Value *Start = Load->getPointerOperand()->stripPointerCasts();
    while (const auto *Element = dyn_cast<GetElementPtrInst>(Start)) {
      if (!Element->hasAllConstantIndices() && !AreUniform(Element->indices()))
        return false;
      Start = Element->getPointerOperand()->stripPointerCasts();
    }
    // The code generator puts a parameter in its state space.
    if (const auto *Wrap = dyn_cast<IntrinsicInst>(Start);
        Wrap &&
        Wrap->getIntrinsicID() == Intrinsic::nvvm_internal_addrspace_wrap)
      Start = Wrap->getArgOperand(0);
    const auto *Parameter = dyn_cast<Argument>(Start);
    return Parameter && Parameter->hasByValAttr() &&
           Parameter->onlyReadsMemory() &&
           Parameter->getParent()->getCallingConv() == CallingConv::PTX_Kernel;
  }
  if (const auto *Call = dyn_cast<IntrinsicInst>(V)) {
    StringRef Name = Call->getCalledFunction()->getName();
    if (Name.consume_front("llvm.nvvm.read.ptx.sreg."))
      return is_contained({"ntid", "ctaid", "nctaid"}, Name.split('.').first);
    return isTriviallyVectorizable(Call->getIntrinsicID()) &&
           AreUniform(Call->args());
  }
  if (!isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
           FreezeInst>(V))
    return isa<ConstantInt, ConstantFP, ConstantPointerNull>(V);
  return AreUniform(cast<User>(V)->operands());
}

bool isUniform(const SCEV *Whole) {
  return !isa<SCEVCouldNotCompute>(Whole) &&
         !SCEVExprContains(Whole, [](const SCEV *Part) {
           const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
           return Leaf && !isUniform(Leaf->getValue());
         });
}

} // namespace spancc
