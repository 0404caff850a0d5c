// ptxas turns three comparisons of one 32-bit number into a jump through a
// table, which takes far longer than they do. It leaves 16-bit numbers alone.

#include "Optimizations.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"

namespace spancc {

using namespace llvm;

static void narrow(SwitchInst &Switch) {
  // With more, a table saves many comparisons.
  constexpr unsigned MaxCases = 16;
  Value *Number = Switch.getCondition();
  if (Number->getType()->getIntegerBitWidth() <= 16 ||
      Switch.getNumCases() < 3 || Switch.getNumCases() > MaxCases)
    return;
  APInt Least = Switch.case_begin()->getCaseValue()->getValue(), Most = Least;
  for (auto Case : Switch.cases()) {
    Least = APIntOps::smin(Least, Case.getCaseValue()->getValue());
    Most = APIntOps::smax(Most, Case.getCaseValue()->getValue());
  }
  if ((Most - Least).uge(INT16_MAX))
    return;
  IRBuilder<> B(&Switch);
  // All the numbers that have no case become the one after the last.
  Value *Place = B.CreateBinaryIntrinsic(Intrinsic::umin,
                                         B.CreateSub(Number, B.getInt(Least)),
                                         B.getInt(Most - Least + 1));
  Switch.setCondition(B.CreateTrunc(Place, B.getInt16Ty()));
  for (auto Case : Switch.cases())
    Case.setValue(
        B.getInt((Case.getCaseValue()->getValue() - Least).trunc(16)));
}

/// LLVM also makes a switch of `X == 1 || X == 5 || X == 9`, and tests that as
/// a bit, in more steps than the comparisons take.
static bool compareWithEach(SwitchInst &Switch) {
  constexpr unsigned MaxCases = 8;
  auto Arms = drop_begin(successors(&Switch));
  if (Arms.empty() || Switch.getNumCases() > MaxCases || !all_equal(Arms))
    return false;
  IRBuilder<> B(&Switch);
  SmallVector<Value *> Tests;
  for (auto Case : Switch.cases())
    Tests.push_back(B.CreateICmpEQ(Switch.getCondition(), Case.getCaseValue()));
  for (BasicBlock *Arm : drop_begin(Arms))
    Arm->removePredecessor(Switch.getParent(), /*KeepOneInputPHIs=*/true);
  B.CreateCondBr(B.CreateOr(Tests), *Arms.begin(), Switch.getDefaultDest());
  Switch.eraseFromParent();
  return true;
}

void narrowSwitches(Function &F) {
  for (BasicBlock &Block : F)
    if (auto *Switch = dyn_cast<SwitchInst>(Block.getTerminator());
        Switch && !compareWithEach(*Switch))
      narrow(*Switch);
}

} // namespace spancc
