// The code generator's straight-line strength reduction helps small loops. In a
// large function it takes half of the backend's time. It also ties addresses to
// distant ones, which a function that is short of registers cannot afford.

#include "Lifetimes.h"
#include "Optimizations.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/OptBisect.h"

namespace spancc {

using namespace llvm;

namespace {

struct Gate : OptPassGate {
  bool isEnabled() const override { return true; }
  bool shouldRunPass(StringRef Pass, StringRef Unit) const override {
    return Pass != "slsr" || !Large.contains(Unit);
  }

  StringSet<> Large;
};

} // namespace

bool isLarge(const Function &F) {
  constexpr unsigned MaxInstructions = 2000;
  return F.getInstructionCount() > MaxInstructions;
}

void spareLargeFunctions(Module &M) {
  constexpr int MaxRegisters = 64;
  static Gate Shared;
  for (Function &F : M)
    if (isLarge(F) ||
        (!F.isDeclaration() && Lifetimes(F).peak() > MaxRegisters))
      Shared.Large.insert(("function (" + F.getName() + ")").str());
  M.getContext().setOptPassGate(Shared);
}

} // namespace spancc
