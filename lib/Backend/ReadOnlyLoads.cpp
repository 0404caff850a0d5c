// ptxas moves a load ahead of a store only if it is marked as read-only. LLVM
// marks some through a kernel's `__restrict__` parameters. We add each load
// that a promise keeps apart from every write that the kernel makes, whether
// the promise is the load's or the writes', a parameter's or a local
// variable's.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;

bool isAlignedBarrier(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  StringRef Name = Call ? Call->getCalledFunction()->getName() : "";
  return Name.starts_with("llvm.nvvm.barrier.cta.") && Name.contains("aligned");
}

bool mayWriteGlobal(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!I.mayWriteToMemory() || isAlignedBarrier(I) ||
      isa<LifetimeIntrinsic>(I) ||
      (Call && Call->onlyAccessesInaccessibleMemory()))
    return false;
  return !isPlainWrite(I) ||
         !is_contained({ADDRESS_SPACE_SHARED, ADDRESS_SPACE_LOCAL},
                       stateSpaceOf(I.getOperand(isa<StoreInst>(I) ? 1 : 0)));
}

/// An array that is written, the scopes that the write stays out of, and
/// whether it is an atomic, by which threads may wait for each other.
using Write = std::tuple<const Value *, MDNode *, char>;

/// The writes to global memory. None if the kernel may write in ways that we
/// cannot see, or wait for another's writes. All threads meet at the same
/// aligned barrier, so none of them can have written in a scope that another
/// one has yet to enter.
static std::optional<SmallSetVector<Write, 4>> findWrites(Function &F) {
  SmallSetVector<Write, 4> Writes;
  for (Instruction &I : instructions(F)) {
    if (!mayWriteGlobal(I))
      continue;
    if (!isPlainWrite(I))
      return std::nullopt;
    for (const Value *Array : arraysOf(I.getOperand(isa<StoreInst>(I) ? 1 : 0)))
      Writes.insert(
          {Array, I.getMetadata(LLVMContext::MD_noalias), !isa<StoreInst>(I)});
  }
  return Writes;
}

/// Whether \p Restricted is a `__restrict__` parameter, and \p Other is given
/// to the kernel in another way.
static bool excludes(const Value *Restricted, const Value *Other) {
  const auto *Parameter = dyn_cast<Argument>(Restricted);
  return Parameter && Parameter->hasNoAliasAttr() && Restricted != Other &&
         (isa<Argument, GlobalVariable>(Other) ||
          (isa<LoadInst>(Other) &&
           stateSpaceOf(Other) == ADDRESS_SPACE_GLOBAL));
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
    if (!Load || !Load->isSimple() ||
        stateSpaceOf(Load->getPointerOperand()) != ADDRESS_SPACE_GLOBAL)
      continue;
    MDNode *Scopes = I.getMetadata(LLVMContext::MD_alias_scope);
    if (Scopes && any_of(Scopes->operands(), [&](const Metadata *Scope) {
          return Repeated.contains(Scope);
        }))
      Scopes = nullptr;
    auto Arrays = arraysOf(Load->getPointerOperand());
    auto IsApart = [&](Write Other) {
      auto [Written, Avoided, IsAtomic] = Other;
      return !ScopedNoAliasAAResult::mayAliasInScopes(Scopes, Avoided) ||
             all_of(Arrays, [&](const Value *Read) {
               return excludes(Read, Written) ||
                      (!IsAtomic && excludes(Written, Read));
             });
    };
    if ((Scopes || !Writes->empty()) && all_of(*Writes, IsApart))
      Load->setMetadata(LLVMContext::MD_invariant_load,
                        MDNode::get(F.getContext(), {}));
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

static bool isGuardedAndReadOnly(const Instruction &I) {
  return I.hasMetadata(LLVMContext::MD_invariant_load) &&
         I.getParent()->getSinglePredecessor() &&
         I.getParent()->getSingleSuccessor();
}

/// Such a load cannot move down, and ptxas may take it above a barrier.
static bool isStoredAtOnce(const Instruction &Load) {
  return all_of(Load.users(), IsaPred<StoreInst>) &&
         !Load.isUsedOutsideOfBlock(Load.getParent());
}

void pinEarlyLoads(Function &F) {
  if (none_of(instructions(F), isGuardedAndReadOnly))
    return;
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  // ptxas may unroll another loop, and would move loads up in that.
  auto IsNeverUnrolled = [](const Loop *L) {
    return !L || any_of(L->blocks(), [](const BasicBlock *Block) {
      return any_of(*Block, isAlignedBarrier);
    });
  };
  SmallVector<Instruction *> Early;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      if (isGuardedAndReadOnly(I) && !isStoredAtOnce(I))
        Early.push_back(&I);
      auto *Store = dyn_cast<StoreInst>(&I);
      if (!Store || Store->getPointerAddressSpace() != ADDRESS_SPACE_GLOBAL)
        continue;
      Loop *Around = Loops.getLoopFor(Block);
      if (IsNeverUnrolled(Around))
        for (Instruction *Load : Early)
          if (Loops.getLoopFor(Load->getParent()) == Around &&
              Load->getParent() != Block)
            Load->setMetadata(LLVMContext::MD_invariant_load, nullptr);
      return;
    }
}

} // namespace spancc
