// Finishes what the frontend could only mark.

#include "spancc/Backend/Marks.h"
#include "Steps.h"
#include "spancc/Support/Message.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace spancc {

using namespace llvm;

Error checkHostCalls(const Module &M) {
  Error Failures = Error::success();
  for (const Function &F : M)
    if (F.hasFnAttribute(HostFunctionMark) && F.hasNUsesOrMore(1))
      Failures = joinErrors(
          std::move(Failures),
          makeError(F.getFnAttribute(HostFunctionMark).getValueAsString()));
  return Failures;
}

static Error splice(CallInst &Call, const InlineAsm &Asm) {
  // Operands are numbered from the outputs, which are not arguments.
  auto Outputs = count_if(Asm.ParseConstraints(), [](const auto &Constraint) {
    return Constraint.Type == InlineAsm::isOutput && !Constraint.isIndirect;
  });
  std::string Text;
  SmallVector<unsigned> Spliced;
  for (StringRef Rest = Asm.getAsmString(); !Rest.empty();) {
    auto [Before, After] = Rest.split(SplicedOperandMark);
    Text += Before;
    unsigned Number = 0;
    if (After.consume_front("$") && !After.consumeInteger(10, Number)) {
      Spliced.push_back(Number - Outputs);
      StringRef Constant;
      if (!getConstantStringInfo(
              Call.getArgOperand(Spliced.back())->stripPointerCasts(),
              Constant))
        return makeError(
            "the \"C\" operand of inline PTX in " +
            quote(demangle(Call.getFunction()->getName())) +
            " is not a constant string; make it a constexpr array of char");
      Text += Constant;
    }
    Rest = After;
  }
  for (unsigned Index : Spliced)
    Call.setArgOperand(
        Index, Constant::getNullValue(Call.getArgOperand(Index)->getType()));
  Call.setCalledOperand(InlineAsm::get(Asm.getFunctionType(), Text,
                                       Asm.getConstraintString(),
                                       Asm.hasSideEffects()));
  return Error::success();
}

Error spliceAssembly(Module &M) {
  for (Function &F : M) {
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallInst>(&I);
      auto *Asm =
          Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
      if (Asm && Asm->getAsmString().contains(SplicedOperandMark))
        if (Error Failure = splice(*Call, *Asm))
          return Failure;
    }
  }
  return Error::success();
}

void addRegisterLimits(const Module &M, std::string &PTX) {
  for (const Function &F : M) {
    if (F.isDeclaration() || !F.hasFnAttribute(RegisterLimitMark))
      continue;
    // Calls put no bracket after the name, and declarations come first.
    size_t Start = PTX.rfind((" " + F.getName() + "(").str());
    if (size_t Body = PTX.find("\n{", Start); Body != std::string::npos)
      PTX.insert(Body, ("\n.local_maxnreg " +
                        F.getFnAttribute(RegisterLimitMark).getValueAsString())
                           .str());
  }
}

} // namespace spancc
