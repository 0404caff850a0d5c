#include "Host.h"
#include "DeviceLink.h"
#include "Modules.h"
#include "Preprocess.h"
#include "spancc/Object/LinkCheck.h"
#include "spancc/Runtime/LazyCUDA.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "spancc/Toolkit/Root.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace spancc {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

using Words = std::vector<std::string>;

Words prefixEach(StringRef Flag, ArrayRef<std::string> Values) {
  Words Flags;
  for (StringRef Value : Values)
    Flags.push_back((Flag + Value).str());
  return Flags;
}

/// The macros that nvcc defines for a source that is not CUDA.
static Words hostMacros(const Planner &P) {
  llvm::VersionTuple Version = P.Found.Kit.Version;
  std::string Major = std::to_string(Version.getMajor());
  std::string Minor = std::to_string(Version.getMinor().value_or(0));
  Words Macros = {"__NVCC__",
                  "__CUDACC_VER_MAJOR__=" + Major,
                  "__CUDACC_VER_MINOR__=" + Minor,
                  "__CUDACC_VER_BUILD__=" +
                      std::to_string(Version.getSubminor().value_or(0)),
                  "__CUDA_API_VER_MAJOR__=" + Major,
                  "__CUDA_API_VER_MINOR__=" + Minor};
  Words Archs;
  for (Arch A : P.Found.Choice.Targets.virtualArchs())
    Archs.push_back(std::to_string(A.Number * 10));
  Archs.erase(llvm::unique(Archs), Archs.end());
  if (!Archs.empty())
    Macros.push_back("__CUDA_ARCH_LIST__=" + llvm::join(Archs, ","));
  if (P.Inv.CUDA.PerThreadDefaultStream)
    Macros.emplace_back("CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  return prefixEach("-D", Macros);
}

static const char *languageOf(InputKind Kind) {
  switch (Kind) {
  case InputKind::C:
    return "c";
  case InputKind::PreprocessedC:
    return "cpp-output";
  case InputKind::PreprocessedCXX:
    return "c++-cpp-output";
  default:
    return "c++";
  }
}

static Words phaseFlags(const Invocation &Inv, StringRef SourcePath,
                        StringRef Output) {
  const DependencyOptions &Deps = Inv.Dependencies;
  if (Inv.Makes == Goal::Preprocessed)
    return {"-E"};
  if (Inv.Makes != Goal::Dependencies && !Deps.WithCompile)
    return {"-c"};

  std::string Target = Inv.Makes == Goal::Object && !Inv.DeviceLink
                           ? Output.str()
                           : ruleTargetOf(Inv, SourcePath);
  Words Flags = {Deps.SystemHeaders ? "-M" : "-MM"};
  if (Deps.WithCompile) {
    Flags.front() += "D";
    llvm::append_values(Flags, "-c", "-MF", rulePathOf(Inv, Target));
  }
  if (Deps.Target.empty())
    llvm::append_values(Flags, "-MQ", Target);
  else
    llvm::append_values(Flags, "-MT", Deps.Target);
  if (Deps.PhonyTargets)
    Flags.emplace_back("-MP");
  return Flags;
}

void planHostCompile(Planner &P, const Input &In, StringRef Output) {
  const Invocation &Inv = P.Inv;
  bool IsC = In.Kind == InputKind::C || In.Kind == InputKind::PreprocessedC;
  Words Command = {P.Found.Host.Path};
  llvm::append_range(Command, phaseFlags(Inv, In.Text, Output));
  llvm::append_range(Command, hostMacros(P));
  llvm::append_range(Command, Inv.HostFlags);
  if (Inv.CUDA.DeviceWarningsAreErrors)
    Command.emplace_back("-Werror");
  for (StringRef Flag : Inv.SourceFlags)
    if (!IsC || !Flag.starts_with("-std="))
      Command.push_back(Flag.str());
  for (const std::string &Folder : P.Found.Kit.IncludeDirs)
    llvm::append_values(Command, "-isystem", Folder);
  llvm::append_values(Command, "-x", languageOf(In.Kind), In.Text, "-o",
                      Output.str());
  P.add({.Step = "host compiler",
         .Subject = In.Text,
         .Outputs = {Output.str()},
         .Command = std::move(Command)});
}

void planSearchList(Planner &P, StringRef SourcePath) {
  if (!llvm::is_contained(P.Inv.HostFlags, "-v"))
    return;
  Words Command = {P.Found.Host.Path, "-fsyntax-only"};
  llvm::append_range(Command, P.Inv.HostFlags);
  llvm::append_values(Command, "-x", "c++", "/dev/null");
  P.add({.Step = "host compiler",
         .Subject = SourcePath.str(),
         .Command = std::move(Command)});
}

static bool hasArchive(ArrayRef<std::string> Folders, StringRef Name) {
  return findArchive(Folders, Name).has_value();
}

/// The wheels of CUDA 11 have no static libraries.
static RuntimeLibrary availableRuntime(const LinkOptions &Link,
                                       ArrayRef<std::string> Folders) {
  return Link.Runtime == RuntimeLibrary::Static &&
                 !hasArchive(Folders, "cudart_static")
             ? RuntimeLibrary::Shared
             : Link.Runtime;
}

/// \p Inputs are searched for the toolkit's other shared libraries.
static Words runtimeFlags(const LinkOptions &Link, const Toolkit &Kit,
                          ArrayRef<std::string> Folders,
                          ArrayRef<Input> Inputs = {}) {
  Words Flags = prefixEach("-L", Folders);
  if (Link.Partial)
    return Flags;
  if (Link.DeviceRuntime && hasArchive(Folders, "cudadevrt"))
    Flags.emplace_back("-lcudadevrt");
  RuntimeLibrary Runtime = availableRuntime(Link, Folders);
  if (Runtime == RuntimeLibrary::Shared)
    Flags.emplace_back("-lcudart");
  else if (Runtime != RuntimeLibrary::None)
    llvm::append_values(Flags, "-lcudart_static", "-lrt", "-lpthread", "-ldl");
  auto IsToolkits = [&](const Input &In) {
    return In.Kind == InputKind::Library &&
           fs::exists(joinPath(Folders.front(), "lib" + In.Text + ".so"));
  };
  bool NeedsToolkit =
      Runtime == RuntimeLibrary::Shared ||
      (Runtime != RuntimeLibrary::Lazy && llvm::any_of(Inputs, IsToolkits));
  // Wheels are linked through a root, and no loader looks in site-packages.
  if (NeedsToolkit && !llvm::is_contained(Kit.LibraryDirs, Folders.front()))
    for (const std::string &Folder : Kit.LibraryDirs)
      llvm::append_values(Flags, "-Xlinker", "-rpath=" + Folder);
  return Flags;
}

static Words filesOf(ArrayRef<Input> Inputs) {
  Words Files;
  for (const Input &In : Inputs)
    if (In.Kind == InputKind::Object)
      Files.push_back(In.Text);
  return Files;
}

/// Adds a job that makes a folder, and returns the path of a file in it that
/// has \p Output's name. The linker and ar write that name into what they make.
static std::string planStage(Planner &P, Job &User, StringRef Output) {
  std::string Folder = P.claimStem("output");
  User.Outputs = {joinPath(Folder, path::filename(Output))};
  User.Inputs.push_back(Folder);
  P.add({.Step = "mkdir",
         .Subject = Output.str(),
         .Outputs = {Folder},
         .Command = {"mkdir", Folder},
         .Action = [Folder] {
           return toReport(
               llvm::errorCodeToError(fs::create_directory(Folder)));
         }});
  return User.Outputs.front();
}

/// Adds the job that writes the stand-ins of --cudart=lazy, and returns their
/// folder.
static std::string planLazyLibraries(Planner &P, ArrayRef<Input> Inputs,
                                     const Words &Folders, StringRef Output) {
  Words Names = {"cudart", "cudart_static"};
  for (const Input &In : Inputs)
    if (StringRef Name = In.Text;
        In.Kind == InputKind::Library || Name.consume_front("-l"))
      Names.push_back(Name.str());
  LazyToolkit Kit = {P.Found.Kit.IncludeDirs, Folders};
  std::string Folder = P.claimStem("lazy");
  P.add({.Step = "lazy libraries",
         .Subject = Output.str(),
         .Outputs = {Folder},
         .Command = {"spancc:lazy", "-o", Folder},
         .Action = [=] {
           if (std::error_code Cause = fs::create_directory(Folder))
             return toReport(llvm::errorCodeToError(Cause));
           return toReport(writeLazyLibraries(Kit, Folder, Names));
         }});
  return Folder;
}

static Error runLink(const Words &Command, const Words &Files, bool Quiet) {
  // A compiler that was only asked for its version has succeeded, too.
  for (StringRef File : Files)
    if (!fs::exists(File))
      return makeError("the host compiler did not write " + quote(File));
  if (!Quiet)
    if (std::optional<std::string> Warning = checkCommonGPU(Files))
      reportWarning(*Warning);
  return replaceProcess(Command);
}

Error planHostLink(Planner &P, ArrayRef<Input> Inputs, StringRef Output) {
  const LinkOptions &Link = P.Inv.Link;
  Expected<Words> Folders = linkDirs(P.Found.Kit);
  if (!Folders)
    return Folders.takeError();
  if (!Link.Partial && availableRuntime(Link, *Folders) != Link.Runtime)
    P.warn(P.Found.Kit.describe() + " has no static runtime, so the shared "
                                    "one is linked; pass -cudart shared");

  Job J = {.Step = "host link",
           .Subject = Output.str(),
           .Inputs = filesOf(Inputs),
           .Command = {P.Found.Host.CXXPath}};
  Words &Command = J.Command;
  llvm::append_range(Command, P.Inv.HostFlags);
  if (Link.Shared)
    Command.emplace_back("-shared");
  if (Link.Partial)
    llvm::append_values(Command, "-r", "-nostdlib");
  if (Link.Runtime == RuntimeLibrary::Lazy) {
    J.Inputs.push_back(planLazyLibraries(P, Inputs, *Folders, Output));
    Command.insert(Command.begin() + 1, "-L" + J.Inputs.back());
  }
  Command.emplace_back("-Wl,--start-group");
  for (const Input &In : Inputs) {
    if (In.Kind == InputKind::Library)
      Command.push_back("-l" + In.Text);
    else if (In.Kind == InputKind::Object || In.Kind == InputKind::LinkerFlag)
      Command.push_back(In.Text);
  }
  llvm::append_range(Command, prefixEach("-L", Link.LibraryDirs));
  llvm::append_range(Command,
                     runtimeFlags(Link, P.Found.Kit, *Folders, Inputs));
  Command.emplace_back("-Wl,--end-group");
  if (Link.UseScript) {
    Expected<std::string> Script = planLinkerScript(P);
    if (!Script)
      return Script.takeError();
    J.Inputs.push_back(*Script);
    if (!Link.AugmentScript)
      Command.emplace_back("-T");
    Command.push_back(*Script);
  }
  std::string Staged = planStage(P, J, Output);
  llvm::append_values(Command, "-o", Staged);
  J.Action = [Command, Files = filesOf(Inputs), Quiet = P.Inv.Quiet] {
    return toReport(runLink(Command, Files, Quiet));
  };
  P.add(std::move(J));
  P.deliver(Staged, Output, /*IsExecutable=*/!Link.Partial);
  return Error::success();
}

static Expected<std::string> findArchiver(const Planner &P) {
  if (!P.Inv.Link.Archiver.empty())
    return P.Inv.Link.Archiver;
  Expected<ProgramOutput> Answer =
      captureProgram({P.Found.Host.Path, "-print-prog-name=ar"});
  if (!Answer)
    return Answer.takeError();
  return StringRef(Answer->Out).trim().str();
}

Error planArchive(Planner &P, ArrayRef<Input> Inputs, StringRef Output) {
  Expected<std::string> Archiver = findArchiver(P);
  if (!Archiver)
    return Archiver.takeError();
  Job J = {.Step = "archiver",
           .Subject = Output.str(),
           .Inputs = filesOf(Inputs),
           .Command = {*Archiver, "crD"}};
  llvm::append_range(J.Command, P.Inv.Link.ArchiverFlags);
  std::string Staged = planStage(P, J, Output);
  J.Command.push_back(Staged);
  llvm::append_range(J.Command, filesOf(Inputs));
  // As with nvcc, an archive that exists keeps its other members.
  J.Action = [Staged, Old = Output.str(), Command = J.Command] {
    if (fs::is_regular_file(Old))
      if (std::error_code Cause = fs::copy_file(Old, Staged))
        return toReport(
            makeError("cannot copy " + quote(Old) + ": " + Cause.message()));
    return toReport(replaceProcess(Command));
  };
  P.add(std::move(J));
  P.deliver(Staged, Output);
  return Error::success();
}

Expected<Words> describeHostCommand(const Invocation &Inv) {
  Expected<HostCompiler> Host = findHostCompiler("");
  if (!Host)
    return Host.takeError();
  auto Has = [&](InputKind Kind) {
    return llvm::any_of(Inv.Inputs,
                        [&](const Input &In) { return In.Kind == Kind; });
  };
  // gcc compiles each source by its suffix, but only g++ links C++.
  bool Links = Inv.Makes == Goal::Program &&
               llvm::any_of(Inv.Inputs, std::mem_fn(&Input::isFile));
  Words Command = {Links && !Has(InputKind::C) ? Host->CXXPath : Host->Path};
  llvm::append_range(Command, Inv.Words);
  if (Links && Has(InputKind::C) && Has(InputKind::CXX))
    llvm::append_values(Command, "-lstdc++", "-lm");

  std::optional<Torch> Library =
      llvm::expectedToOptional(findTorch(Inv.IncludeDirs))
          .value_or(std::nullopt);
  std::optional<Toolkit> Kit =
      llvm::expectedToOptional(findToolkit(Inv.IncludeDirs, Library));
  if (!Kit)
    return Command;
  if (Has(InputKind::C) || Has(InputKind::CXX))
    llvm::append_range(Command, prefixEach("-idirafter", Kit->IncludeDirs));
  if (!Links)
    return Command;
  Expected<Words> Folders = linkDirs(*Kit);
  if (!Folders)
    return Folders.takeError();
  // A link that uses nothing of CUDA must not come to depend on it.
  Command.emplace_back("-Wl,--push-state,--as-needed");
  llvm::append_range(Command, runtimeFlags(Inv.Link, *Kit, *Folders));
  Command.emplace_back("-Wl,--pop-state");
  return Command;
}

} // namespace spancc
