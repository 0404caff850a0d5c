// ptxas moves a load ahead of a store only if it is marked as read-only. LLVM
// marks those through a kernel's `__restrict__` parameters. We add those
// through a local variable or a device function's parameter, where its promise
// covers every write that the kernel makes.

#include "Optimizations.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;

/// All threads meet at the same such barrier, so none of them can have written
/// in a scope that another one has yet to enter.
static bool isAlignedBarrier(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  StringRef Name = Call ? Call->getCalledFunction()->getName() : "";
  return Name.starts_with("llvm.nvvm.barrier.cta.") && Name.contains("aligned");
}

/// The scopes that each write to global memory stays out of. None if the kernel
/// may write in ways that we cannot see, or wait for another's writes.
static std::optional<SmallSetVector<MDNode *, 4>> findWrites(Function &F) {
  SmallSetVector<MDNode *, 4> Writes;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!I.mayWriteToMemory() || isAlignedBarrier(I) ||
        isa<LifetimeIntrinsic>(I) ||
        (Call && Call->onlyAccessesInaccessibleMemory()))
      continue;
    if (!isPlainWrite(I))
      return std::nullopt;
    unsigned Space = stateSpaceOf(I.getOperand(isa<StoreInst>(I) ? 1 : 0));
    if (Space != ADDRESS_SPACE_SHARED && Space != ADDRESS_SPACE_LOCAL)
      Writes.insert(I.getMetadata(LLVMContext::MD_noalias));
  }
  return Writes;
}

/// A scope that begins in a loop says nothing of the other iterations.
static SmallPtrSet<const Metadata *, 4> findRepeatedScopes(Function &F) {
  SmallPtrSet<const Metadata *, 4> Scopes;
  for (auto Part = scc_begin(&F); !Part.isAtEnd(); ++Part)
    if (Part.hasCycle())
      for (BasicBlock *Block : *Part)
        for (Instruction &I : *Block)
          if (auto *Begin = dyn_cast<NoAliasScopeDeclInst>(&I))
            Scopes.insert_range(Begin->getScopeList()->operands());
  return Scopes;
}

PreservedAnalyses ReadOnlyLoadsPass::run(Function &F,
                                         FunctionAnalysisManager &) {
  auto Writes = F.getCallingConv() == CallingConv::PTX_Kernel ? findWrites(F)
                                                              : std::nullopt;
  if (!Writes)
    return PreservedAnalyses::all();
  auto Repeated = findRepeatedScopes(F);
  for (Instruction &I : instructions(F)) {
    auto *Load = dyn_cast<LoadInst>(&I);
    MDNode *All = I.getMetadata(LLVMContext::MD_alias_scope);
    if (!Load || !All || !Load->isSimple() ||
        stateSpaceOf(Load->getPointerOperand()) != ADDRESS_SPACE_GLOBAL ||
        any_of(All->operands(),
               [&](const Metadata *Scope) { return Repeated.contains(Scope); }))
      continue;
    if (none_of(*Writes, [&](MDNode *Avoided) {
          return ScopedNoAliasAAResult::mayAliasInScopes(All, Avoided);
        }))
      Load->setMetadata(LLVMContext::MD_invariant_load,
                        MDNode::get(F.getContext(), {}));
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
