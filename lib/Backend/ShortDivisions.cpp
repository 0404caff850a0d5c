// LLVM divides 64-bit numbers in 32 bits where they fit, on one arm of a
// branch. We do that before the branch, so that the usual way jumps only once,
// and ptxas can share a divisor's reciprocal. A GPU does not trap on a divisor
// whose low half is zero, and no pass that reasons from it comes after this.

#include "Optimizations.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Whether \p Arm only divides in 32 bits, and goes on.
static bool isShortDivision(const BasicBlock &Arm) {
  constexpr unsigned MostInstructions = 10;
  auto Divides = [](const Instruction &I) {
    return I.isIntDivRem() && I.getType()->isIntegerTy(32);
  };
  return Arm.getSinglePredecessor() && Arm.getSingleSuccessor() &&
         Arm.size() <= MostInstructions && any_of(Arm, Divides) &&
         all_of(drop_end(Arm), [&](const Instruction &I) {
           return Divides(I) || isa<TruncInst, ZExtInst>(I);
         });
}

/// Whether a loop carries the divisor of \p I, as in a search for factors or in
/// Euclid's algorithm. Such numbers are no indices, and are often long.
static bool hasRunningDivisor(Instruction &I, const LoopInfo &Loops) {
  constexpr unsigned MaxDepth = 4;
  if (!I.isIntDivRem())
    return false;
  Value *Divisor = I.getOperand(1), *Part = nullptr;
  for (unsigned Depth = 0;
       Depth < MaxDepth &&
       match(Divisor, m_CombineOr(m_ZExtOrSExt(m_Value(Part)),
                                  m_AddLike(m_Value(Part), m_ConstantInt())));
       ++Depth)
    Divisor = Part;
  auto *Phi = dyn_cast<PHINode>(Divisor);
  return Phi && Loops.isLoopHeader(Phi->getParent());
}

/// Whether \p V looks like a hash, whose high half is seldom zero.
static bool isScrambled(Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  const APInt *Factor = nullptr;
  if (match(V, m_Mul(m_Value(), m_APInt(Factor))))
    return !Factor->isSignedIntN(32);
  if (match(V, m_Xor(m_Value(), m_Value())))
    return none_of(cast<User>(V)->operand_values(),
                   IsaPred<Constant, CastInst>) &&
           !match(V, m_c_Xor(m_AShr(m_Value(), m_SpecificInt(63)), m_Value()));
  return Depth < MaxDepth && isa<PHINode, FreezeInst, AddOperator>(V) &&
         any_of(
             cast<User>(V)->operand_values(),
             [&](Value *Part) { return isScrambled(Part, Depth + 1); });
}

void hoistShortDivisions(Function &F) {
  if (none_of(instructions(F), [](Instruction &I) { return I.isIntDivRem(); }))
    return;
  LoopInfo Loops{DominatorTree(F)};
  auto IsLikelyLong = [&](Instruction &I) {
    return hasRunningDivisor(I, Loops) ||
           (I.isIntDivRem() && isScrambled(I.getOperand(0)));
  };
  auto HighHalf = m_And(m_Value(), m_SpecificInt(~uint64_t(0) << 32));
  for (BasicBlock &Block : F) {
    Instruction *Branch = Block.getTerminator();
    BasicBlock *Short = nullptr, *Long = nullptr;
    if (match(Branch, m_Br(m_SpecificICmp(CmpInst::ICMP_EQ, HighHalf, m_Zero()),
                           Short, Long)) &&
        isShortDivision(*Short) && none_of(*Long, IsLikelyLong) &&
        Short->getSingleSuccessor() == Long->getSingleSuccessor())
      Block.splice(Branch->getIterator(), Short, Short->begin(),
                   Short->getTerminator()->getIterator());
  }
}

} // namespace spancc
