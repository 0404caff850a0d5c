// Inlined, libdevice's functions are branches that LLVM can neither merge nor
// move. Before that, a call is one instruction: equal calls become one, a call
// that each trip of a loop repeats leaves it, and a sine joins its cosine.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace spancc {

using namespace llvm;

namespace {

/// The last function gives the results of the first two, bit for bit.
struct Family {
  StringLiteral Sine, Cosine, Both;
};

} // namespace

constexpr Family Families[] = {{"__nv_sinf", "__nv_cosf", "__nv_sincosf"},
                               {"__nv_sin", "__nv_cos", "__nv_sincos"},
                               {"__nv_sinpif", "__nv_cospif", "__nv_sincospif"},
                               {"__nv_sinpi", "__nv_cospi", "__nv_sincospi"}};

void requestSincos(Module &M) {
  for (const Family &Names : Families)
    if (Function *Sine = M.getFunction(Names.Sine);
        Sine && M.getFunction(Names.Cosine)) {
      Type *Pointer = PointerType::getUnqual(M.getContext());
      FunctionCallee Both =
          M.getOrInsertFunction(Names.Both, Type::getVoidTy(M.getContext()),
                                Sine->getReturnType(), Pointer, Pointer);
      appendToCompilerUsed(M, cast<GlobalValue>(Both.getCallee()));
    }
}

bool isMath(const Function &F) {
  return F.getName().starts_with("__nv_") && F.doesNotAccessMemory() &&
         !F.isDeclaration();
}

bool callsMath(const Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getCalledFunction() &&
         isMath(*Call->getCalledFunction());
}

static bool mayChangeIn(const Loop &L, const LoadInst &Load, AAResults &AA) {
  return any_of(L.blocks(), [&](const BasicBlock *Block) {
    return AA.canBasicBlockModify(*Block, MemoryLocation::get(&Load));
  });
}

/// Adds to \p Moves what computes \p V in \p L, operands first, if all of that
/// can come before the loop. A load may yet fault there.
static bool listMoves(Value *V, const Loop &L, AAResults &AA,
                      SmallSetVector<Instruction *, 8> &Moves) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I) || Moves.contains(I))
    return true;
  auto *Load = dyn_cast<LoadInst>(I);
  if (Load ? !Load->isSimple() || mayChangeIn(L, *Load, AA)
           : !callsMath(*I) && (!isSafeToSpeculativelyExecute(I) ||
                                isCollective(*I) || I->mayReadFromMemory()))
    return false;
  if (!all_of(I->operands(),
              [&](Value *Operand) { return listMoves(Operand, L, AA, Moves); }))
    return false;
  Moves.insert(I);
  return true;
}

/// What computes \p Call, if each trip of its loop makes the same one.
static SmallVector<Instruction *>
listRepeats(Instruction &Call, FunctionAnalysisManager &Analyses) {
  Function &F = *Call.getFunction();
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  Loop *L = Analyses.getResult<LoopAnalysis>(F).getLoopFor(Call.getParent());
  if (!L)
    return {};
  SmallVector<BasicBlock *> Latches;
  L->getLoopLatches(Latches);
  SmallSetVector<Instruction *, 8> Moves;
  if (!all_of(Latches,
              [&](BasicBlock *Latch) {
                return Dominators.dominates(Call.getParent(), Latch);
              }) ||
      !listMoves(&Call, *L, Analyses.getResult<AAManager>(F), Moves))
    return {};
  return to_vector(Moves);
}

static bool mayFault(const Instruction *I) {
  return isa<LoadInst>(I) && !isSafeToSpeculativelyExecute(I);
}

static bool hoist(Instruction &Call, FunctionAnalysisManager &Analyses) {
  SmallVector<Instruction *> Moves = listRepeats(Call, Analyses);
  if (Moves.empty() || any_of(Moves, mayFault))
    return false;
  Function &F = *Call.getFunction();
  auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  Loop *L = Loops.getLoopFor(Call.getParent());
  BasicBlock *Before = L->getLoopPreheader();
  if (!Before)
    Before = InsertPreheaderForLoop(L, &Dominators, &Loops, nullptr, false);
  if (!Before)
    return false;
  for (Instruction *I : Moves) {
    I->dropUBImplyingAttrsAndMetadata();
    I->moveBefore(Before->getTerminator()->getIterator());
    // For a loop of no trips, an argument need not have been set.
    if (callsMath(*I))
      for (Use &Argument : cast<CallInst>(I)->args())
        if (!isGuaranteedNotToBeUndefOrPoison(Argument))
          Argument = IRBuilder<>(I).CreateFreeze(Argument);
  }
  return true;
}

static bool calls(const Value *V, StringRef Name) {
  auto *Call = dyn_cast<CallInst>(V);
  return Call && Call->getCalledOperand()->getName() == Name &&
         isa<Function>(Call->getCalledOperand());
}

static void joinCosine(CallInst &Sine, const Family &Names) {
  Value *Angle = Sine.getArgOperand(0);
  if (isa<Constant>(Angle))
    return;
  auto Found = find_if(Angle->users(), [&](User *Other) {
    return calls(Other, Names.Cosine) &&
           cast<CallInst>(Other)->getParent() == Sine.getParent();
  });
  if (Found == Angle->user_end())
    return;
  auto &Cosine = cast<CallInst>(**Found);
  IRBuilder<> B(&Sine.getFunction()->getEntryBlock().front());
  Value *Places[] = {B.CreateAlloca(Sine.getType()),
                     B.CreateAlloca(Sine.getType())};
  B.SetInsertPoint(Sine.comesBefore(&Cosine) ? &Sine : &Cosine);
  B.CreateCall(Sine.getModule()->getFunction(Names.Both),
               {Angle, Places[0], Places[1]});
  Sine.replaceAllUsesWith(B.CreateLoad(Sine.getType(), Places[0]));
  Cosine.replaceAllUsesWith(B.CreateLoad(Sine.getType(), Places[1]));
  Sine.eraseFromParent();
  Cosine.eraseFromParent();
}

/// Loads before each loop, if it makes a trip, what a repeated call needs.
static void hoistArguments(Function &F, FunctionAnalysisManager &Analyses) {
  if (none_of(instructions(F), [&](Instruction &I) {
        return callsMath(I) && any_of(listRepeats(I, Analyses), mayFault);
      }))
    return;
  LoopPassManager OnLoops;
  OnLoops.addPass(LoopRotatePass());
  OnLoops.addPass(LoopInvariantsPass(/*Speculates=*/false));
  Analyses.invalidate(F, createFunctionToLoopPassAdaptor(std::move(OnLoops),
                                                         /*UseMemorySSA=*/true)
                             .run(F, Analyses));
}

static void hoistCalls(Function &F, FunctionAnalysisManager &Analyses) {
  hoistArguments(F, Analyses);
  bool Changed = false;
  for (Instruction *Call : to_vector(
           make_pointer_range(make_filter_range(instructions(F), callsMath))))
    while (hoist(*Call, Analyses))
      Changed = true;
  if (!Changed)
    return;
  Analyses.invalidate(F, PreservedAnalyses::none());
  EarlyCSEPass().run(F, Analyses);
}

PreservedAnalyses MathCallsPass::run(Module &M,
                                     ModuleAnalysisManager &Analyses) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (!F.getName().starts_with("__nv_"))
      evaluateMath(F, FastMath);
    hoistCalls(
        F,
        Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
  }
  shortenPowers(M);
  for (const Family &Names : Families) {
    Function *Sine = M.getFunction(Names.Sine),
             *Both = M.getFunction(Names.Both);
    if (!Both)
      continue;
    removeFromUsedLists(
        M, [&](Constant *Kept) { return Kept->stripPointerCasts() == Both; });
    if (Sine)
      for (User *Call : to_vector(Sine->users()))
        if (calls(Call, Names.Sine))
          joinCosine(cast<CallInst>(*Call), Names);
  }
  return PreservedAnalyses::none();
}

} // namespace spancc
