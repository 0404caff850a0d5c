// The code generator's straight-line strength reduction helps small loops. In a
// large function it takes half of the backend's time, and ties addresses to
// distant ones that must then stay in registers.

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

void spareLargeFunctions(Module &M) {
  constexpr unsigned MaxInstructions = 2000;
  static Gate Shared;
  for (const Function &F : M)
    if (F.getInstructionCount() > MaxInstructions)
      Shared.Large.insert(("function (" + F.getName() + ")").str());
  M.getContext().setOptPassGate(Shared);
}

} // namespace spancc
