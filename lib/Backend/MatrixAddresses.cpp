// LLVM finds the state space of loads and stores, but not of those of matrix
// fragments. ptxas has faster forms for both global and shared memory.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;

bool isMatrixAccess(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call &&
         Call->getCalledFunction()->getName().starts_with("llvm.nvvm.wmma") &&
         Call->getArgOperand(0)->getType()->isPointerTy();
}

bool loadsGlobalFragment(const Instruction &I) {
  return isMatrixAccess(I) && !I.getType()->isVoidTy() &&
         stateSpaceOf(I.getOperand(0)) == NVPTXAS::ADDRESS_SPACE_GLOBAL;
}

PreservedAnalyses MatrixAddressesPass::run(Function &F,
                                           FunctionAnalysisManager &) {
  for (Instruction &I : instructions(F)) {
    if (!isMatrixAccess(I))
      continue;
    auto *Call = cast<IntrinsicInst>(&I);
    unsigned Space = stateSpaceOf(Call->getArgOperand(0));
    if (Space != ADDRESS_SPACE_GLOBAL && Space != ADDRESS_SPACE_SHARED)
      continue;
    IRBuilder<> B(Call);
    Call->setArgOperand(
        0, B.CreateAddrSpaceCast(Call->getArgOperand(0), B.getPtrTy(Space)));
    Call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
        F.getParent(), Call->getIntrinsicID(), B.getPtrTy(Space)));
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
