// clang ignores `__restrict__` on a local variable, which is how kernels say it
// of the pointers in a struct. We give the accesses in the variable's block the
// scopes that LLVM's inliner gives them for a parameter.

#include "Optimizations.h"
#include "spancc/Backend/Marks.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

namespace spancc {

using namespace llvm;

// Calls of these enclose the block until the variable has become a value.
constexpr StringLiteral BeginName = "spancc.restrict.begin";
constexpr StringLiteral EndName = "spancc.restrict.end";

static CallInst *asCallOf(const Value *V, StringRef Name) {
  auto *Call = dyn_cast<CallInst>(const_cast<Value *>(V));
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->getName() == Name ? Call : nullptr;
}

/// The store that initialises \p Variable, if all others only advance it.
static StoreInst *findInitialization(AllocaInst &Variable) {
  StoreInst *Found = nullptr;
  for (User *U : Variable.users()) {
    if (isa<LoadInst, LifetimeIntrinsic>(U))
      continue;
    auto *Store = dyn_cast<StoreInst>(U);
    if (!Store || Store->getValueOperand() == &Variable)
      return nullptr;
    auto *Old =
        dyn_cast<LoadInst>(getUnderlyingObject(Store->getValueOperand()));
    if ((!Old || Old->getPointerOperand() != &Variable) &&
        std::exchange(Found, Store))
      return nullptr;
  }
  return Found;
}

static void enclose(AllocaInst &Variable) {
  SmallVector<Instruction *> Ends;
  for (User *U : Variable.users())
    if (auto *Call = dyn_cast<IntrinsicInst>(U);
        Call && Call->getIntrinsicID() == Intrinsic::lifetime_end)
      Ends.push_back(Call);
  StoreInst *First = findInitialization(Variable);
  if (!First || Ends.empty())
    return;
  Module &M = *Variable.getModule();
  IRBuilder<> B(First);
  Type *Pointer = B.getPtrTy();
  Value *Begin = B.CreateCall(
      M.getOrInsertFunction(BeginName, Pointer, Pointer), First->getOperand(0));
  First->setOperand(0, Begin);
  for (Instruction *End : Ends) {
    B.SetInsertPoint(End);
    B.CreateCall(M.getOrInsertFunction(EndName, B.getVoidTy(), Pointer),
                 B.CreateLoad(Pointer, &Variable))
        ->addParamAttr(0, Attribute::getWithCaptureInfo(M.getContext(),
                                                        CaptureInfo::none()));
  }
}

bool encloseRestrictLocals(Function &F) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    StringRef Text;
    if (!Call || Call->getIntrinsicID() != Intrinsic::var_annotation ||
        !getConstantStringInfo(Call->getArgOperand(1)->stripPointerCasts(),
                               Text) ||
        Text != RestrictMark)
      continue;
    if (auto *Variable = dyn_cast<AllocaInst>(Call->getArgOperand(0)))
      Variables.push_back(Variable);
    Call->eraseFromParent();
  }
  for (AllocaInst *Variable : Variables)
    enclose(*Variable);
  return !Variables.empty();
}

using Objects = SmallVector<const Value *, 4>;

static Objects objectsOf(const Value *Address) {
  Objects Found;
  getUnderlyingObjects(Address, Found, nullptr, /*MaxLookup=*/0);
  return Found;
}

/// What the address comes from, past any `__restrict__` variables.
static const Value *originOf(const Value *Address) {
  const Value *Object = getUnderlyingObject(Address, /*MaxLookup=*/0);
  const CallInst *Begin = asCallOf(Object, BeginName);
  return Begin ? originOf(Begin->getArgOperand(0)) : Object;
}

/// The instructions that can only run while the variable of \p Begin lives.
static SmallVector<Instruction *> blockOf(CallInst &Begin) {
  auto IsEnd = [&](Instruction &I) {
    CallInst *End = asCallOf(&I, EndName);
    return End && is_contained(objectsOf(End->getArgOperand(0)), &Begin);
  };
  auto Walk = [](Instruction *Start, auto Stops) {
    SmallVector<Instruction *> Reached, Pending = {Start};
    SmallPtrSet<BasicBlock *, 16> Seen;
    while (!Pending.empty())
      for (Instruction *I = Pending.pop_back_val(); I && !Stops(*I);
           I = I->getNextNode()) {
        Reached.push_back(I);
        if (I->isTerminator())
          for (BasicBlock *Next : successors(I))
            if (Seen.insert(Next).second)
              Pending.push_back(&Next->front());
      }
    return Reached;
  };
  auto IsBegin = [&](Instruction &I) { return &I == &Begin; };
  DenseSet<Instruction *> Outside(
      from_range, Walk(&Begin.getFunction()->front().front(), IsBegin));
  for (Instruction &I : instructions(Begin.getFunction()))
    if (IsEnd(I))
      Outside.insert_range(Walk(&I, IsBegin));
  SmallVector<Instruction *> Inside = Walk(&Begin, IsEnd);
  erase_if(Inside, [&](Instruction *I) { return Outside.contains(I); });
  return Inside;
}

static Objects accessedBy(Instruction &I) {
  if (Value *Address = getLoadStorePointerOperand(&I))
    return objectsOf(Address);
  if (isa<AtomicRMWInst>(I))
    return objectsOf(I.getOperand(0));
  Objects Found;
  if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    for (Value *Address : {Copy->getRawDest(), Copy->getRawSource()})
      append_range(Found, objectsOf(Address));
  return Found;
}

static void addScopes(CallInst &Begin) {
  MDBuilder Builder(Begin.getContext());
  MDNode *Scope = MDNode::get(Begin.getContext(),
                              Builder.createAnonymousAliasScope(
                                  Builder.createAnonymousAliasScopeDomain()));
  bool Escapes = PointerMayBeCaptured(&Begin, /*ReturnCaptures=*/false);
  auto IsOwn = [&](const Value *Object) { return Object == &Begin; };
  // Code often mixes such a variable with the pointer that it was made from.
  auto IsOther = [&](const Value *Object) {
    const Value *Origin = originOf(Object);
    return Origin != originOf(&Begin) &&
           (!Escapes || isa<Argument, AllocaInst, Constant>(Origin));
  };
  auto IsLocal = [](const Value *Object) { return isa<AllocaInst>(Object); };
  for (Instruction *I : blockOf(Begin)) {
    Objects Accessed = accessedBy(*I);
    if (Accessed.empty() || all_of(Accessed, IsLocal))
      continue;
    auto Add = [&](unsigned Kind) {
      I->setMetadata(Kind, MDNode::concatenate(I->getMetadata(Kind), Scope));
    };
    if (all_of(Accessed, IsOwn))
      Add(LLVMContext::MD_alias_scope);
    else if (all_of(Accessed, IsOther))
      Add(LLVMContext::MD_noalias);
  }
  IRBuilder<>(&Begin).CreateNoAliasScopeDeclaration(Scope);
}

void scopeRestrictLocals(Function &F) {
  SmallVector<CallInst *> Begins, Ends;
  for (Instruction &I : instructions(F)) {
    if (CallInst *Begin = asCallOf(&I, BeginName))
      Begins.push_back(Begin);
    else if (CallInst *End = asCallOf(&I, EndName))
      Ends.push_back(End);
  }
  for (CallInst *Begin : Begins)
    addScopes(*Begin);
  for (CallInst *End : Ends)
    End->eraseFromParent();
  for (CallInst *Begin : Begins) {
    Begin->replaceAllUsesWith(Begin->getArgOperand(0));
    Begin->eraseFromParent();
  }
}

} // namespace spancc
