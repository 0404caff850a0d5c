#include "DeviceLaunch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace spancc {

/// The arguments of cudaLaunchDevice.
enum { Kernel, Buffer, Grid, Block, SharedBytes, Stream, ArgumentCount };

/// The runtime's function behind \p Call, such as __cudaCDP2LaunchDevice_ptsz.
/// CUDA's headers choose it in an inline wrapper.
static StringRef runtimeName(const CallInst &Call, StringRef Part) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->getName().contains(Part))
    return "";
  for (const Instruction &I : instructions(*Callee))
    if (const auto *Inner = dyn_cast<CallInst>(&I);
        Inner && Inner->getCalledOperand()->getName().contains(Part))
      return Inner->getCalledOperand()->getName();
  return Callee->isDeclaration() ? Callee->getName() : "";
}

/// Calls the function \p Name with those arguments of \p Launch, which keep
/// their way of being passed.
static CallInst *callWith(IRBuilder<> &B, const Twine &Name, Type *Result,
                          const CallInst &Launch, ArrayRef<unsigned> Indices) {
  SmallVector<Value *> Values;
  SmallVector<Type *> Types;
  SmallVector<AttributeSet> Passing;
  for (unsigned Index : Indices) {
    Values.push_back(Launch.getArgOperand(Index));
    Types.push_back(Values.back()->getType());
    Passing.push_back(Launch.getParamAttributes(Index));
  }
  auto Attributes = AttributeList::get(B.getContext(), {}, {}, Passing);
  CallInst *Call = B.CreateCall(
      B.GetInsertBlock()->getModule()->getOrInsertFunction(
          Name.str(), FunctionType::get(Result, Types, /*isVarArg=*/false),
          Attributes),
      Values);
  Call->setAttributes(Attributes);
  return Call;
}

/// The second interface gives a buffer only once it knows the grid, so the
/// kernel's arguments wait on the stack until then.
static void modernize(CallInst &Launch, StringRef Name, CallInst &GetBuffer) {
  auto [Prefix, Suffix] = Name.split("LaunchDevice");
  Align Alignment(
      cast<ConstantInt>(GetBuffer.getArgOperand(0))->getZExtValue());
  Value *Size = GetBuffer.getArgOperand(1);
  IRBuilder<> B(&Launch.getFunction()->getEntryBlock().front());
  AllocaInst *Arguments = B.CreateAlloca(B.getInt8Ty(), Size);
  Arguments->setAlignment(Alignment);
  GetBuffer.replaceAllUsesWith(Arguments);
  GetBuffer.eraseFromParent();

  B.SetInsertPoint(&Launch);
  Value *Real = callWith(B, Prefix + "GetParameterBufferV2", B.getPtrTy(),
                         Launch, {Kernel, Grid, Block, SharedBytes});
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      B.CreateIsNotNull(Real), Launch.getIterator(), /*Unreachable=*/false));
  B.CreateMemCpy(Real, Align(8), Arguments, Alignment, Size);
  Launch.setArgOperand(Buffer, Real);
  callWith(B, Prefix + "LaunchDeviceV2" + Suffix, Launch.getType(), Launch,
           {Buffer, Stream});
  Launch.eraseFromParent();
}

/// The call that gave \p Launch its buffer, where both are as clang makes them.
static CallInst *findGetBuffer(const CallInst &Launch) {
  auto *Call = dyn_cast<CallInst>(Launch.getArgOperand(Buffer));
  return Call && Launch.use_empty() &&
                 runtimeName(*Call, "GetParameterBuffer").ends_with("Buffer") &&
                 all_of(Call->args(), IsaPred<ConstantInt>)
             ? Call
             : nullptr;
}

void modernizeDeviceLaunches(Module &M) {
  SmallVector<CallInst *> Launches;
  for (Function &F : M)
    if (F.arg_size() == ArgumentCount &&
        F.getName().contains("cudaLaunchDevice"))
      for (User *Use : F.users())
        if (auto *Call = dyn_cast<CallInst>(Use);
            Call && Call->getCalledOperand() == &F)
          Launches.push_back(Call);
  for (CallInst *Launch : Launches)
    if (StringRef Name = runtimeName(*Launch, "LaunchDevice"); !Name.empty())
      if (CallInst *GetBuffer = findGetBuffer(*Launch))
        modernize(*Launch, Name, *GetBuffer);
}

} // namespace spancc
