#include "spancc/Launcher/Environment.h"
#include "spancc/CompDB/Recorder.h"
#include "spancc/Runtime/LazyCUDA.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "spancc/Target/ArchParser.h"
#include "spancc/Toolkit/Root.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace spancc {

namespace fs = llvm::sys::fs;

/// It carries --lazy-cuda to the hook, which asks for the variables again.
static constexpr llvm::StringLiteral LazyVariable = "SPANCC_LAZY_CUDA";

LaunchOptions inheritedLaunchOptions() {
  return {std::nullopt, getVariable(LazyVariable) == "1"};
}

/// The variable \p Name, a list, with \p Entry once and first.
static std::string prepend(StringRef Name, StringRef Entry,
                           StringRef Separator = ":") {
  SmallVector<StringRef> Entries;
  std::optional<std::string> Old = getVariable(Name);
  if (Old)
    StringRef(*Old).split(Entries, Separator);
  llvm::erase(Entries, Entry);
  Entries.insert(Entries.begin(), Entry);
  return llvm::join(Entries, Separator);
}

/// torch's CMake files and some setup.py scripts parse the list themselves, and
/// take fewer spellings than spancc.
static Error respellArchList(Variables &Result) {
  StringRef Name = "TORCH_CUDA_ARCH_LIST";
  std::optional<std::string> Text = getVariable(Name);
  if (!userSetTorchList() || getVariable("SPANCC_ARCHS"))
    return Error::success();
  Expected<ArchRequest> Request = parseArchList(*Text, Name);
  if (!Request)
    return Request.takeError();
  if (Request->All || Request->AllMajor || Request->Common || Request->Native ||
      Request->Torch)
    return Error::success();
  std::string Plain = formatForTorch(Request->Targets);
  std::optional<ArchRequest> Again =
      llvm::expectedToOptional(parseArchList(Plain, Name));
  if (Again && Again->Targets == Request->Targets)
    Result[Name.str()] = Plain;
  return Error::success();
}

Expected<Variables> hookVariables(const LaunchOptions &Options) {
  std::string Hook = joinPath(resourceDir(), "python");
  Variables Result = {
      {"SPANCC_PYTHON_HOOK", Hook},
      {"PYTHONPATH", prepend("PYTHONPATH", Hook)},
      // torchvision and its imitators build for the CPU alone without a GPU.
      {"FORCE_CUDA", getVariable("FORCE_CUDA").value_or("1")}};
  if (Options.LazyCUDA)
    Result[LazyVariable.str()] = "1";
  if (Options.CompDB) {
    if (Options.CompDB->empty() || *Options.CompDB == "--")
      return makeError("--compdb needs the name of a file");
    SmallString<256> Path(*Options.CompDB);
    if (fs::make_absolute(Path) || fs::is_directory(Path) ||
        !fs::can_write(llvm::sys::path::parent_path(Path)))
      return makeError("cannot write " + quote(*Options.CompDB) +
                       " (from --compdb); name a file in a folder that exists "
                       "and can be written");
    Result[CompDBVariable.str()] = std::string(Path);
    // C and C++ files are recorded only if they too pass through spancc.
    if (!getVariable("CC") && !getVariable("CXX"))
      Result["CC"] = Result["CXX"] = executablePath();
  }
  if (Error Failure = respellArchList(Result))
    return Failure;
  return Result;
}

/// Without a list, torch's CMake files and many setup.py scripts ask the GPU or
/// take one of their own. Faults are left for the compiler to report.
static void fillInArchList(const Torch &Library, Variables &Result) {
  if (userSetTorchList())
    return;
  TargetList Targets = llvm::expectedToOptional(readTorchTargets(Library))
                           .value_or(TargetList());
  for (StringRef Name : {"CUDAARCHS", "SPANCC_ARCHS"})
    if (auto Request = llvm::expectedToOptional(
            parseArchList(getVariable(Name).value_or(""), Name));
        Request && !Request->Targets.empty())
      Targets = Request->Targets;
  if (!Targets.empty())
    Result["TORCH_CUDA_ARCH_LIST"] = Result[DefaultListVariable.str()] =
        formatForTorch(Targets);
}

static Expected<Toolkit> findBuildToolkit(const std::optional<Torch> &Library) {
  if (Library && !Library->HasCUDA)
    reportWarning(Library->describe() +
                  " is CPU-only, so no CUDA extension can be built against it; "
                  "install a CUDA build of torch");
  return Library ? findToolkitFor(*Library) : findToolkit();
}

static Expected<std::string> lazyRoot(const Toolkit &Kit) {
  Expected<std::vector<std::string>> Folders = linkDirs(Kit);
  if (!Folders)
    return Folders.takeError();
  // The stand-ins change with the program that writes them.
  fs::file_status Self;
  if (std::error_code Status = fs::status(executablePath(), Self))
    return llvm::createFileError(executablePath(), Status);
  std::string Variant =
      "lazy " + Kit.Version.getAsString() + " " +
      std::to_string(llvm::sys::toTimeT(Self.getLastModificationTime()));
  return toolkitRootWith(Kit, Variant, [&](StringRef Folder) {
    return writeLazyLibraries({Kit.IncludeDirs, *Folders}, Folder);
  });
}

Expected<Variables> toolkitVariables(const LaunchOptions &Options) {
  std::optional<Torch> Library;
  if (Error Failure = findActiveTorch().moveInto(Library))
    return Failure;
  Expected<Toolkit> Kit = findBuildToolkit(Library);
  if (!Kit)
    return Kit.takeError();
  Expected<std::string> Root =
      Options.LazyCUDA ? lazyRoot(*Kit) : toolkitRoot(*Kit);
  if (!Root)
    return Root.takeError();

  Variables Result = {{"PATH", prepend("PATH", joinPath(*Root, "bin"))}};
  for (const char *Name :
       {"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT", "CUDA_TOOLKIT_ROOT_DIR"})
    Result[Name] = *Root;
  for (const char *Name :
       {"CUDACXX", "CUDA_NVCC_EXECUTABLE", "NVCC", "PYTORCH_NVCC"})
    Result[Name] = joinPath(*Root, "bin/nvcc");
  if (Library)
    fillInArchList(*Library, Result);
  if (Options.LazyCUDA) {
    // For links that name another toolkit's folder with -L, or none.
    std::string Libraries = joinPath(*Root, "lib64");
    Result["LDFLAGS"] =
        prepend("LDFLAGS", quoteForShell("-L" + Libraries), " ");
    Result["LIBRARY_PATH"] = prepend("LIBRARY_PATH", Libraries);
  }
  return Result;
}

bool mayBringOwnTorch(ArrayRef<std::string> Command) {
  auto IsFrontend = [](StringRef Word) {
    return llvm::is_contained(
        {"pip", "uv", "pyproject-build"},
        llvm::sys::path::filename(Word).rtrim("0123456789."));
  };
  auto EndsIsolation = [](StringRef Word) {
    return Word == "--no-build-isolation" || Word == "--no-isolation";
  };
  if (Command.empty() || llvm::any_of(Command, EndsIsolation))
    return false;
  if (Command.size() > 2 && Command[1] == "-m")
    return IsFrontend(Command[2]) || Command[2] == "build";
  return IsFrontend(Command.front());
}

} // namespace spancc
