// Where all threads read the same place in constant memory, ptxas has the warp
// read it once, through a very small cache. A loop through a larger
// table, as of atoms, then runs up to nine times slower than if each thread
// reads for itself.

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

void walkConstantsByThread(Function &F) {
  std::optional<LoopInfo> Loops;
  Value *Zero = nullptr;
  DenseMap<std::pair<Value *, BasicBlock *>, Value *> Own;
  for (Instruction &I : instructions(F)) {
    auto *Load = dyn_cast<LoadInst>(&I);
    if (!Load || Load->getPointerAddressSpace() != NVPTXAS::ADDRESS_SPACE_CONST)
      continue;
    int64_t Offset = 0;
    Value *Base = GetPointerBaseWithConstantOffset(Load->getPointerOperand(),
                                                   Offset, F.getDataLayout());
    auto *Table = dyn_cast<GlobalVariable>(getUnderlyingObjectAggressive(Base));
    if (!Table || !isa<Instruction>(Base) ||
        F.getDataLayout().getTypeAllocSize(Table->getValueType()) <=
            CachedBytes)
      continue;
    if (!Loops)
      Loops.emplace(DominatorTree(F));
    if (!Loops->getLoopFor(cast<Instruction>(Base)->getParent()))
      continue;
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
