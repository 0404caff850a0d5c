// A function that is not inlined takes generic addresses. Where all its calls
// pass the same kind of memory, it can use that kind's faster accesses.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;

using Spaces = DenseMap<const Value *, unsigned>;

/// The state space of all that \p Parameter is given, or the generic one.
static unsigned passedSpace(const Argument &Parameter, const Spaces &Known) {
  SmallVector<unsigned> Found;
  for (const User *Call : Parameter.getParent()->users())
    for (const Value *Array : arraysOf(Call->getOperand(Parameter.getArgNo())))
      if (Array != &Parameter)
        Found.push_back(Known.lookup_or(Array, stateSpaceOf(Array)));
  return !Found.empty() && all_equal(Found) ? Found.front()
                                            : unsigned(ADDRESS_SPACE_GENERIC);
}

static bool isOnlyCalled(const Function &F) {
  return F.hasLocalLinkage() && F.getCallingConv() != CallingConv::PTX_Kernel &&
         all_of(F.uses(), [&](const Use &U) {
           const auto *Call = dyn_cast<CallBase>(U.getUser());
           return Call && Call->isCallee(&U) && Call->getCalledFunction() == &F;
         });
}

PreservedAnalyses PassedSpacesPass::run(Module &M, ModuleAnalysisManager &) {
  if (none_of(M, isOnlyCalled))
    return PreservedAnalyses::all();
  Spaces Known;
  CallGraph Calls(M);
  for (CallGraphNode *Node : ReversePostOrderTraversal(&Calls)) {
    Function *F = Node->getFunction();
    if (!F || !isOnlyCalled(*F))
      continue;
    for (Argument &Parameter : F->args()) {
      if (Parameter.getType() != PointerType::getUnqual(M.getContext()) ||
          Parameter.hasByValAttr())
        continue;
      unsigned Space = passedSpace(Parameter, Known);
      if (Space != ADDRESS_SPACE_GLOBAL && Space != ADDRESS_SPACE_SHARED)
        continue;
      Known[&Parameter] = Space;
      assumeSpace(Parameter, Space,
                  &*F->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    }
  }
  return PreservedAnalyses::none();
}

} // namespace spancc
