// clang copies `I < N ? In[I] : Zero` from a choice of two addresses, and so
// does a function that returns the better of two references. That keeps the
// local one on the stack, and hides which memory the load reads. Each arm can
// load its own struct instead.

#include "Optimizations.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;

/// A larger struct is not held in registers.
constexpr uint64_t MaxBytes = 64;
constexpr uint64_t Word = 4;

/// Whether \p U is the address of a load, or of a copy of a few whole words.
static bool isRead(const Use &U) {
  if (auto *Load = dyn_cast<LoadInst>(U.getUser()))
    return Load->isSimple();
  auto *Copy = dyn_cast<MemCpyInst>(U.getUser());
  if (!Copy || &U != &Copy->getRawSourceUse() || Copy->isVolatile())
    return false;
  std::optional<APInt> Bytes = Copy->getLengthInBytes();
  return Bytes && Bytes->ule(MaxBytes) && Bytes->uge(Word) &&
         !Bytes->urem(Word) && Copy->getSourceAlign().valueOrOne() >= Word;
}

/// Adds the \p Reads of \p Address and its members, if it has no other use.
static bool listReads(Value &Address, SmallVectorImpl<Instruction *> &Reads) {
  return all_of(Address.uses(), [&](Use &U) {
    auto *User = cast<Instruction>(U.getUser());
    if (auto *Member = dyn_cast<GetElementPtrInst>(User))
      return Member->hasAllConstantIndices() && listReads(*Member, Reads);
    Reads.push_back(User);
    return isRead(U);
  });
}

/// Whether \p Join makes \p Read before it has any other effect.
static bool comesFirst(Instruction &Read, BasicBlock &Join) {
  return Read.getParent() == &Join &&
         none_of(make_range(Join.begin(), Read.getIterator()),
                 std::mem_fn(&Instruction::mayHaveSideEffects));
}

/// Whether one arm gives a local variable, and another does not.
static bool mixesSpaces(PHINode &Source) {
  auto IsLocal = [](Value *Address) {
    return isa<AllocaInst>(getUnderlyingObject(Address));
  };
  auto EndsLoop = [](BasicBlock *Arm) {
    return Arm->getTerminator()->hasMetadata(LLVMContext::MD_loop);
  };
  return Source.getType()->isPointerTy() &&
         none_of(Source.blocks(), EndsLoop) &&
         any_of(Source.incoming_values(), IsLocal) &&
         !all_of(Source.incoming_values(), IsLocal);
}

/// Makes a load and a store of \p Copy, and returns the load.
static LoadInst *splitCopy(MemCpyInst &Copy) {
  IRBuilder<> B(&Copy);
  LoadInst *Load = B.CreateAlignedLoad(
      FixedVectorType::get(B.getInt32Ty(),
                           Copy.getLengthInBytes()->getZExtValue() / Word),
      Copy.getRawSource(), Copy.getSourceAlign());
  B.CreateAlignedStore(Load, Copy.getRawDest(),
                       Copy.getDestAlign().valueOrOne());
  Copy.eraseFromParent();
  return Load;
}

static void loadInArms(LoadInst &Load, PHINode &Source) {
  Value *Whole = Load.getPointerOperand();
  int64_t Offset = 0;
  GetPointerBaseWithConstantOffset(Whole, Offset, Load.getDataLayout());
  IRBuilder<> B(&Source);
  PHINode *Chosen = B.CreatePHI(Load.getType(), Source.getNumIncomingValues());
  for (auto [Address, Arm] : zip(Source.incoming_values(), Source.blocks())) {
    B.SetInsertPoint(Arm->getTerminator());
    Value *Member = B.CreatePtrAdd(Address, B.getInt64(Offset));
    Chosen->addIncoming(
        B.CreateAlignedLoad(Load.getType(), Member, Load.getAlign()), Arm);
  }
  Load.replaceAllUsesWith(Chosen);
  Load.eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructions(Whole);
}

static bool readInArms(PHINode &Source) {
  BasicBlock *Join = Source.getParent();
  SmallVector<Instruction *> Reads;
  if (!listReads(Source, Reads) || Reads.empty() ||
      !all_of(Reads,
              [&](Instruction *Read) { return comesFirst(*Read, *Join); }))
    return false;
  SmallSetVector<BasicBlock *, 4> Arms(from_range, Source.blocks());
  for (BasicBlock *Arm : Arms)
    if (!Arm->getSingleSuccessor())
      SplitBlockPredecessors(Join, Arm, "");
  for (Instruction *Read : Reads) {
    auto *Copy = dyn_cast<MemCpyInst>(Read);
    loadInArms(Copy ? *splitCopy(*Copy) : *cast<LoadInst>(Read), Source);
  }
  return true;
}

PreservedAnalyses ChosenStructsPass::run(Function &F,
                                         FunctionAnalysisManager &) {
  SmallVector<PHINode *> Sources;
  for (BasicBlock &Join : F)
    for (PHINode &Source : Join.phis())
      if (mixesSpaces(Source))
        Sources.push_back(&Source);
  // A later choice may have an earlier one as an arm.
  return count_if(reverse(make_pointee_range(Sources)), readInArms)
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}

} // namespace spancc
