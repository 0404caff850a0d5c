// `mma` takes its second matrix from neighbouring registers, and `ldmatrix`
// fills neighbours. Code that passes it the first and third of those makes
// ptxas move them together anew for each product. Copies that it cannot see
// through are made once.

#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "Queries.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

namespace spancc {

using namespace llvm;

/// The inline PTX of \p V, from where it has \p Opcode.
static StringRef textFrom(const Value *V, StringRef Opcode) {
  const auto *Call = dyn_cast<CallInst>(V);
  return Call && Call->isInlineAsm() ? cast<InlineAsm>(Call->getCalledOperand())
                                           ->getAsmString()
                                           .split(Opcode)
                                           .second
                                     : "";
}

bool isMatrixProduct(const Instruction &I) {
  return !textFrom(&I, "mma.sync").empty();
}

/// The arguments that make up the second matrix, if \p I is an `mma`.
static SmallVector<Use *, 2> secondMatrix(Instruction &I) {
  SmallVector<StringRef, 4> Lists;
  textFrom(&I, "mma.sync").split(Lists, '{');
  auto *Results = dyn_cast<StructType>(I.getType());
  if (Lists.size() < 4 || !Results)
    return {};
  SmallVector<Use *, 2> Parts;
  for (StringRef Name : split(Lists[3].split('}').first, ',')) {
    unsigned Number = 0;
    if (!to_integer(Name.trim().ltrim('$'), Number) ||
        Number - Results->getNumElements() >= cast<CallInst>(I).arg_size())
      return {};
    Parts.push_back(&I.getOperandUse(Number - Results->getNumElements()));
  }
  return Parts;
}

/// Which result of an `ldmatrix` \p V is, or null.
static ExtractValueInst *asFragment(Value *V) {
  auto *Part = dyn_cast<ExtractValueInst>(V);
  return Part && Part->getType()->isIntegerTy(32) &&
                 !textFrom(Part->getAggregateOperand(), "ldmatrix").empty()
             ? Part
             : nullptr;
}

static bool areNeighbours(ExtractValueInst &Low, ExtractValueInst &High) {
  return Low.getAggregateOperand() == High.getAggregateOperand() &&
         *Low.idx_begin() % 2 == 0 && *High.idx_begin() == *Low.idx_begin() + 1;
}

void pairMatrixOperands(Function &F) {
  MapVector<ExtractValueInst *, SmallVector<Use *>> Scattered;
  for (Instruction &I : instructions(F)) {
    SmallVector<Use *, 2> Parts = secondMatrix(I);
    if (Parts.size() != 2)
      continue;
    ExtractValueInst *Low = asFragment(*Parts[0]),
                     *High = asFragment(*Parts[1]);
    if (Low && High && !areNeighbours(*Low, *High)) {
      Scattered[Low].push_back(Parts[0]);
      Scattered[High].push_back(Parts[1]);
    }
  }
  for (auto &[Part, Uses] : Scattered) {
    if (Uses.size() < 2)
      continue;
    IRBuilder<> B(Part->getNextNode());
    Value *Copy = numberedCopy(B, Part, /*Number=*/0, /*Earlier=*/0);
    for (Use *U : Uses)
      *U = Copy;
  }
}

} // namespace spancc
