// Finds the loops in which a thread builds a tile of sums straight from global
// memory. Each trip has many loads that wait for no other.

#include "Queries.h"
#include "SlowPaths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr unsigned ManyLoads = 4, ManySums = 4;

static bool onlyLoads(const Loop &L) {
  return L.isInnermost() && countIn(L, readsGlobal) >= ManyLoads &&
         !countIn(L, isPlainWrite) && !countIn(L, isAlignedBarrier);
}

bool multipliesFromGlobal(const Loop &L) {
  return countIn(L, isMatrixProduct) && onlyLoads(L);
}

/// Whether \p L loads \p V from global memory, and at most converts it.
static bool isLoadedIn(const Value *V, const Loop &L) {
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I) || isa<PHINode, LoadInst>(I))
    return I && L.contains(I) && readsGlobal(*I);
  auto Inputs = to_vector(
      make_filter_range(I->operand_values(), IsaPred<Instruction, Argument>));
  return Inputs.size() == 1 && isLoadedIn(Inputs.front(), L);
}

/// Whether \p I pairs two loaded numbers, one of which is in other pairs too.
static bool sharesFactor(const Instruction &I, const Loop &L) {
  auto IsPair = [&](const User *Step) {
    return isa<BinaryOperator, CallInst>(Step) && Step->getNumOperands() >= 2 &&
           Step->getOperand(0) != Step->getOperand(1) &&
           isLoadedIn(Step->getOperand(0), L) &&
           isLoadedIn(Step->getOperand(1), L);
  };
  return IsPair(&I) && any_of(I.operand_values(), [&](const Value *Factor) {
           return isLoadedIn(Factor, L) &&
                  count_if(Factor->users(), IsPair) > 1;
         });
}

/// A grid's threads, or those with a list of their own, may make but one trip.
static bool mayBeShort(const Loop &L) {
  ICmpInst *Test = L.getLatchCmpInst();
  if (!Test || stridesByGrid(L))
    return true;
  SmallSetVector<Instruction *, 16> Sources;
  Sources.insert(Test);
  for (unsigned Next = 0; Next < Sources.size(); ++Next)
    for (Value *Operand : Sources[Next]->operand_values())
      if (auto *Source = dyn_cast<Instruction>(Operand))
        Sources.insert(Source);
  return any_of(make_pointee_range(Sources), readsGlobal);
}

bool fillsRegisterTile(const Loop &L) {
  auto IsSum = [&](PHINode &Phi) {
    return !Phi.getType()->isPointerTy() &&
           none_of(Phi.incoming_values(), [&](Value *Next) {
             Value *Step = nullptr;
             return match(Next, m_c_Add(m_Specific(&Phi), m_Value(Step))) &&
                    L.isLoopInvariant(Step);
           });
  };
  return count_if(L.getHeader()->phis(), IsSum) >= ManySums && onlyLoads(L) &&
         countIn(L, [&](const Instruction &I) { return sharesFactor(I, L); }) >=
             ManySums &&
         !countSlowPaths(L) && !mayBeShort(L);
}

} // namespace spancc
