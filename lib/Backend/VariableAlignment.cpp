// Neighbouring accesses become one vector only if their alignment is known.
// LLVM looks no further than a few instructions for it, nor through the cast
// that makes a generic address of a shared variable.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;

constexpr unsigned WidestShift = 4;

/// Code casts a `float` array to `float4 *` without aligning it, and gets away
/// with that under nvcc by the luck of its layout.
static void alignVariablesFor(Value *Address, Align Needed) {
  SmallVector<const Value *, 4> Objects;
  getUnderlyingObjects(Address, Objects);
  for (const Value *Object : Objects) {
    Align Wanted = std::min(Needed, Align(1 << WidestShift));
    if (auto *Local = dyn_cast<AllocaInst>(const_cast<Value *>(Object)))
      Local->setAlignment(std::max(Local->getAlign(), Wanted));
    if (auto *Variable = dyn_cast<GlobalVariable>(const_cast<Value *>(Object));
        Variable && !Variable->isDeclaration() &&
        Variable->getPointerAlignment(Variable->getDataLayout()) < Wanted)
      Variable->setAlignment(Wanted);
  }
}

/// ptxas joins neighbouring words and halves in shared memory, but no bytes,
/// shorts or bfloat16s. LLVM makes words of those if their array starts at one.
/// That takes no padding if all of the function's arrays end at one.
static void alignSmallItems(Function &F) {
  constexpr Align Word = Align::Constant<4>();
  SmallPtrSet<GlobalVariable *, 4> Arrays;
  for (Instruction &I : instructions(F))
    if (Value *Address = getLoadStorePointerOperand(&I))
      for (const Value *Object : arraysOf(Address))
        if (const auto *Array = dyn_cast<GlobalVariable>(Object);
            Array && Array->getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED)
          Arrays.insert(const_cast<GlobalVariable *>(Array));
  if (all_of(Arrays, [&](GlobalVariable *Array) {
        return isAligned(
            Word, F.getDataLayout().getTypeAllocSize(Array->getValueType()));
      }))
    for (GlobalVariable *Array : Arrays)
      alignVariablesFor(Array, Word);
}

PreservedAnalyses
VariableAlignmentPass::run(Function &F, FunctionAnalysisManager &Analyses) {
  alignSmallItems(F);
  // As under nvcc, a local array starts where a vector can.
  for (Instruction &I : F.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && Local->getAllocationSize(F.getDataLayout())
                     .value_or(TypeSize::getFixed(1))
                     .isKnownMultipleOf(1 << WidestShift))
      alignVariablesFor(Local, Align(1 << WidestShift));
  for (Instruction &I : instructions(F))
    if (Value *Address = getLoadStorePointerOperand(&I))
      alignVariablesFor(Address, getLoadStoreAlignment(&I));
  for (Instruction &I : instructions(F)) {
    Value *Address = getLoadStorePointerOperand(&I);
    if (!Address ||
        !isa<GlobalVariable, AllocaInst>(getUnderlyingObject(Address)))
      continue;
    auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
    const SCEV *Whole = Evolution.getSCEV(Address);
    const auto *Base = dyn_cast<SCEVUnknown>(Evolution.getPointerBase(Whole));
    if (!Base)
      continue;
    // A variable's offset in its window keeps the generic address's low bits.
    Align Start = Base->getValue()->stripPointerCasts()->getPointerAlignment(
        F.getDataLayout());
    unsigned Shift = std::min(
        {Log2(Start), WidestShift,
         Evolution.getMinTrailingZeros(Evolution.removePointerBase(Whole))});
    setLoadStoreAlignment(
        &I, std::max(getLoadStoreAlignment(&I), Align(1 << Shift)));
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
