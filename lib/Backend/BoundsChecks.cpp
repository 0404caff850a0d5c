// `X >= 0 && X < N` is one unsigned comparison with `max(N, 0)`. LLVM makes it
// so only where it knows the sign of N, which a kernel's sizes do not show.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// A test that holds on the way through a chain of `&&`, or one that fails on
/// the way through a chain of `||`.
struct Test {
  Use *Place;
  Value *Index;
  Value *Bound; ///< Index is below it. Null if Index is not negative.
};

} // namespace

static bool isLink(Value *V, bool IsAnd) {
  return IsAnd ? match(V, m_LogicalAnd()) : match(V, m_LogicalOr());
}

/// Lists the tests under \p Link in the order in which they are made.
static void findTests(Instruction &Link, bool IsAnd,
                      SmallVectorImpl<Test> &Found) {
  for (Use &Place : Link.operands()) {
    if (Place->hasOneUse() && isa<Instruction>(Place) && isLink(Place, IsAnd))
      findTests(*cast<Instruction>(Place), IsAnd, Found);
    auto *Compare = dyn_cast<ICmpInst>(Place);
    if (!Compare || !Compare->getOperand(0)->getType()->isIntegerTy())
      continue;
    Value *Left = Compare->getOperand(0), *Right = Compare->getOperand(1);
    CmpInst::Predicate Holds =
        IsAnd ? Compare->getPredicate() : Compare->getInversePredicate();
    if ((Holds == CmpInst::ICMP_SGT && match(Right, m_AllOnes())) ||
        (Holds == CmpInst::ICMP_SGE && match(Right, m_Zero())))
      Found.push_back({&Place, Left, nullptr});
    else if (Holds == CmpInst::ICMP_SLT)
      Found.push_back({&Place, Left, Right});
    else if (Holds == CmpInst::ICMP_SGT)
      Found.push_back({&Place, Right, Left});
  }
}

/// The earlier test makes both. The later one might not have been reached, so
/// its bound may be poison.
static void join(Test &Earlier, Test &Later, bool IsAnd) {
  IRBuilder<> B(cast<Instruction>(Earlier.Place->getUser()));
  Value *Bound = Earlier.Bound ? Earlier.Bound : Later.Bound;
  Bound = B.CreateBinaryIntrinsic(Intrinsic::smax, B.CreateFreeze(Bound),
                                  ConstantInt::get(Bound->getType(), 0));
  Earlier.Place->set(B.CreateICmp(IsAnd ? CmpInst::ICMP_ULT : CmpInst::ICMP_UGE,
                                  Earlier.Index, Bound));
  Later.Place->set(B.getInt1(IsAnd));
  Earlier.Index = Later.Index = nullptr;
}

PreservedAnalyses BoundsChecksPass::run(Function &F,
                                        FunctionAnalysisManager &Analyses) {
  SmallSetVector<BasicBlock *, 8> Changed;
  for (Instruction &I : instructions(F)) {
    bool IsAnd = isLink(&I, /*IsAnd=*/true);
    if (!I.getType()->isIntegerTy(1) || !isLink(&I, IsAnd) ||
        (I.hasOneUse() && isLink(I.user_back(), IsAnd)))
      continue;
    auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
    if (!Dominators.isReachableFromEntry(I.getParent()))
      continue;
    SmallVector<Test> Tests;
    findTests(I, IsAnd, Tests);
    for (auto [Position, Earlier] : enumerate(Tests))
      for (Test &Later : drop_begin(Tests, Position + 1)) {
        Value *Bound = Earlier.Bound ? Earlier.Bound : Later.Bound;
        // The maximum of a uniform bound is taken once for a whole warp.
        if (Earlier.Index && Earlier.Index == Later.Index &&
            !Earlier.Bound != !Later.Bound && isUniform(Bound) &&
            Dominators.dominates(Bound, *Earlier.Place)) {
          Changed.insert(I.getParent());
          join(Earlier, Later, IsAnd);
        }
      }
  }
  for (BasicBlock *Block : Changed)
    SimplifyInstructionsInBlock(Block);
  return Changed.empty() ? PreservedAnalyses::all()
                         : PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
