// Inline PTX takes a guard as a number, and compares that with zero. CUTLASS
// keeps its guards as the bits of a word, and each is shifted down and masked
// before it is compared. Left in its place, a bit is tested in one instruction.

#include "Optimizations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Whether all that the inline PTX of \p Call does with \p Argument is to test
/// it for zero.
static bool isOnlyTested(const CallInst &Call, const Use &Argument) {
  const auto &Asm = cast<InlineAsm>(*Call.getCalledOperand());
  InlineAsm::ConstraintInfoVector Operands = Asm.ParseConstraints();
  if (any_of(Operands, [](const auto &Operand) { return Operand.isIndirect; }))
    return false;
  // Operands are numbered from the outputs, which are not arguments.
  size_t Number =
      Argument.getOperandNo() + count_if(Operands, [](const auto &Operand) {
        return Operand.Type == InlineAsm::isOutput;
      });
  if (Operands[Number].Codes != InlineAsm::ConstraintCodeVector{"r"})
    return false;
  std::string Name = "\\$\\{?" + utostr(Number);
  Regex Test("setp\\.(ne|eq)\\.[bsu]32[ \t]+[%_[:alnum:]]+ *, *" + Name +
             " *, *0 *;");
  StringRef Text = Asm.getAsmString();
  return Test.match(Text) &&
         !Regex(Name + "([^0-9]|$)").match(Test.sub("", Text));
}

void testBitsInPlace(Function &F) {
  SmallVector<WeakTrackingVH> Unused;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !Call->isInlineAsm())
      continue;
    for (Use &Argument : Call->args()) {
      Value *Word = nullptr;
      const APInt *Place = nullptr, *Mask = nullptr;
      if (!Argument->getType()->isIntegerTy(32) ||
          !match(Argument.get(),
                 m_And(m_LShr(m_Value(Word), m_APInt(Place)), m_APInt(Mask))) ||
          !isOnlyTested(*Call, Argument))
        continue;
      Unused.emplace_back(Argument);
      Argument = IRBuilder<>(Call).CreateAnd(Word, *Mask << *Place);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

} // namespace spancc
