#include "SlowPaths.h"
#include "Steps.h"
#include "spancc/Backend/Marks.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace spancc {

using namespace llvm;

/// The settings that NVPTX offers only as LLVM's global options.
static void setGlobalOptions(const DeviceOptions &Options) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  const char *Args[] = {
      "spancc",
      Options.PreciseSqrt ? "-nvvm-reflect-add=__CUDA_PREC_SQRT=1"
                          : "-nvptx-prec-sqrtf32=0",
      Options.PreciseDivision ? "-nvptx-prec-divf32=2"
      : Options.FastMath      ? "-nvptx-prec-divf32=0"
                              : "-nvptx-prec-divf32=1",
      Options.FuseMultiplyAdd ? "-nvptx-fma-level=2" : "-nvptx-fma-level=0",
      // The GPU has no library to convert 128-bit integers.
      "-expand-fp-convert-bits=64"};
  cl::ParseCommandLineOptions(std::size(Args), Args);
}

static Expected<std::unique_ptr<Module>> loadInputs(const BackendJob &Job,
                                                    LLVMContext &Context) {
  std::unique_ptr<Module> Whole;
  for (const std::string &Path : Job.Inputs) {
    auto Buffer = readFile(Path);
    if (!Buffer)
      return Buffer.takeError();
    auto Part = parseBitcodeFile(**Buffer, Context);
    if (!Part)
      return Part.takeError();
    if (!Whole)
      Whole = std::move(*Part);
    else if (Linker::linkModules(*Whole, std::move(*Part)))
      return makeError("cannot link the device code");
  }
  return Whole;
}

/// The frontend and the libraries were each compiled for some other target.
static void applyOptions(Module &M, const DeviceOptions &Options) {
  M.setModuleFlag(Module::Override, "nvvm-reflect-ftz", Options.FlushDenormals);
  if (!Options.PreciseDivision)
    M.setModuleFlag(Module::Override, RoughDivision, 1);
  if (!Options.PreciseSqrt)
    M.setModuleFlag(Module::Override, RoughRoot, 1);
  for (Function &F : M) {
    for (StringRef Name : {"target-cpu", "target-features", "frame-pointer"})
      F.removeFnAttr(Name);
    if (Options.FlushDenormals && !F.isIntrinsic())
      F.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
    if (F.getCallingConv() != CallingConv::PTX_Kernel)
      continue;
    for (Argument &Parameter : F.args()) {
      if (!Parameter.getType()->isPointerTy() || Parameter.hasByValAttr())
        continue;
      // Or LLVM freezes one that a loop tests, and forgets what it points to.
      Parameter.addAttr(Attribute::NoUndef);
      if (Options.RestrictPointers)
        Parameter.addAttr(Attribute::NoAlias);
    }
  }
}

/// In a whole program, only kernels and variables can be named from outside.
static void internalize(Module &M, const DeviceOptions &Options) {
  for (GlobalObject &Object : M.global_objects())
    Object.setComdat(nullptr);
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (F.getCallingConv() == CallingConv::PTX_Kernel) {
      if (!Options.Entries.empty() &&
          !is_contained(Options.Entries, F.getName()))
        F.setLinkage(GlobalValue::InternalLinkage);
      else if (!Options.Relocatable)
        F.setLinkage(GlobalValue::ExternalLinkage);
    } else if (!Options.Relocatable &&
               !(Options.KeepDeviceFunctions && F.hasExternalLinkage())) {
      F.setLinkage(GlobalValue::InternalLinkage);
    }
  }
  constexpr unsigned SharedSpace = 3;
  for (GlobalVariable &Variable : M.globals())
    if (!Options.Relocatable && !Variable.isDeclaration() &&
        Variable.getAddressSpace() == SharedSpace)
      Variable.setLinkage(GlobalValue::InternalLinkage);
}

static std::unique_ptr<TargetMachine> createMachine(const Module &M,
                                                    const BackendJob &Job) {
  TargetOptions Options;
  // -nvptx-fma-level alone fuses what nvcc does, and leaves the rest to ptxas.
  Options.AllowFPOpFusion = FPOpFusion::Strict;
  std::string Unused;
  const Triple &Device = M.getTargetTriple();
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(Device, Unused)
          ->createTargetMachine(
              Device, Job.Target.realName(),
              "+ptx" + std::to_string(requiredPTXVersion(M, Job.Target)),
              Options, std::nullopt, std::nullopt,
              Job.Options.Optimize ? CodeGenOptLevel::Aggressive
                                   : CodeGenOptLevel::None));
}

/// Only the optimiser can tell whether a call of a host function ever runs, so
/// under -G it is asked about a copy, and the calls become traps.
static Error checkUnoptimizedHostCalls(Module &M, TargetMachine &Machine,
                                       Arch Target) {
  auto IsHost = [](const Function &F) {
    return F.hasFnAttribute(HostFunctionMark);
  };
  if (none_of(M, IsHost))
    return Error::success();
  std::unique_ptr<Module> Copy = CloneModule(M);
  optimize(*Copy, Machine, Target, DeviceOptions());
  for (Function &F : make_filter_range(M, IsHost)) {
    F.removeFnAttr(HostFunctionMark);
    F.setLinkage(GlobalValue::InternalLinkage);
    IRBuilder<> B(BasicBlock::Create(M.getContext(), "", &F));
    B.CreateIntrinsic(Intrinsic::trap, {});
    B.CreateUnreachable();
  }
  return checkHostCalls(*Copy);
}

static void collectError(const DiagnosticInfo *Info, void *Errors) {
  if (Info->getSeverity() != DS_Error)
    return;
  std::string &Text = *static_cast<std::string *>(Errors);
  raw_string_ostream Out(Text);
  DiagnosticPrinterRawOStream Printer(Out);
  Out << (Text.empty() ? "" : "\n");
  Info->print(Printer);
}

Expected<std::string> generatePTX(const BackendJob &Job) {
  setGlobalOptions(Job.Options);
  std::string Errors;
  // Never freed: the process ends with this job.
  LLVMContext &Context = *new LLVMContext;
  Context.setDiscardValueNames(true);
  Context.setDiagnosticHandlerCallBack(collectError, &Errors);
  auto Loaded = loadInputs(Job, Context);
  if (!Loaded)
    return Errors.empty() ? Loaded.takeError()
                          : joinErrors(makeError(Errors), Loaded.takeError());
  Module &M = *Loaded->release();

  if (Error Failure = linkBuiltins(M, Job))
    return Failure;
  applyOptions(M, Job.Options);
  internalize(M, Job.Options);
  std::unique_ptr<TargetMachine> Machine = createMachine(M, Job);
  if (!Job.Options.Optimize)
    if (Error Failure = checkUnoptimizedHostCalls(M, *Machine, Job.Target))
      return Failure;
  optimize(M, *Machine, Job.Target, Job.Options);
  if (Error Failure = joinErrors(checkHostCalls(M), spliceAssembly(M)))
    return Failure;

  // What the optimiser removed may have been all that needed a newer ISA.
  std::string PTX = emitPTX(M, *createMachine(M, Job), Job.Target, Job.Options);
  if (!Errors.empty())
    return makeError(Errors);
  addRegisterLimits(M, PTX);
  return "//\n// " + Job.Banner + "\n" + PTX;
}

} // namespace spancc
