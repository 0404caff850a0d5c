// `Sum + abs(A - B)` is one instruction, which LLVM does not select.

#include "Optimizations.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

PreservedAnalyses DistancesPass::run(Function &F, FunctionAnalysisManager &) {
  SmallVector<WeakTrackingVH> Unused;
  for (Instruction &I : instructions(F)) {
    Value *Left = nullptr, *Right = nullptr, *Sum = nullptr;
    auto Distance = m_OneUse(m_Intrinsic<Intrinsic::abs>(
        m_OneUse(m_NSWSub(m_Value(Left), m_Value(Right)))));
    if (!I.getType()->isIntegerTy(32) ||
        !match(&I, m_c_Add(Distance, m_Value(Sum))))
      continue;
    I.replaceAllUsesWith(IRBuilder<>(&I).CreateIntrinsic(Intrinsic::nvvm_sad_i,
                                                         {Left, Right, Sum}));
    Unused.emplace_back(&I);
  }
  return RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused)
             ? PreservedAnalyses::allInSet<CFGAnalyses>()
             : PreservedAnalyses::all();
}

} // namespace spancc
