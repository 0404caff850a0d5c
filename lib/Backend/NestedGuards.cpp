// ptxas predicates a load that one branch guards, and overlaps it with others.
// Under two branches it waits for each. LLVM joins the two tests of `A && B`,
// but not once it has hoisted the load's address in between them, or B above A.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;

/// The block that \p Middle guards, if failing its test skips to where failing
/// the test before it does.
static BasicBlock *findGuarded(BasicBlock &Middle) {
  BasicBlock *Before = Middle.getSinglePredecessor();
  auto *Branch = dyn_cast<BranchInst>(Middle.getTerminator());
  if (!Before || !Branch || !Branch->isConditional())
    return nullptr;
  for (unsigned Side : {0, 1})
    if (Branch->getSuccessor(Side)->getSinglePredecessor() &&
        is_contained(successors(Before), Branch->getSuccessor(1 - Side)))
      return Branch->getSuccessor(Side);
  return nullptr;
}

/// If \p Guarded only picks a few values, has \p Middle pick them. LLVM shuns
/// that after a comparison of floating-point numbers.
static bool pickEarly(BasicBlock &Middle, BasicBlock &Guarded) {
  constexpr int Few = 2;
  BasicBlock *Join = Guarded.getSingleSuccessor();
  auto Differs = [&](PHINode &Phi) {
    return Phi.getIncomingValueForBlock(&Middle) !=
           Phi.getIncomingValueForBlock(&Guarded);
  };
  if (Guarded.size() > 1 || !is_contained(successors(&Middle), Join) ||
      count_if(Join->phis(), Differs) > Few)
    return false;
  auto *Branch = cast<BranchInst>(Middle.getTerminator());
  auto ValueBy = [&](PHINode &Phi, unsigned Side) {
    return Phi.getIncomingValueForBlock(
        Branch->getSuccessor(Side) == Join ? &Middle : &Guarded);
  };
  IRBuilder<> B(Branch);
  for (PHINode &Phi : make_filter_range(Join->phis(), Differs)) {
    Value *Picked = B.CreateSelect(Branch->getCondition(), ValueBy(Phi, 0),
                                   ValueBy(Phi, 1));
    Phi.setIncomingValueForBlock(&Middle, Picked);
    Phi.setIncomingValueForBlock(&Guarded, Picked);
  }
  return true;
}

/// Gives \p Middle a copy of its test, if that was made earlier.
static void repeatTest(BasicBlock &Middle) {
  auto *Branch = cast<BranchInst>(Middle.getTerminator());
  auto *Test = dyn_cast<Instruction>(Branch->getCondition());
  if (isa_and_nonnull<CmpInst, BinaryOperator, SelectInst>(Test) &&
      Test->getParent() != &Middle)
    Branch->setCondition(IRBuilder<>(Branch).Insert(Test->clone()));
}

/// LLVM joins no test whose steps a later block uses, such as the load's index.
static void hoistSharedSteps(BasicBlock &Middle) {
  constexpr unsigned Few = 6;
  if (Middle.size() <= Few && any_of(Middle, [&](Instruction &I) {
        return I.isUsedOutsideOfBlock(&Middle);
      })) {
    BasicBlock *Before = Middle.getSinglePredecessor();
    hoistAllInstructionsInto(Before, Before->getTerminator(), &Middle);
  }
}

PreservedAnalyses NestedGuardsPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  for (BasicBlock &Middle : F) {
    BasicBlock *Guarded = findGuarded(Middle);
    if (!Guarded || !all_of(drop_end(Middle), [](const Instruction &I) {
          return (!I.mayReadFromMemory() || isUniform(&I)) &&
                 isSafeToSpeculativelyExecute(&I);
        }))
      continue;
    if (pickEarly(Middle, *Guarded))
      continue;
    for (Instruction &I : make_early_inc_range(drop_begin(reverse(Middle))))
      if (all_of(I.users(), [&](User *U) {
            return cast<Instruction>(U)->getParent() == Guarded &&
                   !isa<PHINode>(U);
          }))
        I.moveBefore(Guarded->getFirstInsertionPt());
    if (any_of(*Guarded, IsaPred<LoadInst>)) {
      hoistSharedSteps(Middle);
      repeatTest(Middle);
    }
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
