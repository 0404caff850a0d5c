// clang takes all inline PTX to involve other threads and perhaps never to end.
// That keeps a loop with so much as a half-precision conversion from being
// unrolled, and the conversion from being hoisted or deleted. LLVM errs the
// other way with matrix instructions, which it would move into a branch that
// only some of a warp's threads take.

#include "Optimizations.h"
#include "Queries.h"
#include "spancc/Backend/Marks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace spancc {

using namespace llvm;

static bool mentions(const InlineAsm &Assembly, ArrayRef<StringRef> Words) {
  return any_of(Words, [&](StringRef Word) {
    return Assembly.getAsmString().contains(Word);
  });
}

/// Whether \p Assembly is one arithmetic instruction on registers. CUDA's
/// headers make some volatile, which to LLVM means that they may write
/// anywhere.
static bool isArithmetic(const InlineAsm &Assembly) {
  auto [First, Rest] = Assembly.getAsmString().trim().split(';');
  return Rest.empty() && !First.contains('%') &&
         !Assembly.getConstraintString().contains("~{memory}") &&
         is_contained({"dp2a", "dp4a", "shf", "prmt", "lop3"},
                      First.split('.').first);
}

/// Whether \p Assembly only reads the thread's number in its warp, as CUB does.
static bool readsLane(const InlineAsm &Assembly) {
  std::string Text = Assembly.getAsmString().str();
  erase_if(Text, isSpace);
  return is_contained(
      {"mov.u32$0,%laneid;", "mov.s32$0,%laneid;", "mov.b32$0,%laneid;"}, Text);
}

static void describe(CallInst &Call, const InlineAsm &Assembly) {
  if (Call.getType()->isIntegerTy(32) && readsLane(Assembly))
    Call.addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, 32)));
  if (Assembly.hasSideEffects() && isArithmetic(Assembly))
    Call.setOnlyAccessesInaccessibleMemory();
  if (is_contained({"exit;", "trap;"}, Assembly.getAsmString().trim()))
    Call.setDoesNotReturn();
  // What will be spliced in is not known yet.
  if (mentions(Assembly, {"bra", "brx", "brkpt", "call", "exit", "ret", "trap",
                          SplicedOperandMark}))
    return;
  Call.addFnAttr(Attribute::WillReturn);
  if (!mentions(Assembly,
                {".sync", "aligned", "bar", "shfl", "vote", "activemask"}))
    Call.removeFnAttr(Attribute::Convergent);
}

static void describe(IntrinsicInst &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  if (!Name.consume_front("llvm.nvvm."))
    return;
  if (Name.starts_with("wmma") || Name.starts_with("mma"))
    Call.setConvergent();
  // Else LLVM cannot count the trips of a loop with a barrier.
  if (Call.isConvergent() && !Call.doesNotReturn())
    Call.addFnAttr(Attribute::WillReturn);
}

bool isCollective(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->isConvergent();
}

PreservedAnalyses CallEffectsPass::run(Function &F, FunctionAnalysisManager &) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
      describe(*Intrinsic);
    else if (Call && Call->isInlineAsm())
      describe(*Call, *cast<InlineAsm>(Call->getCalledOperand()));
  }
  return PreservedAnalyses::none();
}

} // namespace spancc
