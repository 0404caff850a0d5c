// The host pass: from a CUDA source to an object that lacks only its fat
// binary.

#include "DeviceModule.h"
#include "DevicePass.h"
#include "Diagnostics.h"
#include "GNURuntime.h"
#include "Parse.h"
#include "ParsedUnit.h"
#include "Registration.h"
#include "SpaceCheck.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/BackendUtil.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/TimeProfiler.h"

// Distributions build clang's backend with a reference to Polly, which spancc
// does not link.
// NOLINTNEXTLINE(misc-use-internal-linkage)
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "none", "", [](llvm::PassBuilder &) {}};
}

namespace spancc {

using namespace llvm;

StringRef fatBinarySection(const DeviceOptions &Options) {
  return Options.Relocatable ? "__nv_relfatbin" : ".nv_fatbin";
}

/// A __host__ __device__ function may name a __device__ one on a path that the
/// host never takes. As with nvcc, the program links, and stops if it does.
static void stubDeviceFunctions(Module &M, const ParsedUnit &Unit) {
  for (Function &F : M) {
    const auto *D = dyn_cast_or_null<clang::FunctionDecl>(Unit.declOf(F));
    if (!D || !isAbsentOn(*D, Side::Host))
      continue;
    F.deleteBody();
    F.setComdat(nullptr);
    F.setVisibility(GlobalValue::DefaultVisibility);
    F.setLinkage(GlobalValue::InternalLinkage);
    F.setAttributes(F.getAttributes().removeFnAttributes(M.getContext()));
    IRBuilder<> B(BasicBlock::Create(M.getContext(), "", &F));
    B.CreateCall(M.getOrInsertFunction("exit", B.getVoidTy(), B.getInt32Ty()),
                 B.getInt32(1));
    B.CreateUnreachable();
  }
}

static void reportBackendError(const DiagnosticInfo *Info, void *Report) {
  if (Info->getSeverity() != DS_Error)
    return;
  std::string Text;
  raw_string_ostream Out(Text);
  DiagnosticPrinterRawOStream Printer(Out);
  Info->print(Printer);
  fail(*static_cast<PassReport *>(Report), makeError(StringRef(Text).trim()));
}

static SmallString<0> emitObject(Module &M, clang::CompilerInstance &Compiler,
                                 PassReport &Report) {
  TimeTraceScope Timer("Host backend");
  M.getContext().setDiagnosticHandlerCallBack(reportBackendError, &Report);
  SmallString<0> Object;
  clang::emitBackendOutput(Compiler, Compiler.getCodeGenOpts(),
                           Compiler.getTarget().getDataLayoutString(), &M,
                           clang::Backend_EmitObj,
                           Compiler.getVirtualFileSystemPtr(),
                           std::make_unique<raw_svector_ostream>(Object));
  return Object;
}

PassReport compileHost(const Source &Src, StringRef ObjectPath,
                       StringRef ManifestPath) {
  ParseRequest Request{
      .Src = Src, .Target = std::nullopt, .Meanwhile = prepareDevicePass};
  Request.Finish = [&](ParsedUnit &Unit, PassReport &Report) {
    keepDeviceVariables(Unit, nullptr);
    checkSpaces(Unit);
    if (Report.Failed)
      return;
    // clang registers kernels only if it has a fat binary to embed. Any file
    // that is not empty will do, as the section's contents are replaced.
    clang::CodeGenOptions &Options = Unit.compiler().getCodeGenOpts();
    Options.DiscardValueNames = true;
    Options.CudaGpuBinaryFileName =
        joinPath(resourceDir(), "include/spancc/language.h");
    Module *M = Unit.generate(Options);
    if (!M)
      return;
    stubDeviceFunctions(*M, Unit);
    Manifest Registered = finishRegistration(*M, Unit, Src);
    if (Error Failure = adaptToGNURuntime(*M))
      fail(Report, std::move(Failure));
    if (Report.Failed)
      return;
    SmallString<0> Object = emitObject(*M, Unit.compiler(), Report);
    if (Report.Failed)
      return;
    if (Error Failure = joinErrors(writeManifest(Registered, ManifestPath),
                                   writeFile(ObjectPath, Object)))
      fail(Report, std::move(Failure));
  };
  return parse(Request);
}

} // namespace spancc
