// Where all threads read the same place in constant memory, ptxas has the warp
// read it once, through a very small cache. A loop through a larger
// table, as of atoms, then runs up to nine times slower than if each thread
// reads for itself.

#include "LaneSteps.h"
#include "Optimizations.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;

/// Up to this size, a table is read faster by the warp.
constexpr uint64_t CachedBytes = 512;

static bool readsLargeTable(const Instruction &I) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load || Load->getPointerAddressSpace() != NVPTXAS::ADDRESS_SPACE_CONST)
    return false;
  const auto *Table = dyn_cast<GlobalVariable>(
      getUnderlyingObjectAggressive(Load->getPointerOperand()));
  return Table && I.getDataLayout().getTypeAllocSize(Table->getValueType()) >
                      CachedBytes;
}

void walkConstantsByThread(Function &F) {
  auto Loads = to_vector(
      make_pointer_range(make_filter_range(instructions(F), readsLargeTable)));
  if (Loads.empty())
    return;
  LoopInfo Loops((DominatorTree(F)));
  LaneSteps Steps(F);
  Value *Zero = nullptr;
  DenseMap<std::pair<Value *, BasicBlock *>, Value *> Own;
  for (Instruction *Load : Loads) {
    int64_t Offset = 0;
    auto *Base = dyn_cast<Instruction>(GetPointerBaseWithConstantOffset(
        Load->getOperand(0), Offset, F.getDataLayout()));
    if (!Base || Base->getType() != Load->getOperand(0)->getType() ||
        !Loops.getLoopFor(Base->getParent()) || Steps.of(Base) != 0)
      continue;
    // No lane comes after the last, which ptxas does not know.
    if (!Zero) {
      IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      Zero = B.CreateAnd(
          B.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_lanemask_lt, {}),
          1U << 31);
    }
    IRBuilder<> B(Load);
    Value *&Start = Own[{Base, Load->getParent()}];
    if (!Start)
      Start = B.CreatePtrAdd(Base, Zero);
    Load->setOperand(0, B.CreatePtrAdd(Start, B.getInt32(Offset)));
  }
}

} // namespace spancc
