// Template libraries stack thousands of tiny functions. LLVM runs several
// passes on each, and then inlines the `__forceinline__` ones without
// simplifying their callers in between. Doing it first is much quicker.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

namespace spancc {

using namespace llvm;

namespace {

class Flattener {
public:
  explicit Flattener(FunctionAnalysisManager &Analyses) : Analyses(Analyses) {}
  /// Inlines into \p F, and returns whether it is to be inlined in turn.
  bool flatten(Function &F);

private:
  void simplify(Function &F);

  FunctionAnalysisManager &Analyses;
  DenseMap<Function *, bool> Answers;
};

} // namespace

void Flattener::simplify(Function &F) {
  SmallVector<AllocaInst *> Scalars;
  bool HasObjects = false;
  for (Instruction &I : F.getEntryBlock()) {
    auto *Variable = dyn_cast<AllocaInst>(&I);
    if (Variable && isAllocaPromotable(Variable))
      Scalars.push_back(Variable);
    else
      HasObjects |= Variable != nullptr;
  }
  if (!Scalars.empty()) {
    DominatorTree Dominators(F);
    PromoteMemToReg(Scalars, Dominators);
  }
  if (HasObjects) {
    ChosenStructsPass().run(F, Analyses);
    SROAPass(SROAOptions::ModifyCFG).run(F, Analyses);
    Analyses.clear(F, F.getName());
  }
  for (BasicBlock &Block : F)
    for (Instruction &I : make_early_inc_range(reverse(Block)))
      if (isInstructionTriviallyDead(&I))
        I.eraseFromParent();
  alignByReferences(F);
}

constexpr unsigned MaxInstructions = 30;

/// Whether \p F is a formula whose calls of the math library MathCallsPass
/// should see in its few callers.
static bool isFormula(const Function &F) {
  constexpr unsigned MaxSize = 200, MaxCalls = 4;
  if (isMath(F) || F.hasNUsesOrMore(MaxCalls + 1) ||
      F.getInstructionCount() > MaxSize || none_of(instructions(F), callsMath))
    return false;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Loops;
  FindFunctionBackedges(F, Loops);
  return Loops.empty();
}

static bool isWrapper(const Function &F) {
  return F.hasFnAttribute(Attribute::AlwaysInline) ||
         (F.hasLocalLinkage() && !F.hasFnAttribute(Attribute::NoInline) &&
          ((F.size() == 1 && F.front().size() <= MaxInstructions) ||
           isFormula(F)));
}

bool Flattener::flatten(Function &F) {
  if (F.isDeclaration())
    return false;
  // A recursive call gets a no.
  if (auto [Known, IsNew] = Answers.try_emplace(&F, false); !IsNew)
    return Known->second;
  bool HasRestrict = encloseRestrictLocals(F);
  shortenScopeExits(F);
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee || !flatten(*Callee) || Call->isNoInline())
      continue;
    // These are left for MathCallsPass.
    if (isMath(*Callee) &&
        (Callee->size() > 1 || Callee->getInstructionCount() > MaxInstructions))
      Call->setNotConvergent();
    else
      Calls.push_back(Call);
  }
  for (CallBase *Call : Calls) {
    Function *Callee = Call->getCalledFunction();
    InlineFunctionInfo Info;
    InlineFunction(*Call, Info, /*MergeAttributes=*/true);
    if (Callee->hasLocalLinkage() && Callee->use_empty())
      Callee->eraseFromParent();
  }
  simplify(F);
  if (HasRestrict)
    scopeRestrictLocals(F);
  // LLVM finds this out only after MathCallsPass.
  if (F.hasLocalLinkage() &&
      none_of(instructions(F), std::mem_fn(&Instruction::mayWriteToMemory)))
    F.setOnlyReadsMemory();
  return Answers[&F] = isWrapper(F) && isInlineViable(F).isSuccess();
}

PreservedAnalyses FlattenPass::run(Module &M, ModuleAnalysisManager &Analyses) {
  Flattener State(
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
  SmallVector<WeakVH> Functions(make_pointer_range(M));
  for (Value *F : Functions)
    if (F)
      State.flatten(*cast<Function>(F));
  return PreservedAnalyses::none();
}

} // namespace spancc
