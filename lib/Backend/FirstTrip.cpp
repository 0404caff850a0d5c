#include "FirstTrip.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"

namespace spancc {

using namespace llvm;

bool followsFromPhis(const Value *V, const Loop &L, unsigned Depth) {
  constexpr unsigned MaxDepth = 8;
  if (L.isLoopInvariant(V))
    return true;
  const auto *I = cast<Instruction>(V);
  if (isa<PHINode>(I))
    return I->getParent() == L.getHeader();
  return Depth < MaxDepth &&
         isa<BinaryOperator, CastInst, GetElementPtrInst, ICmpInst>(I) &&
         isSafeToSpeculativelyExecute(I) &&
         all_of(
             I->operand_values(),
             [&](const Value *Operand) {
               return followsFromPhis(Operand, L, Depth + 1);
             });
}

Value *inFirstTrip(Value *V, const Loop &L) {
  if (L.isLoopInvariant(V))
    return V;
  BasicBlock *Preheader = L.getLoopPreheader();
  if (auto *Counter = dyn_cast<PHINode>(V))
    return Counter->getIncomingValueForBlock(Preheader);
  Instruction *Copy = cast<Instruction>(V)->clone();
  for (Use &Operand : Copy->operands())
    Operand = inFirstTrip(Operand, L);
  Copy->insertBefore(Preheader->getTerminator()->getIterator());
  return Copy;
}

} // namespace spancc
