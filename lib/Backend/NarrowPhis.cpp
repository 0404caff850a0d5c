// A value that is widened in each arm of a branch is better widened after it.

#include "Optimizations.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Hands on \p Narrow in place of the values of \p Phi, and lets \p Widening,
/// which takes one operand, give its result.
static void widenAfter(PHINode &Phi, ArrayRef<Value *> Narrow,
                       Instruction *Widening) {
  PHINode *Joined =
      IRBuilder<>(&Phi).CreatePHI(Narrow.front()->getType(), Narrow.size());
  for (auto [V, Block] : zip(Narrow, Phi.blocks()))
    Joined->addIncoming(V, Block);
  Widening->insertBefore(Phi.getParent()->getFirstInsertionPt());
  Widening->setOperand(0, Joined);
  Phi.replaceAllUsesWith(Widening);
  Phi.eraseFromParent();
}

/// A product with an int is one instruction, and with a long three. LLVM misses
/// this where it knows that one of the ints is not negative.
static bool narrowIndex(PHINode &Phi) {
  Type *Int = Type::getInt32Ty(Phi.getContext());
  SmallVector<Value *> Narrow;
  for (Value *V : Phi.incoming_values())
    if (!match(V, m_SExtLike(m_Value(Narrow.emplace_back()))) ||
        Narrow.back()->getType() != Int)
      return false;
  widenAfter(Phi, Narrow, new SExtInst(Narrow.front(), Phi.getType()));
  return true;
}

/// The 16-bit format that \p V, as CUDA's headers write it, loads a float from.
static const fltSemantics *loadedFormat(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  if (!Call || !Call->isInlineAsm() || !Call->hasOneUse() ||
      Call->mayHaveSideEffects() || Call->arg_size() != 1 ||
      !isa<LoadInst>(Call->getArgOperand(0)) ||
      !Call->getArgOperand(0)->getType()->isIntegerTy(16))
    return nullptr;
  StringRef Text =
      cast<InlineAsm>(Call->getCalledOperand())->getAsmString().trim("{ }\n");
  if (Text == "cvt.f32.f16 $0, $1;")
    return &APFloat::IEEEhalf();
  return Text == "cvt.f32.bf16 $0, $1;" ? &APFloat::BFloat() : nullptr;
}

/// In `I < N ? float(Halves[I]) : 0`, the test is held until the load is back.
/// A thread has seven predicates, so no more than seven such loads overlap.
static bool narrowGuardedLoad(PHINode &Phi) {
  if (Phi.getNumIncomingValues() != 2)
    return false;
  bool IsSecond = isa<Constant>(Phi.getIncomingValue(0));
  const fltSemantics *Format = loadedFormat(Phi.getIncomingValue(IsSecond));
  auto *Otherwise = dyn_cast<ConstantFP>(Phi.getIncomingValue(!IsSecond));
  if (!Format || !Otherwise || Otherwise->isNaN())
    return false;
  APFloat Short = Otherwise->getValue();
  bool IsRounded = false;
  Short.convert(*Format, APFloat::rmNearestTiesToEven, &IsRounded);
  if (IsRounded)
    return false;
  auto *Conversion = cast<CallInst>(Phi.getIncomingValue(IsSecond));
  Value *Narrow[2];
  Narrow[IsSecond] = Conversion->getArgOperand(0);
  Narrow[!IsSecond] =
      ConstantInt::get(Phi.getContext(), Short.bitcastToAPInt());
  Conversion->removeFromParent();
  widenAfter(Phi, Narrow, Conversion);
  return true;
}

void narrowPhis(Function &F) {
  for (BasicBlock &Block : F)
    for (PHINode &Phi : make_early_inc_range(Block.phis()))
      if (Phi.getType()->isIntegerTy(64))
        narrowIndex(Phi);
      else if (Phi.getType()->isFloatTy())
        narrowGuardedLoad(Phi);
}

} // namespace spancc
