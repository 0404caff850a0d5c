// In the steps of a scan over a tree, most warps have nothing to do. ptxas
// turns a short step into predicated instructions, which every warp then
// issues.

#include "Guard.h"
#include "Optimizations.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// With fewer accesses, as in a reduction, a branch costs what it saves. ptxas
/// branches around a longer block anyway.
constexpr unsigned MinAccesses = 4, MaxInstructions = 22;

/// Whether a loop halves or doubles \p V.
static bool isGeometric(Value *V) {
  match(V, m_Shift(m_Value(V), m_Value()));
  BinaryOperator *Step = nullptr;
  Value *Start = nullptr, *By = nullptr;
  auto *Phi = dyn_cast<PHINode>(V);
  return Phi && matchSimpleRecurrence(Phi, Step, Start, By) && Step->isShift();
}

/// Whether \p Block is all that `if (threadIdx.x < Active)` guards.
static bool isStepOfTree(BasicBlock &Block) {
  BasicBlock *Before = Block.getSinglePredecessor();
  auto *Branch =
      Before ? dyn_cast<BranchInst>(Before->getTerminator()) : nullptr;
  Value *Active = nullptr;
  return Branch && Branch->isConditional() &&
         is_contained(Branch->successors(), Block.getSingleSuccessor()) &&
         match(Branch->getCondition(),
               m_c_ICmp(m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_tid_x>(),
                        m_Value(Active))) &&
         isGeometric(Active);
}

static bool isSharedAccess(const Instruction &I) {
  return isa<LoadInst, StoreInst>(I) &&
         getLoadStoreAddressSpace(&I) == NVPTXAS::ADDRESS_SPACE_SHARED;
}

void letIdleWarpsBranch(Function &F) {
  for (BasicBlock &Block : F)
    if (isStepOfTree(Block) && Block.size() <= MaxInstructions &&
        count_if(Block, isSharedAccess) >= MinAccesses)
      keepBranchTo(Block);
}

} // namespace spancc
