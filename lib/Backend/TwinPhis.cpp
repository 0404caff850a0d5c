// LICM holds an element of a local array in a register, but leaves its stores
// if they are guarded. Once the array is in registers too, the loop carries
// each value twice. LLVM sees no such twins, as each is equal only if the
// others are.

#include "Optimizations.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include <map>

namespace spancc {

using namespace llvm;

/// A longer chain of choices is not worth following.
constexpr unsigned MaxRounds = 64;

/// For each choice, the first that is not known to differ from it.
using Leaders = DenseMap<Value *, Value *>;

/// Two choices are equal if these are.
static SmallVector<Value *> describe(Instruction &Choice,
                                     const Leaders &Known) {
  SmallVector<Value *> Parts = {Known.lookup(&Choice)};
  auto Add = [&](Value *V) { Parts.push_back(Known.lookup_or(V, V)); };
  if (auto *Phi = dyn_cast<PHINode>(&Choice))
    for (BasicBlock *Way : predecessors(Phi->getParent()))
      Add(Phi->getIncomingValueForBlock(Way));
  else
    for_each(Choice.operand_values(), Add);
  return Parts;
}

/// Sets apart the \p Choices that \p Known shows to differ. Returns whether
/// there were any.
static bool refine(ArrayRef<Instruction *> Choices, Leaders &Known) {
  std::map<SmallVector<Value *>, Value *> Firsts;
  Leaders Next;
  for (Instruction *Choice : Choices)
    Next[Choice] =
        Firsts.try_emplace(describe(*Choice, Known), Choice).first->second;
  std::swap(Known, Next);
  return Known != Next;
}

PreservedAnalyses TwinPhisPass::run(Function &F, FunctionAnalysisManager &) {
  SmallVector<Instruction *> Choices;
  Leaders Known;
  std::map<std::tuple<BasicBlock *, unsigned, Type *>, Value *> Firsts;
  for (Instruction &I : instructions(F))
    if (isa<PHINode, SelectInst>(I)) {
      Choices.push_back(&I);
      Known[&I] =
          Firsts.try_emplace({I.getParent(), I.getOpcode(), I.getType()}, &I)
              .first->second;
    }
  for (unsigned Round = 0; refine(Choices, Known); ++Round)
    if (Round == MaxRounds)
      return PreservedAnalyses::all();
  erase_if(Choices, [&](Value *Choice) { return Known[Choice] == Choice; });
  for (Instruction *Twin : Choices) {
    cast<Instruction>(Known[Twin])->andIRFlags(Twin);
    Twin->replaceAllUsesWith(Known[Twin]);
    Twin->eraseFromParent();
  }
  return Choices.empty() ? PreservedAnalyses::all()
                         : PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
