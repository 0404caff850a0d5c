// clang copies `I < N ? In[I] : Zero` from a choice of two addresses. That
// keeps Zero on the stack, and hides which memory the load reads. Each arm can
// load its own struct instead.

#include "Optimizations.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

namespace spancc {

using namespace llvm;

/// A larger struct is not held in registers.
constexpr uint64_t MaxBytes = 64;
constexpr uint64_t Word = 4;

/// The copy of whole words from \p Source, if that is all its use and nothing
/// is written first.
static MemCpyInst *findCopy(PHINode &Source) {
  auto *Copy =
      Source.hasOneUse() ? dyn_cast<MemCpyInst>(Source.user_back()) : nullptr;
  if (!Copy || Copy->getRawSource() != &Source || Copy->isVolatile() ||
      Copy->getParent() != Source.getParent())
    return nullptr;
  std::optional<APInt> Bytes = Copy->getLengthInBytes();
  return Bytes && Bytes->ule(MaxBytes) && Bytes->uge(Word) &&
                 !Bytes->urem(Word) &&
                 Copy->getSourceAlign().valueOrOne() >= Word &&
                 none_of(make_range(Source.getIterator(), Copy->getIterator()),
                         std::mem_fn(&Instruction::mayHaveSideEffects))
             ? Copy
             : nullptr;
}

/// Whether one arm gives a local variable, and another does not.
static bool mixesSpaces(PHINode &Source) {
  auto IsLocal = [](Value *Address) {
    return isa<AllocaInst>(getUnderlyingObject(Address));
  };
  return any_of(Source.incoming_values(), IsLocal) &&
         !all_of(Source.incoming_values(), IsLocal) &&
         all_of(Source.blocks(),
                [](BasicBlock *Arm) { return Arm->getSingleSuccessor(); });
}

void copyChosenStructs(Function &F) {
  for (BasicBlock &Join : F)
    for (PHINode &Source : make_early_inc_range(Join.phis())) {
      MemCpyInst *Copy = findCopy(Source);
      if (!Copy || !mixesSpaces(Source))
        continue;
      IRBuilder<> B(&Source);
      auto *Words = FixedVectorType::get(
          B.getInt32Ty(), Copy->getLengthInBytes()->getZExtValue() / Word);
      PHINode *Chosen = B.CreatePHI(Words, Source.getNumIncomingValues());
      for (auto [Address, Arm] :
           zip(Source.incoming_values(), Source.blocks())) {
        B.SetInsertPoint(Arm->getTerminator());
        Chosen->addIncoming(
            B.CreateAlignedLoad(Words, Address, Copy->getSourceAlign()), Arm);
      }
      B.SetInsertPoint(Copy);
      B.CreateAlignedStore(Chosen, Copy->getRawDest(),
                           Copy->getDestAlign().valueOrOne());
      Copy->eraseFromParent();
      Source.eraseFromParent();
    }
}

} // namespace spancc
