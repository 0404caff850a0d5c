#include "Compiler.h"
#include "Diagnostics.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"

namespace spancc {

using namespace clang;

static constexpr const char *DeviceTriple = "nvptx64-nvidia-cuda";

static std::vector<const char *> pointersTo(ArrayRef<std::string> Words) {
  std::vector<const char *> Pointers;
  for (const std::string &Word : Words)
    Pointers.push_back(Word.c_str());
  return Pointers;
}

/// Makes the host the auxiliary target of the frontend's arguments.
static void retargetToDevice(std::vector<std::string> &Args, Arch Target) {
  std::vector<std::string> Device;
  for (auto It = Args.begin(); It != Args.end(); ++It) {
    if (*It == "-tune-cpu" || *It == "-mfpmath")
      ++It;
    else if (*It == "-triple" || *It == "-target-cpu" ||
             *It == "-target-feature")
      Device.push_back("-aux" + *It);
    else if (!StringRef(*It).starts_with("-mcmodel"))
      Device.push_back(*It);
  }
  // clang has no family targets. They differ in macros and in the backend.
  if (Target.Scope == ArchScope::Family)
    Target.Scope = ArchScope::Portable;
  Device.insert(Device.end(),
                {"-triple", DeviceTriple, "-fcuda-is-device", "-target-cpu",
                 Target.realName(), "-target-feature", "+ptx90",
                 "-fno-threadsafe-statics"});
  Args = std::move(Device);
}

/// clang's driver knows too few targets and toolkits, so it is asked for a C++
/// compilation, and this makes a CUDA pass of its answer.
static void makeCUDAPass(std::vector<std::string> &Args, const Source &Src,
                         std::optional<Arch> Target) {
  *std::find(Args.rbegin(), Args.rend(), "-x").base() = "cuda";
  if (Target)
    retargetToDevice(Args, *Target);
  else
    Args.insert(Args.end(), {"-aux-triple", DeviceTriple});
  // It selects how kernels are launched and registered, which has not changed
  // since. clang would take a version that it does not know for an older one.
  Args.emplace_back("-target-sdk-version=10.1");
  Args.push_back(("-cuid=" + PlaceholderUnitId).str());
  Args.emplace_back("-fcuda-allow-variadic-functions");
  if (Src.Device.Relocatable)
    Args.emplace_back("-fgpu-rdc");
  if (Src.PerThreadDefaultStream)
    Args.emplace_back("-fgpu-default-stream=per-thread");
}

namespace {
struct TargetAccess : TargetInfo {
  static constexpr bool TargetInfo::*WideFloats = &TargetAccess::HasFloat128;
};
} // namespace

std::unique_ptr<CompilerInstance>
createCompiler(const Source &Src, std::optional<Arch> Target,
               DiagnosticConsumer &Diagnostics,
               IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();

  DiagnosticOptions DriverOptions;
  std::vector<std::string> Args;
  CreateInvocationOptions Options;
  Options.Diags = llvm::makeIntrusiveRefCnt<DiagnosticsEngine>(
      DiagnosticIDs::create(), DriverOptions, &Diagnostics,
      /*ShouldOwnClient=*/false);
  Options.CC1Args = &Args;
  if (!createInvocation(pointersTo(driverArguments(Src, Target)), Options))
    return nullptr;

  makeCUDAPass(Args, Src, Target);
  auto Compiler = std::make_unique<CompilerInstance>();
  if (!CompilerInvocation::CreateFromArgs(Compiler->getInvocation(),
                                          pointersTo(Args), *Options.Diags))
    return nullptr;

  Compiler->getDiagnosticOpts().ErrorLimit = 100;
  Compiler->createVirtualFileSystem(std::move(Files));
  Compiler->createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  for (StringRef Name : Src.SuppressedDiagnostics)
    setNvccDiagnostic(Compiler->getDiagnostics(), Name, diag::Severity::Ignored,
                      SourceLocation());
  Compiler->createFileManager();
  Compiler->createSourceManager();
  if (!Compiler->createTarget())
    return nullptr;

  // Structures must have one layout on both sides, though the device computes
  // long double as double.
  if (const TargetInfo *Host = Target ? Compiler->getAuxTarget() : nullptr) {
    Compiler->getTarget().LongDoubleWidth = Host->getLongDoubleWidth();
    Compiler->getTarget().LongDoubleAlign = Host->getLongDoubleAlign();
    // Else clang refuses any type of that size. checkSpaces refuses __float128.
    Compiler->getTarget().*TargetAccess::WideFloats = true;
  }
  return Compiler;
}

namespace {
class DependencyRecorder : public PPCallbacks {
public:
  DependencyRecorder(const SourceManager &Sources, PassReport &Report)
      : Sources(Sources), Report(Report) {}

private:
  void add(OptionalFileEntryRef File, SrcMgr::CharacteristicKind Kind) {
    if (!File || File->getName().ends_with(">"))
      return;
    StringRef Path = llvm::sys::path::remove_leading_dotslash(File->getName());
    if (Seen.insert(Path).second)
      Report.Dependencies.push_back({Path.str(), SrcMgr::isSystem(Kind)});
  }
  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile)
      add(Sources.getFileEntryRefForID(File), Kind);
  }
  void FileSkipped(const FileEntryRef &File, const Token &,
                   SrcMgr::CharacteristicKind Kind) override {
    add(File, Kind);
  }
  void HasInclude(SourceLocation, StringRef, bool, OptionalFileEntryRef File,
                  SrcMgr::CharacteristicKind Kind) override {
    add(File, Kind);
  }
  void EmbedDirective(SourceLocation, StringRef, bool,
                      OptionalFileEntryRef File,
                      const LexEmbedParametersResult &) override {
    add(File, SrcMgr::C_User);
  }

  const SourceManager &Sources;
  PassReport &Report;
  llvm::StringSet<> Seen;
};
} // namespace

void recordDependencies(Preprocessor &PP, PassReport &Report) {
  PP.addPPCallbacks(
      std::make_unique<DependencyRecorder>(PP.getSourceManager(), Report));
}

} // namespace spancc
