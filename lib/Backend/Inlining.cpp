// A call hides from a function which memory its pointers are in, and keeps the
// caller's registers from it. LLVM's limit of size is per call and blind to the
// number of calls, so it must stay low. nvcc has a budget for each caller.

#include "Optimizations.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include <map>

namespace spancc {

using namespace llvm;

/// The instructions that inlining may copy into one function.
constexpr uint64_t Budget = 20000;

PreservedAnalyses EqualCallsPass::run(Function &F,
                                      FunctionAnalysisManager &Analyses) {
  SmallPtrSet<Function *, 8> Seen;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (Callee && Callee->size() > 1 && Callee->onlyReadsMemory() &&
        !Seen.insert(Callee).second)
      return EarlyCSEPass().run(F, Analyses);
  }
  return PreservedAnalyses::all();
}

/// Such an array stays on the stack for as long as the call does.
static bool takesLocalArray(const CallBase &Call) {
  return any_of(Call.args(), [](const Value *Argument) {
    const auto *Variable = dyn_cast<AllocaInst>(Argument);
    return Variable && Variable->getAllocatedType()->isArrayTy();
  });
}

PreservedAnalyses ChooseInliningPass::run(LazyCallGraph::SCC &Callers,
                                          CGSCCAnalysisManager &,
                                          LazyCallGraph &Graph,
                                          CGSCCUpdateResult &) {
  for (LazyCallGraph::Node &Caller : Callers) {
    MapVector<Function *, SmallVector<CallBase *>> Calls;
    for (Instruction &I : instructions(Caller.getFunction())) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (Callee && !Callee->isDeclaration() && !Callee->isInterposable() &&
          !Call->isNoInline() &&
          Graph.lookupSCC(Graph.get(*Callee)) != &Callers)
        Calls[Callee].push_back(Call);
    }
    std::multimap<uint64_t, ArrayRef<CallBase *>> ByGrowth;
    for (auto &[Callee, Sites] : Calls) {
      bool OnlyMoves = Callee->hasLocalLinkage() && Callee->hasOneUse();
      uint64_t Growth = Callee->getInstructionCount() * Sites.size();
      ByGrowth.emplace(
          OnlyMoves ? 0 : Growth >> takesLocalArray(*Sites.front()), Sites);
    }
    uint64_t Total = 0;
    for (auto [Growth, Sites] : ByGrowth)
      if ((Total += Growth) <= Budget)
        for (CallBase *Call : Sites)
          Call->addFnAttr(Attribute::AlwaysInline);
  }
  return PreservedAnalyses::all();
}

} // namespace spancc
