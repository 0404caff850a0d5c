// Unrolled, `Tile + J != Self` has `(J + 1) + Tile`, `(J + 2) + Tile` and so
// on, and LLVM would hold each `Tile + 1` in a register for the whole loop.
// With the constants added last, one sum serves all, and one difference serves
// all tests for equality.

#include "Hoisting.h"
#include "Optimizations.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// An instruction with the operand `First + Offset`.
struct Member {
  Instruction *User;
  ConstantInt *Offset;
};

/// By the first term, and the instructions' other operand.
using Groups = MapVector<std::pair<Value *, Value *>, SmallVector<Member>>;

} // namespace

/// The instructions that \p Suits, given that operand, in groups of three or
/// more: a loop of four copies has that many.
static Groups findGroups(Function &F, bool (*Suits)(Instruction &, Use &)) {
  Groups Found;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      if (!isa<BinaryOperator, ICmpInst>(I))
        continue;
      for (Use &Sum : I.operands()) {
        Value *First = nullptr, *Other = I.getOperand(1 - Sum.getOperandNo());
        ConstantInt *Offset = nullptr;
        if (match(Sum.get(),
                  m_OneUse(m_AddLike(m_Value(First), m_ConstantInt(Offset)))) &&
            !isa<Constant>(Other) && Suits(I, Sum)) {
          Found[{First, Other}].push_back({&I, Offset});
          break;
        }
      }
    }
  Found.remove_if([](const auto &Group) { return Group.second.size() < 3; });
  return Found;
}

/// Replaces each member by what \p Finish makes of its offset, and of what \p
/// Join makes of its group's two values.
static bool regroup(Function &F, bool (*Suits)(Instruction &, Use &),
                    Value *(*Join)(IRBuilder<> &, Value *, Value *),
                    Value *(*Finish)(Member, Value *)) {
  Groups All = findGroups(F, Suits);
  if (All.empty())
    return false;
  DominatorTree Dominators(F);
  SmallVector<WeakTrackingVH> Unused;
  for (auto &[Both, Members] : All) {
    IRBuilder<> B(
        beforeAll(map_range(Members, std::mem_fn(&Member::User)), Dominators));
    Value *Shared = Join(B, Both.first, Both.second);
    for (Member Each : Members) {
      Each.User->replaceAllUsesWith(Finish(Each, Shared));
      Unused.emplace_back(Each.User);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
  return true;
}

/// Whether \p I adds to a counter's \p Sum and makes no address. As neither the
/// counter nor the offset is negative, no other order of the terms overflows.
static bool addsToCounter(Instruction &I, Use &Sum) {
  Value *Counter = nullptr;
  return match(&I, m_NSWAddLike(m_Value(), m_Value())) &&
         match(Sum.get(), m_NSWAddLike(m_Value(Counter), m_NonNegative())) &&
         isa<PHINode>(Counter) &&
         all_of(I.users(), IsaPred<ICmpInst, SelectInst, PHINode>) &&
         isKnownNonNegative(Counter, I.getDataLayout());
}

PreservedAnalyses TileCountersPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  auto Add = [](IRBuilder<> &B, Value *Counter, Value *Tile) {
    return B.CreateNSWAdd(Counter, Tile);
  };
  auto AddOffset = [](Member Each, Value *Sum) {
    return IRBuilder<>(Each.User).CreateNSWAdd(Sum, Each.Offset);
  };
  return regroup(F, addsToCounter, Add, AddOffset)
             ? PreservedAnalyses::allInSet<CFGAnalyses>()
             : PreservedAnalyses::all();
}

void testDifferences(Function &F) {
  auto TestsEquality = [](Instruction &I, Use &) {
    return isa<ICmpInst>(I) && cast<ICmpInst>(I).isEquality();
  };
  auto Subtract = [](IRBuilder<> &B, Value *First, Value *Other) {
    return B.CreateSub(Other, First);
  };
  auto Compare = [](Member Each, Value *Difference) {
    return IRBuilder<>(Each.User).CreateICmp(
        cast<ICmpInst>(Each.User)->getPredicate(), Difference, Each.Offset);
  };
  regroup(F, TestsEquality, Subtract, Compare);
}

} // namespace spancc
