// Where each thread goes through all bodies, the trips hardly depend on each
// other and seldom wait for memory. Many of them can overlap.

#include "LaneSteps.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

static bool computesFloat(const Instruction &I) {
  return I.getType()->isFloatingPointTy() && isa<BinaryOperator, CallInst>(I);
}

/// The address that \p I loads from, or null. A vector may have a gap.
static Value *addressReadBy(Instruction &I) {
  return isa<LoadInst>(I) || match(&I, m_Intrinsic<Intrinsic::masked_load>())
             ? I.getOperand(0)
             : nullptr;
}

/// Whether each thread also takes an element of its own from the array that
/// \p Body reads.
static bool readsPeers(Instruction &Body, const LaneSteps &Steps) {
  const Value *Array = arraysOf(addressReadBy(Body)).front();
  return any_of(instructions(Body.getFunction()), [&](Instruction &I) {
    Value *Address = addressReadBy(I);
    return Address && Steps.of(Address) != 0 &&
           arraysOf(Address).front() == Array;
  });
}

static bool meetsAllBodies(const Loop &L, const LaneSteps &Steps) {
  constexpr unsigned WorkPerNumber = 2, NumbersPerOwnAccess = 8;
  unsigned Numbers = 0, Own = 0;
  SmallVector<Instruction *> Bodies;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      Value *Address = addressReadBy(I);
      if (!Address || Steps.of(Address) != 0) {
        Own += Address || isPlainWrite(I);
        continue;
      }
      auto *Vector = dyn_cast<FixedVectorType>(I.getType());
      Numbers += Vector ? Vector->getNumElements() : 1;
      Bodies.push_back(&I);
    }
  // A short list, as of clusters, leaves the kernel bound by memory.
  return Numbers && Numbers >= NumbersPerOwnAccess * Own &&
         countIn(L, computesFloat) >= WorkPerNumber * Numbers &&
         (countIn(*L.getOutermostLoop(), isAlignedBarrier) ||
          any_of(Bodies,
                 [&](Instruction *Body) { return readsPeers(*Body, Steps); }));
}

bool meetsAllBodies(const Loop &L) {
  Function &F = *L.getHeader()->getParent();
  return F.getCallingConv() == CallingConv::PTX_Kernel && !isLarge(F) &&
         countIn(L, computesFloat) && meetsAllBodies(L, LaneSteps(F));
}

bool hasAllPairs(Function &F, const LoopInfo &Loops) {
  std::optional<LaneSteps> Steps;
  return any_of(Loops.getLoopsInPreorder(), [&](const Loop *L) {
    return L->isInnermost() && countIn(*L, computesFloat) &&
           meetsAllBodies(*L, Steps ? *Steps : Steps.emplace(F));
  });
}

} // namespace spancc
