// `Sum + abs(A - B)` is one instruction, which LLVM does not select.

#include "Optimizations.h"
#include "Rewriting.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

static Value *addDistance(Instruction &I) {
  Value *Left = nullptr, *Right = nullptr, *Sum = nullptr;
  auto Distance = m_OneUse(m_Intrinsic<Intrinsic::abs>(
      m_OneUse(m_NSWSub(m_Value(Left), m_Value(Right)))));
  if (!I.getType()->isIntegerTy(32) ||
      !match(&I, m_c_Add(Distance, m_Value(Sum))))
    return nullptr;
  return IRBuilder<>(&I).CreateIntrinsic(Intrinsic::nvvm_sad_i,
                                         {Left, Right, Sum});
}

PreservedAnalyses DistancesPass::run(Function &F, FunctionAnalysisManager &) {
  return rewriteAll(F, addDistance) ? PreservedAnalyses::allInSet<CFGAnalyses>()
                                    : PreservedAnalyses::all();
}

} // namespace spancc
