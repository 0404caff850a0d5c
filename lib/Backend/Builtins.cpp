#include "Optimizations.h"
#include "Steps.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/TimeProfiler.h"

namespace spancc {

using namespace llvm;

/// The special registers behind an index variable, or nothing.
static StringRef registerOf(StringRef Variable) {
  return StringSwitch<StringRef>(Variable)
      .Case("threadIdx", "tid")
      .Case("blockIdx", "ctaid")
      .Case("blockDim", "ntid")
      .Case("gridDim", "nctaid")
      .Default("");
}

/// The index variables are ordinary objects to the language. Each function gets
/// a copy of its own, which the optimiser dissolves.
static void lowerIndexVariable(GlobalVariable &Variable, StringRef Register) {
  Constant *Whole = &Variable;
  convertUsersOfConstantsToInstructions(Whole);
  DenseMap<Function *, Value *> Copies;
  for (Use &U : make_early_inc_range(Variable.uses())) {
    auto *User = dyn_cast<Instruction>(U.getUser());
    if (!User)
      continue;
    Value *&Copy = Copies[User->getFunction()];
    if (!Copy) {
      IRBuilder<> B(&*User->getFunction()->getEntryBlock().begin());
      Copy = B.CreateAlloca(ArrayType::get(B.getInt32Ty(), 3));
      for (auto [Index, Axis] : enumerate(StringRef("xyz"))) {
        Intrinsic::ID Read = Intrinsic::lookupIntrinsicID(
            ("llvm.nvvm.read.ptx.sreg." + Register + "." + Twine(Axis)).str());
        B.CreateStore(B.CreateIntrinsic(Read, {}),
                      B.CreateConstGEP1_32(B.getInt32Ty(), Copy, Index));
      }
    }
    if (isa<AddrSpaceCastInst>(User)) {
      User->replaceAllUsesWith(Copy);
      User->eraseFromParent();
    }
  }
}

static void defineVariables(Module &M) {
  for (GlobalVariable &Variable : M.globals()) {
    if (!Variable.isDeclaration())
      continue;
    if (StringRef Register = registerOf(Variable.getName());
        !Register.empty()) {
      lowerIndexVariable(Variable, Register);
    } else if (Variable.getName() == "warpSize") {
      Variable.setInitializer(ConstantInt::get(Variable.getValueType(), 32));
      Variable.setExternallyInitialized(false);
      Variable.setConstant(true);
      Variable.setLinkage(GlobalValue::InternalLinkage);
    }
  }
}

/// The C name of an intrinsic that the GPU has no exact instruction for.
static std::string libraryName(const Function &F) {
  Type *Result = F.arg_empty() ? F.getReturnType() : F.getArg(0)->getType();
  StringRef Name =
      Intrinsic::getBaseName(F.getIntrinsicID()).rsplit('.').second;
  static constexpr StringRef Transcendental[] = {
      "acos",   "asin",  "atan",  "atan2", "cos",   "cosh",    "exp",
      "exp2",   "exp10", "log",   "log2",  "log10", "ldexp",   "pow",
      "powi",   "sin",   "sinh",  "tan",   "tanh",  "llround", "llrint",
      "lround", "lrint", "round", "sqrt"};
  if (F.isTargetIntrinsic() || !is_contained(Transcendental, Name) ||
      (!Result->isFloatTy() && !Result->isDoubleTy()))
    return "";
  return (Name + (Result->isFloatTy() ? "f" : "")).str();
}

/// Turns the intrinsics that return two values back into the C functions.
static void restorePointerResults(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    if (!is_contained({Intrinsic::modf, Intrinsic::frexp, Intrinsic::sincos},
                      F.getIntrinsicID()))
      continue;
    auto *Pair = cast<StructType>(F.getReturnType());
    bool IsSincos = F.getIntrinsicID() == Intrinsic::sincos;
    StringRef Stem =
        Intrinsic::getBaseName(F.getIntrinsicID()).rsplit('.').second;
    std::string Name =
        (Stem + (Pair->getElementType(0)->isFloatTy() ? "f" : "")).str();
    for (User *U : make_early_inc_range(F.users())) {
      auto *Call = cast<CallInst>(U);
      IRBuilder<> B(&Call->getFunction()->getEntryBlock().front());
      Value *Results = B.CreateAlloca(Pair);
      B.SetInsertPoint(Call);
      Value *X = Call->getArgOperand(0);
      Value *Second = B.CreateStructGEP(Pair, Results, 1);
      Type *Real = X->getType(), *Pointer = B.getPtrTy();
      if (IsSincos)
        B.CreateCall(
            M.getOrInsertFunction(Name, B.getVoidTy(), Real, Pointer, Pointer),
            {X, Results, Second});
      else
        B.CreateStore(
            B.CreateCall(M.getOrInsertFunction(Name, Real, Real, Pointer),
                         {X, Second}),
            Results);
      Call->replaceAllUsesWith(B.CreateLoad(Pair, Results));
      Call->eraseFromParent();
    }
  }
}

/// The names under which the libraries might define \p Name, best first.
static SmallVector<std::string, 4> candidates(StringRef Name,
                                              const DeviceOptions &Options) {
  SmallVector<std::string, 4> Names;
  // NVIDIA's headers declare some of them without `extern "C"`.
  size_t Length = 0;
  if (StringRef Mangled = Name; Mangled.consume_front("_Z") &&
                                !Mangled.consumeInteger(10, Length) &&
                                Mangled.starts_with("__"))
    Name = Mangled.take_front(Length);
  bool IsIntrinsic = Name.starts_with("__");
  StringRef Stem = Name.ltrim('_');
  // __sinf is always the approximation, and sinf under --use_fast_math.
  if (IsIntrinsic || Options.FastMath)
    Names.push_back(("__nv_fast_" + Stem).str());
  Names.push_back(("spancc." + Name).str());
  Names.push_back(("__nv_" + Stem).str());
  return Names;
}

static Expected<std::unique_ptr<Module>> loadLibrary(StringRef Path,
                                                     const Module &User) {
  auto Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  auto Library =
      getOwningLazyBitcodeModule(std::move(*Buffer), User.getContext());
  if (!Library)
    return makeError("cannot read " + quote(Path) + ": " +
                     toString(Library.takeError()));
  (*Library)->setTargetTriple(User.getTargetTriple());
  (*Library)->setDataLayout(User.getDataLayout());
  if (Error Failure = (*Library)->materializeMetadata())
    return Failure;
  for (StringRef Name : {"llvm.module.flags", "llvm.ident"})
    if (NamedMDNode *Own = (*Library)->getNamedMetadata(Name))
      Own->eraseFromParent();
  return Library;
}

/// Points each undefined function at the libraries' definition, if any.
static void bindFunctions(Module &M, ArrayRef<const Module *> Libraries,
                          const DeviceOptions &Options) {
  for (Function &F : make_early_inc_range(M)) {
    if (!F.isDeclaration() || F.use_empty())
      continue;
    std::string Name = F.isIntrinsic() ? libraryName(F) : F.getName().str();
    for (const std::string &Candidate : candidates(Name, Options)) {
      auto Defines = [&](const Module *Library) {
        const Function *Own = Library->getFunction(Candidate);
        return Own && !Own->isDeclaration() && Own->arg_size() == F.arg_size();
      };
      if (Name.empty() || none_of(Libraries, Defines))
        continue;
      F.replaceAllUsesWith(
          M.getOrInsertFunction(Candidate, F.getFunctionType()).getCallee());
      F.eraseFromParent();
      break;
    }
  }
}

static bool mayBeInLibrary(const GlobalObject &Object) {
  const auto *F = dyn_cast<Function>(&Object);
  return Object.isDeclaration() && Object.hasNUsesOrMore(1) &&
         (!F || !F->isIntrinsic() || !libraryName(*F).empty());
}

static void finishBuiltin(Function &F) {
  F.addFnAttr(Attribute::AlwaysInline);
  // clang drops the scope that the library gives CUDA's atomicCAS.
  if (F.getName().ends_with("AtomicCAS"))
    for (Instruction &I : instructions(F))
      if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
        Swap->setSyncScopeID(F.getContext().getOrInsertSyncScopeID("device"));
}

/// Marks one of libdevice's functions, if its result is all that it gives.
static void describeMath(Function &F) {
  if (!F.getReturnType()->isFloatingPointTy() ||
      any_of(F.getFunctionType()->params(), IsaPred<PointerType>))
    return;
  F.setDoesNotAccessMemory();
  F.setWillReturn();
}

Error linkBuiltins(Module &M, const BackendJob &Job) {
  TimeTraceScope Timer("Link builtins");
  defineVariables(M);
  restorePointerResults(M);
  if (none_of(M.global_objects(), mayBeInLibrary))
    return Error::success();
  auto Own = loadLibrary(joinPath(resourceDir(), "builtins.bc"), M);
  if (!Own)
    return Own.takeError();
  auto Libdevice = loadLibrary(Job.Libdevice, M);
  if (!Libdevice)
    return Libdevice.takeError();
  bindFunctions(M, {Own->get(), Libdevice->get()}, Job.Options);
  if (Job.Options.Optimize)
    requestSincos(M);

  auto Internalize = [](Module &Linked, const StringSet<> &Added) {
    for (StringRef Name : Added.keys()) {
      GlobalValue *Value = Linked.getNamedValue(Name);
      if (!Value || Value->isDeclaration())
        continue;
      Value->setLinkage(GlobalValue::InternalLinkage);
      auto *F = dyn_cast<Function>(Value);
      if (F && Name.starts_with("spancc."))
        finishBuiltin(*F);
      else if (F && Name.starts_with("__nv_"))
        describeMath(*F);
    }
  };
  for (std::unique_ptr<Module> *Library : {&*Own, &*Libdevice})
    if (Linker::linkModules(M, std::move(*Library), Linker::LinkOnlyNeeded,
                            Internalize))
      return makeError("cannot link the device library");
  return Error::success();
}

} // namespace spancc
