// Inline PTX such as `ldmatrix` takes a shared address as an integer, which the
// source adds up in any order. LLVM splits only a pointer into what a loop
// changes, what it does not, and a constant that the instruction adds itself.

#include "Optimizations.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"
#include <map>

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// Values with their factors. All of the arithmetic wraps at 32 bits.
using Terms = std::vector<std::pair<Value *, uint32_t>>;

struct Sum {
  void add(Value *V, uint32_t Factor, unsigned Depth = 0);
  SmallMapVector<Value *, uint32_t, 8> Factors;
  uint32_t Constant = 0;
};

/// Makes each sum once for all the places that it dominates.
class Adder {
public:
  explicit Adder(const DominatorTree &Dominators) : Dominators(Dominators) {}
  Value *add(const Terms &Parts, Instruction *Before);

private:
  const DominatorTree &Dominators;
  std::map<Terms, Value *> Made;
};

} // namespace

void Sum::add(Value *V, uint32_t Factor, unsigned Depth) {
  constexpr unsigned MaxDepth = 8;
  Value *Left = nullptr, *Right = nullptr;
  uint64_t Number = 0;
  bool GoesOn = Depth < MaxDepth;
  if (match(V, m_ConstantInt(Number))) {
    Constant += Factor * Number;
  } else if (GoesOn && match(V, m_AddLike(m_Value(Left), m_Value(Right)))) {
    add(Left, Factor, Depth + 1);
    add(Right, Factor, Depth + 1);
  } else if (GoesOn && match(V, m_Mul(m_Value(Left), m_ConstantInt(Number)))) {
    add(Left, Factor * Number, Depth + 1);
  } else if (GoesOn && match(V, m_Shl(m_Value(Left), m_ConstantInt(Number))) &&
             Number < 32) {
    add(Left, Factor << Number, Depth + 1);
  } else {
    Factors[V] += Factor;
  }
}

Value *Adder::add(const Terms &Parts, Instruction *Before) {
  Value *&Total = Made[Parts];
  if (Total && Dominators.dominates(Total, Before))
    return Total;
  IRBuilder<> B(Before);
  Total = nullptr;
  for (auto [V, Factor] : Parts) {
    Value *Term = Factor == 1 ? V : B.CreateMul(V, B.getInt32(Factor));
    Total = Total ? B.CreateAdd(Total, Term) : Term;
  }
  return Total;
}

/// Whether \p Operand is a word that inline PTX takes for an address.
static bool isAddress(const Use &Operand) {
  const auto *Call = cast<CallInst>(Operand.getUser());
  Type *Result = Call->getType();
  unsigned Outputs = Result->isStructTy() ? Result->getStructNumElements()
                                          : !Result->isVoidTy();
  return Operand->getType()->isIntegerTy(32) &&
         cast<InlineAsm>(Call->getCalledOperand())
             ->getAsmString()
             .contains(
                 ("[$" + Twine(Outputs + Operand.getOperandNo()) + "]").str());
}

static void regroup(Use &Address, const Loop &L, Adder &Sums,
                    DenseMap<Value *, unsigned> &Ranks) {
  Sum Whole;
  Whole.add(Address, 1);
  Terms Fixed, Moving;
  for (auto Term : Whole.Factors) {
    Ranks.try_emplace(Term.first, Ranks.size());
    (L.isLoopInvariant(Term.first) ? Fixed : Moving).push_back(Term);
  }
  if (Fixed.empty())
    return;
  for (Terms *Parts : {&Fixed, &Moving})
    sort(*Parts, [&](const auto &A, const auto &B) {
      return Ranks[A.first] < Ranks[B.first];
    });
  auto *Call = cast<Instruction>(Address.getUser());
  Moving.insert(Moving.begin(),
                {Sums.add(Fixed, L.getLoopPredecessor()->getTerminator()), 1});
  IRBuilder<> B(Call);
  Value *Base = Sums.add(Moving, Call);
  Address =
      Whole.Constant ? B.CreateAdd(Base, B.getInt32(Whole.Constant)) : Base;
}

void regroupAssemblyAddresses(Function &F) {
  SmallVector<Use *> Addresses;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm())
        append_range(Addresses, make_pointer_range(make_filter_range(
                                    Call->args(), isAddress)));
  if (Addresses.empty())
    return;
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  Adder Sums(Dominators);
  DenseMap<Value *, unsigned> Ranks;
  SmallVector<WeakTrackingVH> Unused;
  for (Use *Address : Addresses)
    if (const Loop *L = Loops.getLoopFor(
            cast<Instruction>(Address->getUser())->getParent());
        L && L->getLoopPredecessor()) {
      Unused.emplace_back(*Address);
      regroup(*Address, *L, Sums, Ranks);
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

} // namespace spancc
