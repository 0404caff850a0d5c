// In `A * B + C * D` only one product can be fused with the sum, and the code
// generator takes the left one. nvcc puts on the left the product whose factors
// are ready first, by the ranks of LLVM's reassociation. The choice decides the
// last bit, and how long ptxas holds each factor.

#include "Optimizations.h"
#include "Vectors.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

static bool addsProducts(Instruction &I) {
  auto Product = m_FMul(m_Value(), m_Value());
  return match(&I, m_FAdd(Product, Product));
}

/// Whether \p Later reads more of the aligned vector, such as a float4, that \p
/// First starts. nvcc loads it whole, so all its parts are ready at once.
static bool continuesVector(LoadInst &First, LoadInst &Later) {
  std::optional<int64_t> Offset =
      Later.getPointerOperand()->getPointerOffsetFrom(First.getPointerOperand(),
                                                      First.getDataLayout());
  return Offset &&
         uint64_t(*Offset) < std::min(First.getAlign().value(), VectorBytes);
}

PreservedAnalyses ProductOrderPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  if (none_of(instructions(F), addsProducts))
    return PreservedAnalyses::all();
  DenseMap<Value *, uint64_t> Ranks;
  uint64_t Blocks = 0;
  for (Argument &Parameter : F.args())
    Ranks[&Parameter] = Parameter.getArgNo() + 1;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    uint64_t Position = ++Blocks << 32;
    LoadInst *Vector = nullptr;
    for (Instruction &I : *Block) {
      uint64_t Latest = 0;
      for (Value *Operand : I.operand_values())
        Latest = std::max(Latest, Ranks.lookup(Operand));
      Ranks[&I] = isa<CallInst>(I) || mayHaveNonDefUseDependency(I)
                      ? ++Position
                      : Latest + !isa<UnaryOperator, ExtractElementInst>(I);
      if (auto *Load = dyn_cast<LoadInst>(&I)) {
        if (!Vector || !continuesVector(*Vector, *Load))
          Vector = Load;
        Ranks[Load] = Ranks.lookup(Vector);
      }
      if (addsProducts(I) &&
          Ranks.lookup(I.getOperand(1)) < Ranks.lookup(I.getOperand(0)))
        cast<BinaryOperator>(I).swapOperands();
    }
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
