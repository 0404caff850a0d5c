#include "LaneSteps.h"
#include "Queries.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

using Step = LaneSteps::Step;

static Step sum(Step A, Step B, int64_t Factor = 1) {
  constexpr int64_t Far = 1 << 20;
  if (!A || !B || (*B && (Factor > Far || Factor < -Far)))
    return std::nullopt;
  int64_t Sum = *A + *B * Factor;
  return std::abs(Sum) < Far ? Step(Sum) : std::nullopt;
}

Step LaneSteps::ofAddress(GetElementPtrInst &Address) const {
  Step Total = of(Address.getPointerOperand());
  for (auto Part = gep_type_begin(Address); Part != gep_type_end(Address);
       ++Part)
    if (Part.isSequential())
      Total = sum(
          Total, of(Part.getOperand()),
          int64_t(Part.getSequentialElementStride(Address.getDataLayout())));
  return Total;
}

Step LaneSteps::compute(Instruction &I) const {
  auto Operand = [&](unsigned Index) { return of(I.getOperand(Index)); };
  if (match(&I, m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_tid_x>()) ||
      match(&I, m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_laneid>()))
    return 1;
  if (auto *Address = dyn_cast<GetElementPtrInst>(&I))
    return ofAddress(*Address);
  if (isa<CastInst, FreezeInst>(I))
    return Operand(0);
  if (match(&I, m_Sub(m_Value(), m_Value())))
    return sum(Operand(0), Operand(1), -1);
  if (match(&I, m_AddLike(m_Value(), m_Value())))
    return sum(Operand(0), Operand(1));
  const APInt *Number = nullptr;
  if (I.getNumOperands() == 2 && match(I.getOperand(1), m_APInt(Number)) &&
      Number->isSignedIntN(64)) {
    int64_t Given = Number->getSExtValue();
    if (I.getOpcode() == Instruction::Mul)
      return sum(0, Operand(0), Given);
    if (I.getOpcode() == Instruction::Shl && uint64_t(Given) < 32)
      return sum(0, Operand(0), int64_t(1) << Given);
    if (Step Whole = I.getOpcode() == Instruction::And ? Operand(0) : Step())
      return (std::abs(*Whole) & Given) ? *Whole : 0;
  }
  switch (I.getOpcode()) {
  case Instruction::URem:
  case Instruction::SRem:
    return Operand(1) == 0 ? Operand(0) : std::nullopt;
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::LShr:
  case Instruction::AShr:
    return Operand(1) == 0 && Operand(0) ? Step(0) : std::nullopt;
  default:
    break;
  }
  // An edge that is clamped or wrapped leaves most threads their own index.
  if (isa<PHINode, SelectInst, MinMaxIntrinsic>(I)) {
    int64_t Largest = 0;
    for (Value *Choice : drop_begin(I.operand_values(), isa<SelectInst>(I))) {
      if (isa<Instruction>(Choice) && !Known.contains(Choice))
        continue;
      Step Next = of(Choice);
      if (!Next)
        return std::nullopt;
      Largest = std::abs(*Next) > std::abs(Largest) ? *Next : Largest;
    }
    return Largest;
  }
  // A row that is looked up may be short, and its neighbour unwanted.
  return !I.mayWriteToMemory() && !isGlobalLoad(I) &&
                 all_of(I.operand_values(),
                        [&](Value *Part) { return of(Part) == 0; })
             ? Step(0)
             : std::nullopt;
}

Step LaneSteps::of(Value *V) const {
  if (isa<Instruction>(V))
    return Known.lookup(V);
  auto *Parameter = dyn_cast<Argument>(V);
  return !Parameter || Parameter->getParent()->getCallingConv() ==
                           CallingConv::PTX_Kernel
             ? Step(0)
             : std::nullopt;
}

/// In the first round a loop's phi has the step that it starts with. The second
/// finds those that do not keep it.
LaneSteps::LaneSteps(Function &F) {
  ReversePostOrderTraversal<Function *> Order(&F);
  for (int Round = 0; Round < 2; ++Round)
    for (BasicBlock *Block : Order)
      for (Instruction &I : *Block)
        if (I.getType()->getScalarType()->isIntOrPtrTy()) {
          Step Found = compute(I);
          Known[&I] = Found;
        }
}

bool LaneSteps::readsAlong(Instruction &I) const {
  constexpr int64_t HalfLine = 64;
  if (!isGlobalLoad(I) || !cast<LoadInst>(I).isSimple())
    return false;
  int64_t Bytes = of(I.getOperand(0)).value_or(0);
  return Bytes && std::abs(Bytes) <= HalfLine;
}

} // namespace spancc
