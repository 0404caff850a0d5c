// LLVM treats a small struct of 16-bit numbers as one integer, which it takes
// apart and puts together with shifts. Only in a vector does ptxas see the
// halves of a register, and convert two in one instruction.

#include "Optimizations.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr unsigned Half = 16;

/// Fills the places of \p Halves that \p V, moved up by \p Shift bits, holds.
static bool listHalves(Value *V, uint64_t Shift,
                       MutableArrayRef<Value *> Halves) {
  Value *Left = nullptr, *Right = nullptr;
  uint64_t More = 0;
  if (match(V, m_Or(m_Value(Left), m_Value(Right))))
    return listHalves(Left, Shift, Halves) && listHalves(Right, Shift, Halves);
  if (match(V, m_Shl(m_Value(Left), m_ConstantInt(More))))
    return listHalves(Left, Shift + More, Halves);
  if (!match(V, m_ZExt(m_Value(Left))) || !Left->getType()->isIntegerTy(Half) ||
      Shift % Half || Shift / Half >= Halves.size())
    return false;
  return !std::exchange(Halves[Shift / Half], Left);
}

/// Likewise a word that inline PTX takes, made of one half of two others.
static Value *shuffle(Instruction &I) {
  constexpr uint64_t Mask = 0xffff;
  Value *Low = nullptr, *High = nullptr, *First = nullptr, *Second = nullptr;
  auto Down = m_LShr(m_Value(First), m_SpecificInt(Half));
  auto Up = m_Shl(m_Value(Second), m_SpecificInt(Half));
  auto Lower = m_And(m_Value(First), m_SpecificInt(Mask));
  auto Upper = m_And(m_Value(Second), m_SpecificInt(Mask << Half));
  if (!I.getType()->isIntegerTy(32) ||
      !match(&I, m_c_Or(m_Value(Low, m_CombineOr(Lower, Down)),
                        m_Value(High, m_CombineOr(Up, Upper)))) ||
      none_of(I.users(), [](User *U) {
        return isa<CallInst>(U) && cast<CallInst>(U)->isInlineAsm();
      }))
    return nullptr;
  IRBuilder<> B(&I);
  auto *Pair = FixedVectorType::get(B.getInt16Ty(), 2);
  Value *Left = B.CreateBitCast(First, Pair);
  Value *Right = B.CreateBitCast(Second, Pair);
  int Places[] = {isa<LShrOperator>(Low), isa<ShlOperator>(High) ? 2 : 3};
  return B.CreateBitCast(B.CreateShuffleVector(Left, Right, Places),
                         I.getType());
}

static Value *pack(Instruction &I) {
  if (I.getOpcode() != Instruction::Or ||
      !(I.getType()->isIntegerTy(32) || I.getType()->isIntegerTy(64)))
    return nullptr;
  SmallVector<Value *, 4> Halves(I.getType()->getIntegerBitWidth() / Half);
  if (!listHalves(&I, 0, Halves) || is_contained(Halves, nullptr))
    return shuffle(I);
  IRBuilder<> B(&I);
  Value *All =
      PoisonValue::get(FixedVectorType::get(B.getInt16Ty(), Halves.size()));
  for (auto [Place, Number] : enumerate(Halves))
    All = B.CreateInsertElement(All, Number, Place);
  return B.CreateBitCast(All, I.getType());
}

static Value *loadAsVector(LoadInst &Load) {
  SmallVector<std::pair<Instruction *, uint64_t>> Cuts;
  auto ListCuts = [&](User *Source, uint64_t Shift) {
    for (User *U : Source->users())
      if (isa<TruncInst>(U) && U->getType()->isIntegerTy(Half))
        Cuts.emplace_back(cast<Instruction>(U), Shift / Half);
  };
  if (!Load.isSimple() || !Load.getType()->isIntegerTy(64))
    return nullptr;
  for (User *U : Load.users())
    if (uint64_t Shift = 0;
        match(U, m_LShr(m_Specific(&Load), m_ConstantInt(Shift))) &&
        Shift % Half == 0)
      ListCuts(U, Shift);
  if (Cuts.empty())
    return nullptr;
  ListCuts(&Load, 0);
  IRBuilder<> B(&Load);
  LoadInst *All =
      B.CreateAlignedLoad(FixedVectorType::get(B.getInt16Ty(), 4),
                          Load.getPointerOperand(), Load.getAlign());
  copyMetadataForLoad(*All, Load);
  for (auto [Cut, Place] : Cuts)
    Cut->replaceAllUsesWith(IRBuilder<>(Cut).CreateExtractElement(All, Place));
  return B.CreateBitCast(All, Load.getType());
}

PreservedAnalyses HalvesPass::run(Function &F, FunctionAnalysisManager &) {
  SmallVector<WeakTrackingVH> Unused;
  for (Instruction &I : instructions(F)) {
    auto *Load = dyn_cast<LoadInst>(&I);
    if (Value *Better = Load ? loadAsVector(*Load) : pack(I))
      I.replaceAllUsesWith(Better);
    if (I.getType()->isIntegerTy() && I.use_empty())
      Unused.emplace_back(&I);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spancc
