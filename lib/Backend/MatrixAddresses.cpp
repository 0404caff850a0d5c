// LLVM finds the state space of loads and stores, but not of those of matrix
// fragments. ptxas has faster forms for both global and shared memory.

#include "Optimizations.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;

static bool readsKernelParameter(const LoadInst &Load) {
  const auto *Parameter =
      dyn_cast<Argument>(getUnderlyingObject(Load.getPointerOperand()));
  return Parameter && Parameter->hasByValAttr() &&
         Parameter->onlyReadsMemory() &&
         Parameter->getParent()->getCallingConv() == CallingConv::PTX_Kernel;
}

SmallVector<const Value *, 4> arraysOf(const Value *Pointer) {
  SmallVector<const Value *, 4> Arrays;
  getUnderlyingObjects(Pointer, Arrays, nullptr, /*MaxLookup=*/32);
  return Arrays;
}

bool isGlobalLoad(const Instruction &I) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  return Load && Load->getPointerAddressSpace() == ADDRESS_SPACE_GLOBAL;
}

bool readsGlobal(const Instruction &I) {
  return isa<LoadInst>(I) &&
         stateSpaceOf(I.getOperand(0)) == ADDRESS_SPACE_GLOBAL;
}

bool isSharedLoad(const Instruction &I) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  return Load && Load->isSimple() &&
         Load->getPointerAddressSpace() == ADDRESS_SPACE_SHARED;
}

unsigned stateSpaceOf(const Value *Pointer) {
  auto Objects = arraysOf(Pointer);
  auto Spaces = map_range(Objects, [](const Value *Object) -> unsigned {
    if (isa<AllocaInst>(Object))
      return ADDRESS_SPACE_LOCAL;
    // The host can give a kernel no other kind of address.
    if (const auto *Parameter = dyn_cast<Argument>(Object);
        Parameter &&
        Parameter->getParent()->getCallingConv() == CallingConv::PTX_Kernel)
      return Parameter->hasByValAttr() ? ADDRESS_SPACE_PARAM
                                       : ADDRESS_SPACE_GLOBAL;
    if (const auto *Load = dyn_cast<LoadInst>(Object);
        Load && readsKernelParameter(*Load))
      return ADDRESS_SPACE_GLOBAL;
    return Object->getType()->getPointerAddressSpace();
  });
  return !Objects.empty() && all_equal(Spaces)
             ? *Spaces.begin()
             : unsigned(ADDRESS_SPACE_GENERIC);
}

bool isMatrixAccess(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call &&
         Call->getCalledFunction()->getName().starts_with("llvm.nvvm.wmma") &&
         Call->getArgOperand(0)->getType()->isPointerTy();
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
