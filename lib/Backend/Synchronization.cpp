// To LLVM, nothing but a `__restrict__` pointer touches its array, so it moves
// and drops the accesses across barriers and fences. In a kernel, other threads
// work on that array through the same pointer.

#include "Optimizations.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace spancc {

using namespace llvm;

/// Whether \p Call may order this thread's accesses with those of others.
static bool synchronizes(const CallBase &Call) {
  if (Call.hasFnAttr(Attribute::NoSync) ||
      Call.onlyAccessesInaccessibleMemOrArgMem() || Call.onlyReadsMemory())
    return false;
  const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  return !Assembly || Call.isConvergent() ||
         Assembly->getConstraintString().contains("~{memory}");
}

static bool isOwnedByThread(const Value *Address) {
  const Value *Object = getUnderlyingObject(Address);
  const auto *Parameter = dyn_cast<Argument>(Object);
  return isa<AllocaInst>(Object) || (Parameter && Parameter->hasByValAttr());
}

namespace {

/// \p Base, except that it lets no access pass a barrier.
template <typename Base> struct Careful : AnalysisInfoMixin<Careful<Base>> {
  struct Result : Base::Result {
    explicit Result(Base::Result &&Plain) : Base::Result(std::move(Plain)) {}

    ModRefInfo getModRefInfo(const CallBase *Call, const MemoryLocation &Place,
                             AAQueryInfo &Query) {
      if (synchronizes(*Call) && !isOwnedByThread(Place.Ptr))
        return Query.AAR.getModRefInfoMask(Place, Query) | ModRefInfo::Ref;
      return Base::Result::getModRefInfo(Call, Place, Query);
    }
    ModRefInfo getModRefInfo(const CallBase *First, const CallBase *Second,
                             AAQueryInfo &Query) {
      if (synchronizes(*First) || synchronizes(*Second))
        return ModRefInfo::ModRef;
      return Base::Result::getModRefInfo(First, Second, Query);
    }
  };

  Result run(Function &F, FunctionAnalysisManager &Analyses) {
    return Result(Base().run(F, Analyses));
  }

  static inline AnalysisKey Key;
};

} // namespace

void registerAliasAnalyses(FunctionAnalysisManager &Analyses,
                           TargetMachine &Machine) {
  Analyses.registerPass([] { return Careful<BasicAA>(); });
  Analyses.registerPass([] { return Careful<ScopedNoAliasAA>(); });
  AAManager All;
  Machine.registerEarlyDefaultAliasAnalyses(All);
  All.registerFunctionAnalysis<Careful<BasicAA>>();
  All.registerFunctionAnalysis<Careful<ScopedNoAliasAA>>();
  All.registerModuleAnalysis<GlobalsAA>();
  Machine.registerDefaultAliasAnalyses(All);
  addStateSpaces(All, Analyses);
  Analyses.registerPass([&] { return std::move(All); });
}

void protectBarriers(Module &M) {
  // The vectoriser joins no accesses across a call that may not return.
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && synchronizes(*Call)) {
        Call->removeFnAttr(Attribute::WillReturn);
        if (Function *Callee = Call->getCalledFunction())
          Callee->removeFnAttr(Attribute::WillReturn);
      }
}

} // namespace spancc
