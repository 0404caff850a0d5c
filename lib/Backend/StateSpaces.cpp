// Finds the kind of memory that a pointer points into. LLVM learns only in the
// code generator that a kernel's parameters are global, and until then takes
// any store to shared memory to be one that they may read.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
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

void assumeSpace(Value &Pointer, unsigned Space, Instruction *Before) {
  IRBuilder<> B(Before);
  Value *Narrow = B.CreateAddrSpaceCast(&Pointer, B.getPtrTy(Space));
  Pointer.replaceUsesWithIf(B.CreateAddrSpaceCast(Narrow, B.getPtrTy()),
                            [&](Use &U) { return U.getUser() != Narrow; });
}

namespace {

struct SpacesAnalysis : AnalysisInfoMixin<SpacesAnalysis> {
  struct Result : AAResultBase {
    static AliasResult alias(const MemoryLocation &A, const MemoryLocation &B,
                             AAQueryInfo &, const Instruction *) {
      return areApart(A.Ptr, B.Ptr) || areApart(B.Ptr, A.Ptr)
                 ? AliasResult::NoAlias
                 : AliasResult::MayAlias;
    }
    static bool areApart(const Value *One, const Value *Other) {
      const Value *Array = getUnderlyingObject(One);
      if (isa<GlobalVariable>(Array))
        return Array->getType()->getPointerAddressSpace() ==
                   ADDRESS_SPACE_SHARED &&
               stateSpaceOf(Other) == ADDRESS_SPACE_GLOBAL;
      // LLVM loses track of a pointer that two nested loops move on.
      return isa<Argument>(Array) && isIdentifiedObject(Array) &&
             isa<PHINode>(getUnderlyingObject(Other)) &&
             all_of(arraysOf(Other), [&](const Value *Start) {
               return isa<Argument>(Start) && Start != Array;
             });
    }
    static bool invalidate(Function &, const PreservedAnalyses &,
                           FunctionAnalysisManager::Invalidator &) {
      return false;
    }
  };

  static Result run(Function &, FunctionAnalysisManager &) { return Result(); }

  static inline AnalysisKey Key;
};

} // namespace

void addStateSpaces(AAManager &All, FunctionAnalysisManager &Analyses) {
  Analyses.registerPass([] { return SpacesAnalysis(); });
  All.registerFunctionAnalysis<SpacesAnalysis>();
}

} // namespace spancc
