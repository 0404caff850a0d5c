// In `if (I < N) Sum += In[I]`, the test is held until the load is back. A
// thread has seven predicates, so no more than seven such loads overlap. In a
// longer run, each load gets a guard of its own, and its uses test again.

#include "Dependents.h"
#include "Guard.h"
#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;

constexpr unsigned Predicates = 7;

namespace {

struct GuardedLoad : Guard {
  /// What the arm computes from its loads, in order.
  SmallVector<Instruction *> Uses;
};

} // namespace

static bool isSlowLoad(const Instruction &I) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  return Load && is_contained({ADDRESS_SPACE_GLOBAL, ADDRESS_SPACE_GENERIC},
                              Load->getPointerAddressSpace());
}

/// Whether ptxas moves no load above \p I.
static bool stopsLoads(const Instruction &I) {
  return I.mayHaveSideEffects() || isCollective(I) || hasSlowPath(I);
}

/// The guard that \p Head ends with, if it tests an index, and its arm loads
/// and then only computes. Tests of bits share one instruction, and are left
/// so.
static std::optional<GuardedLoad> readGuardedLoad(BasicBlock &Head) {
  std::optional<Guard> G = readGuard(Head);
  auto *Test = G ? dyn_cast<ICmpInst>(G->Branch->getCondition()) : nullptr;
  if (!Test || Test->isEquality() ||
      !Test->getOperand(0)->getType()->isIntegerTy(32) ||
      isa<LoadInst>(Test->getOperand(0)) || any_of(*G->Arm, stopsLoads))
    return std::nullopt;
  GuardedLoad Found{*G, {}};
  Dependents Late;
  for (Instruction &I : *Found.Arm) {
    bool Waits = Late.follow(I);
    if (Waits && I.mayReadFromMemory())
      return std::nullopt;
    if (Instruction *Product = Waits ? Late.earlyProductOf(I) : nullptr)
      Found.Uses.push_back(Product);
    if (Waits)
      Found.Uses.push_back(&I);
    if (isSlowLoad(I))
      Late.insert(&I);
  }
  if (all_of(Found.Uses, IsaPred<BitCastInst, ExtractElementInst>))
    return std::nullopt;
  return Found;
}

/// Moves the uses to a second arm, under a test that ptxas does not know again.
static void split(const GuardedLoad &G, unsigned Number) {
  BranchInst *Again = splitGuard(G, {}, G.Uses).Branch;
  Instruction *Test = cast<Instruction>(Again->getCondition())->clone();
  IRBuilder<> B(Again);
  Test->setOperand(0, numberedCopy(B, Test->getOperand(0), Number, LastCopy));
  Again->setCondition(B.Insert(Test));
}

/// Whether \p Run is the items of one row, and so many that ptxas would wait
/// twice. It does not predicate longer uses once they stand alone.
static bool isWorthSplitting(ArrayRef<GuardedLoad> Run) {
  constexpr unsigned MaxUses = 3;
  auto AllTest = [&](unsigned Side) {
    return all_equal(map_range(drop_begin(Run), [&](const GuardedLoad &G) {
      return cast<User>(G.Branch->getCondition())->getOperand(Side);
    }));
  };
  return Run.size() > Predicates && (AllTest(0) || AllTest(1)) &&
         all_of(Run,
                [](const GuardedLoad &G) { return G.Uses.size() <= MaxUses; });
}

void splitGuardedLoads(Function &F) {
  SmallVector<GuardedLoad> All;
  SmallPtrSet<BasicBlock *, 16> Seen;
  for (BasicBlock &First : F) {
    SmallVector<GuardedLoad> Run;
    for (BasicBlock *Head = &First; Seen.insert(Head).second;) {
      std::optional<GuardedLoad> Next = readGuardedLoad(*Head);
      if (!Next)
        break;
      Head = Run.emplace_back(*Next).Join;
      if (any_of(*Head, stopsLoads))
        break;
    }
    if (isWorthSplitting(Run))
      append_range(All, Run);
  }
  for (auto [Number, Each] : enumerate(All))
    split(Each, Number);
}

} // namespace spancc
