#include "LoopCopy.h"
#include "Optimizations.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace spancc {

using namespace llvm;

void copyLoop(const Loop &L, ValueToValueMapTy &Copies) {
  BasicBlock *Header = L.getHeader();
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *Block : L.blocks()) {
    Blocks.push_back(CloneBasicBlock(Block, Copies, "", Header->getParent()));
    Blocks.back()->moveBefore(Header);
    Copies[Block] = Blocks.back();
  }
  remapInstructionsInBlocks(Blocks, Copies);
}

Value *copyOf(Value *V, const ValueToValueMapTy &Copies) {
  Value *Copy = Copies.lookup(V);
  return Copy ? Copy : V;
}

void chooseCopy(const Loop &L, ValueToValueMapTy &Copies, Value *Test) {
  SmallVector<Loop::Edge> Exits;
  L.getExitEdges(Exits);
  for (auto [From, To] : Exits)
    for (PHINode &Result : To->phis())
      Result.addIncoming(copyOf(Result.getIncomingValueForBlock(From), Copies),
                         cast<BasicBlock>(Copies[From]));
  Instruction *Entry = L.getLoopPreheader()->getTerminator();
  IRBuilder<>(Entry).CreateCondBr(Test, cast<BasicBlock>(Copies[L.getHeader()]),
                                  L.getHeader());
  Entry->eraseFromParent();
}

void simplifyCopies(Function &F, FunctionAnalysisManager &Analyses) {
  Analyses.invalidate(F, PreservedAnalyses::none());
  AnchoredPass Anchored;
  Anchored.Inner.addPass(SimplifyCFGPass());
  FunctionPassManager Passes;
  Passes.addPass(InstCombinePass());
  Passes.addPass(std::move(Anchored));
  Passes.addPass(createFunctionToLoopPassAdaptor(LoopInvariantsPass(),
                                                 /*UseMemorySSA=*/true));
  Passes.run(F, Analyses);
}

} // namespace spancc
