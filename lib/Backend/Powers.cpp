// `powf` ends with a dozen tests for zeros, infinities and negative bases. One
// test for ordinary arguments leads to a copy of that end, of which LLVM then
// leaves next to nothing. A constant exponent decides most of them anyway, and
// often comes with bases of either sign.

#include "OpaqueCopy.h"
#include "Optimizations.h"
#include "Queries.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

static bool isPartOfTest(Instruction &I) {
  return (isa<FCmpInst, BinaryOperator, SelectInst>(I) &&
          I.getType()->isIntegerTy(1)) ||
         match(&I, m_FAbs(m_Value()));
}

/// LLVM knows nothing of the results of NVPTX's own `fabs`.
static void useCommonMagnitudes(Function &Power) {
  for (Instruction &I : instructions(Power))
    if (match(&I, m_Intrinsic<Intrinsic::nvvm_fabs>()))
      cast<CallInst>(I).setCalledFunction(Intrinsic::getOrInsertDeclaration(
          Power.getParent(), Intrinsic::fabs, I.getType()));
}

/// Tests for a positive, finite base and an exponent that is a number. \p Map
/// gets copies of the two that LLVM knows to be so.
static Value *testArguments(Function &Power, IRBuilder<> &B,
                            ValueToValueMapTy &Map) {
  auto Copy = [&](Value *Argument, FPClassTest Never) {
    CallInst *Known = numberedCopy(B, Argument, Never, std::nullopt);
    Known->addRetAttr(Attribute::getWithNoFPClass(B.getContext(), Never));
    Map[Argument] = Known;
  };
  Type *Float = Power.getReturnType();
  Value *Base = Power.getArg(0), *Exponent = Power.getArg(1);
  Copy(Base, fcNan | fcInf | fcZero | fcNegative);
  Copy(Exponent, fcNan);
  // Without the fence, LLVM makes a longer test of the bits.
  return B.CreateAnd({B.CreateFCmpOGT(Base, ConstantFP::getZero(Float)),
                      B.CreateFCmpOLT(B.CreateArithmeticFence(Base, Float),
                                      ConstantFP::getInfinity(Float)),
                      B.CreateFCmpORD(Exponent, Exponent)});
}

static void addShortcut(Function &Power) {
  removeUnreachableBlocks(Power);
  useCommonMagnitudes(Power);
  DominatorTree Dominators(Power);
  DomTreeNode *Fork =
      Dominators
          .getNode(&*find_if(Power,
                             [](BasicBlock &Last) {
                               return isa<ReturnInst>(Last.getTerminator());
                             }))
          ->getIDom();
  if (!Fork)
    return;
  BasicBlock *Head = Fork->getBlock();
  BasicBlock *Tests = SplitBlock(Head, Head->getTerminator(), &Dominators);
  SmallVector<Instruction *> Earlier;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Power))
    if (Dominators.dominates(Block, Head))
      append_range(Earlier,
                   make_pointer_range(make_filter_range(*Block, isPartOfTest)));

  IRBuilder<> B(Head->getTerminator());
  ValueToValueMapTy Map;
  Value *IsOrdinary = testArguments(Power, B, Map);
  SmallVector<BasicBlock *> End, Copies;
  Dominators.getDescendants(Tests, End);
  for (BasicBlock *Block : End)
    Map[Block] = Copies.emplace_back(CloneBasicBlock(Block, Map, "", &Power));
  B.SetInsertPoint(Copies.front()->getTerminator());
  for (Instruction *I : Earlier)
    Map[I] = B.Insert(I->clone());
  remapInstructionsInBlocks(Copies, Map);
  ReplaceInstWithInst(Head->getTerminator(),
                      BranchInst::Create(Copies.front(), Tests, IsOrdinary));
}

void shortenPowers(Module &M) {
  Function *Power = M.getFunction("__nv_powf"), *Shorter = nullptr;
  if (!Power || !isMath(*Power))
    return;
  for (User *U : to_vector(Power->users())) {
    auto *Call = dyn_cast<CallInst>(U);
    if (!Call || Call->getCalledFunction() != Power ||
        isa<Constant>(Call->getArgOperand(1)))
      continue;
    if (!Shorter) {
      ValueToValueMapTy Map;
      Shorter = CloneFunction(Power, Map);
      addShortcut(*Shorter);
    }
    Call->setCalledFunction(Shorter);
  }
}

} // namespace spancc
