// LLVM divides 64-bit numbers in 32 bits where they fit, on one arm of a
// branch. We do that before the branch, so that the usual way jumps only once,
// and ptxas can share a divisor's reciprocal. A GPU does not trap on a divisor
// whose low half is zero, and no pass that reasons from it comes after this.

#include "Optimizations.h"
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

void hoistShortDivisions(Function &F) {
  auto HighHalf = m_And(m_Value(), m_SpecificInt(~uint64_t(0) << 32));
  for (BasicBlock &Block : F) {
    Instruction *Branch = Block.getTerminator();
    BasicBlock *Short = nullptr, *Long = nullptr;
    if (match(Branch, m_Br(m_SpecificICmp(CmpInst::ICMP_EQ, HighHalf, m_Zero()),
                           Short, Long)) &&
        isShortDivision(*Short) &&
        Short->getSingleSuccessor() == Long->getSingleSuccessor())
      Block.splice(Branch->getIterator(), Short, Short->begin(),
                   Short->getTerminator()->getIterator());
  }
}

} // namespace spancc
