// The branch of `if (J != I) Force += pull(Bodies[J])` saves one trip's work,
// and keeps all the others from overlapping. Only the loads and the last sums
// need it, and those are few enough for ptxas to predicate.

#include "Dependents.h"
#include "Guard.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

namespace spancc {

using namespace llvm;

/// The most loads, or results, that ptxas predicates.
constexpr unsigned MaxGuarded = 7;
/// It predicates a shorter arm as it is, and a longer one overlaps by itself.
constexpr unsigned MinWork = 8, MaxWork = 80;

/// Whether any thread may run \p I. LLVM does not know that of NVPTX's
/// approximate functions.
static bool isHarmless(const Instruction &I) {
  bool IsArithmetic = isa<IntrinsicInst>(I) && isa<FPMathOperator>(I) &&
                      !I.mayHaveSideEffects();
  return (IsArithmetic || isSafeToSpeculativelyExecute(&I)) &&
         !I.mayReadFromMemory() && !hasSlowPath(I) && !isCollective(I);
}

static void shorten(const Guard &G) {
  SmallVector<Instruction *> Early, Middle, Last;
  Dependents Late;
  unsigned Loads = 0;
  for (Instruction &I : drop_end(*G.Arm)) {
    bool Waits = Late.follow(I);
    // Predicated global loads lose as often as they gain.
    if (isSharedLoad(I) && !Waits) {
      ++Loads;
      Late.insert(&I);
      continue;
    }
    if (!isHarmless(I))
      return;
    (all_of(I.users(), IsaPred<PHINode>) ? Last
     : Waits                             ? Middle
                                         : Early)
        .push_back(&I);
  }
  if (Loads > MaxGuarded || Last.size() > MaxGuarded ||
      Middle.size() < MinWork || Middle.size() > MaxWork)
    return;
  for (Instruction *I : Early)
    I->moveBefore(G.Branch->getIterator());
  Guard Second = splitGuard(G, Middle, Last);
  // Left undefined, each would hold its register throughout the loop.
  for (PHINode &Loaded : Second.Branch->getParent()->phis())
    Loaded.setIncomingValueForBlock(G.Branch->getParent(),
                                    Constant::getNullValue(Loaded.getType()));
  followSums(*G.Branch->getParent(), *Second.Branch->getParent());
  followSums(*G.Branch->getParent(), *Second.Arm);
  followSums(*Second.Branch->getParent(), *Second.Arm);
}

/// Whether \p G belongs to a loop that is fully unrolled by now: it skips one
/// value of a number, and many other tests ask for others.
static bool skipsOneCopy(const Guard &G) {
  constexpr unsigned Many = 8;
  auto AsksForOne = [](const Value *Test) {
    return isa<ICmpInst>(Test) && cast<ICmpInst>(Test)->isEquality() &&
           isa<ConstantInt>(cast<User>(Test)->getOperand(1));
  };
  auto *Test = dyn_cast<ICmpInst>(G.Branch->getCondition());
  if (!Test || !AsksForOne(Test) || isa<Constant>(Test->getOperand(0)) ||
      G.Branch->getSuccessor(Test->isTrueWhenEqual()) != G.Arm)
    return false;
  SmallPtrSet<Value *, Many> Asked;
  for (User *Other : Test->getOperand(0)->users())
    if (AsksForOne(Other) && Asked.insert(Other->getOperand(1)).second &&
        Asked.size() == Many)
      return true;
  return false;
}

void shortenRareSkips(Function &F) {
  SmallVector<Guard> All;
  for (BasicBlock &Head : F)
    if (std::optional<Guard> G = readGuard(Head);
        G && (G->Branch->getMetadata(SkipsOneTrip) || skipsOneCopy(*G)))
      All.push_back(*G);
  for (const Guard &G : All)
    shorten(G);
}

} // namespace spancc
