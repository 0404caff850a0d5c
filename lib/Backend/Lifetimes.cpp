#include "Lifetimes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;

int readBound(const Function &F, StringRef Name, int Default) {
  int Value = 0;
  F.getFnAttribute(Name).getValueAsString().split(',').first.getAsInteger(
      10, Value);
  return Value ? Value : Default;
}

Instruction *userOf(const Use &U) {
  auto *Phi = dyn_cast<PHINode>(U.getUser());
  return Phi ? Phi->getIncomingBlock(U)->getTerminator()
             : cast<Instruction>(U.getUser());
}

bool isImmediate(const Value *V) {
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return Parameter->getParent()->getCallingConv() == CallingConv::PTX_Kernel;
  if (isa<AddrSpaceCastInst, FreezeInst>(V))
    return isImmediate(cast<User>(V)->getOperand(0));
  const auto *Load = dyn_cast<LoadInst>(V);
  return isa<AllocaInst>(V) || (Load && Load->getPointerAddressSpace() ==
                                            NVPTXAS::ADDRESS_SPACE_PARAM);
}

int registersOf(const Instruction &I) {
  Type *Result = I.getType();
  if (!Result->isSized() || Result->isIntegerTy(1) || isImmediate(&I))
    return 0;
  return divideCeil(I.getDataLayout().getTypeStoreSize(Result), 4);
}

Lifetimes::Lifetimes(Function &F) {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    unsigned Begin = Order.size();
    for (Instruction &I : *Block) {
      Positions[&I] = Order.size();
      Order.push_back(&I);
    }
    Blocks[Block] = {Begin, unsigned(Order.size())};
  }
  Needed.resize(Order.size());
  for (Instruction *I : Order)
    update(I);
}

int Lifetimes::peak() const { return *max_element(Needed); }

Lifetimes::Extent Lifetimes::extent(const Instruction *I, int Limit) const {
  Extent Whole;
  if (auto Life = Lives.find(I); Life != Lives.end())
    for (Span Part : make_second_range(Life->second))
      for (unsigned Position = Part.Begin; Position < Part.End; ++Position) {
        ++Whole.Length;
        Whole.Crowded += Needed[Position] > Limit;
      }
  return Whole;
}

const Instruction *Lifetimes::tightest(const Instruction *I) const {
  std::pair<int, unsigned> Most = {0, position(I)};
  for (Span Part : make_second_range(Lives.at(I)))
    for (unsigned Position = Part.Begin; Position < Part.End; ++Position)
      Most = std::max(Most, {Needed[Position], Position});
  return Order[Most.second];
}

bool Lifetimes::isAliveAt(const Instruction *I,
                          const Instruction *Point) const {
  auto Life = Lives.find(I);
  return Life != Lives.end() &&
         Life->second.lookup(Point->getParent()).End >= position(Point);
}

void Lifetimes::count(Span Part, int Registers) {
  for (unsigned Position = Part.Begin; Position < Part.End; ++Position)
    Needed[Position] += Registers;
}

void Lifetimes::extend(const Instruction *I, const Instruction *Point) {
  int Registers = registersOf(*I);
  if (!Positions.contains(Point))
    return;
  auto &Life = Lives[I];
  SmallVector<std::pair<const BasicBlock *, unsigned>> Pending = {
      {Point->getParent(), position(Point)}};
  while (!Pending.empty()) {
    auto [Block, End] = Pending.pop_back_val();
    bool Defines = Block == I->getParent();
    unsigned Begin = Defines ? position(I) : Blocks.lookup(Block).Begin;
    auto [Known, IsNew] = Life.try_emplace(Block, Span{Begin, Begin});
    count({Known->second.End, End}, Registers);
    Known->second.End = std::max(Known->second.End, End);
    if (IsNew && !Defines)
      for (const BasicBlock *Before : predecessors(Block))
        if (auto Whole = Blocks.find(Before); Whole != Blocks.end())
          Pending.emplace_back(Before, Whole->second.End);
  }
}

void Lifetimes::clear(const Instruction *I) {
  if (auto Life = Lives.find(I); Life != Lives.end()) {
    for (Span Part : make_second_range(Life->second))
      count(Part, -registersOf(*I));
    Lives.erase(Life);
  }
}

void Lifetimes::update(const Instruction *I) {
  clear(I);
  for (const Use &U : I->uses())
    extend(I, userOf(U));
}

void Lifetimes::place(const Instruction *I, const Instruction *Neighbour) {
  unsigned Position = position(Neighbour);
  Positions[I] = Position;
}

} // namespace spancc
