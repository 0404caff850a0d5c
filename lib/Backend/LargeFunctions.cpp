// The code generator's straight-line strength reduction helps small loops. In a
// large function it takes half of the backend's time. It also ties addresses to
// distant ones, which a function that is short of registers cannot afford. Nor
// can a large one afford to hold each test and constant until its last repeat.

#include "Lifetimes.h"
#include "Optimizations.h"
#include "Queries.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/OptBisect.h"

namespace spancc {

using namespace llvm;

namespace {

struct Gate : OptPassGate {
  bool isEnabled() const override { return true; }
  bool shouldRunPass(StringRef Pass, StringRef Unit) const override {
    return !(Pass == "slsr" && Crowded.contains(Unit)) &&
           !(is_contained({"slsr", "machine-cse"}, Pass) &&
             Large.contains(Unit));
  }

  StringSet<> Large, Crowded;
};

} // namespace

bool isLarge(const Function &F) {
  constexpr unsigned MaxInstructions = 2000;
  return F.getInstructionCount() > MaxInstructions;
}

void spareLargeFunctions(Module &M) {
  constexpr int MaxRegisters = 64;
  static Gate Shared;
  for (Function &F : M) {
    std::string Unit = ("function (" + F.getName() + ")").str();
    if (isLarge(F))
      Shared.Large.insert(Unit);
    else if (!F.isDeclaration() && Lifetimes(F).peak() > MaxRegisters)
      Shared.Crowded.insert(Unit);
  }
  M.getContext().setOptPassGate(Shared);
}

} // namespace spancc
