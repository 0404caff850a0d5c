#include "spancc/Toolkit/Torch.h"
#include "Python.h"
#include "spancc/Object/Inventory.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "spancc/Target/ArchParser.h"
#include "llvm/ADT/STLExtras.h"

namespace spancc {

static constexpr llvm::StringLiteral ConfigHeader =
    "include/ATen/cuda/CUDAConfig.h";
static constexpr llvm::StringLiteral CUDALibrary = "lib/libtorch_cuda.so";

std::string Torch::describe() const {
  return "torch " + (Version.empty() ? "" : Version + " ") + "in " +
         quote(Home);
}

static bool isTorch(StringRef Home) {
  return holds(Home, "include/ATen/ATen.h") || holds(Home, ConfigHeader) ||
         holds(Home, "lib/libtorch_cpu.so") || holds(Home, CUDALibrary);
}

/// The first quoted text of \p Line; empty for Python's None.
static std::string quotedText(const std::optional<std::string> &Line) {
  auto IsQuote = [](char C) { return C == '"' || C == '\''; };
  if (!Line)
    return "";
  return StringRef(*Line)
      .drop_until(IsQuote)
      .substr(1)
      .take_until(IsQuote)
      .str();
}

/// The zero-ended string of a binary file that starts with \p Start.
static std::string findString(const Twine &Path, StringRef Start) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return "";
  StringRef Bytes = (*Buffer)->getBuffer();
  return Bytes.substr(Bytes.find(Start)).split('\0').first.str();
}

static std::string readVersion(StringRef Home) {
  std::string Version =
      quotedText(readLineAfter(joinPath(Home, "version.py"), "__version__"));
  if (!Version.empty())
    return Version;
  if (auto Line = readLineAfter(joinPath(Home, "build-version"), ""))
    return *Line;
  return quotedText(readLineAfter(
      joinPath(Home, "share/cmake/Torch/TorchConfigVersion.cmake"),
      "set(PACKAGE_VERSION "));
}

static std::string readArchFlagsFromHeader(StringRef Home) {
  return quotedText(
      readLineAfter(joinPath(Home, ConfigHeader), "#define NVCC_FLAGS_EXTRA"));
}

/// For a libtorch without its Python package.
static std::optional<VersionTuple> readCUDAVersion(StringRef Home) {
  if (std::optional<VersionTuple> Version = leadingVersion(quotedText(
          readLineAfter(joinPath(Home, "include/caffe2/core/macros.h"),
                        "{\"CUDA_VERSION\","))))
    return Version;
  // The runtime's name tells the major alone from CUDA 11 on.
  std::string Runtime =
      findString(joinPath(Home, "lib/libc10_cuda.so"), "libcudart");
  std::optional<VersionTuple> Version =
      leadingVersion(StringRef(Runtime).split(".so.").second);
  if (Version && Version->getMajor() >= 11)
    return VersionTuple(Version->getMajor());
  return Version;
}

static Torch readTorch(StringRef Home) {
  Torch Library;
  Library.Home = realPath(Home);
  Library.Version = readVersion(Home);
  if (auto Line = readLineAfter(joinPath(Home, "version.py"), "cuda")) {
    Library.CUDAVersion = leadingVersion(quotedText(Line));
    Library.HasCUDA = Library.CUDAVersion.has_value();
    return Library;
  }
  Library.HasCUDA =
      holds(Home, CUDALibrary) || !readArchFlagsFromHeader(Home).empty();
  if (Library.HasCUDA)
    Library.CUDAVersion = readCUDAVersion(Home);
  return Library;
}

static std::optional<Torch> torchOfIncludeDir(StringRef Folder) {
  Folder = Folder.rtrim('/');
  Folder.consume_back("/torch/csrc/api/include");
  if (!holds(Folder, "ATen"))
    return std::nullopt;
  // The folder may be a link into another prefix, or be spelled ".".
  for (const std::string &Spelling : {Folder.str(), realPath(Folder)})
    if (std::string Home = joinPath(parent_path(Spelling), ".");
        filename(Spelling) == "include" && isTorch(Home))
      return readTorch(Home);
  return std::nullopt;
}

static std::optional<Torch> torchInSites(ArrayRef<std::string> Sites) {
  for (const std::string &Site : Sites)
    if (std::string Home = joinPath(Site, "torch"); isTorch(Home))
      return readTorch(Home);
  return std::nullopt;
}

/// \p Name is the torch folder, something in it, or something around it.
static Expected<std::optional<Torch>> torchNamed(StringRef Name) {
  std::string Path = realPath(Name);
  StringRef Home = fs::is_regular_file(Path) ? parent_path(Path) : Path;
  if (filename(Home) == "lib" || filename(Home) == "include")
    Home = parent_path(Home);
  std::vector<std::string> Sites = sitesOf(Home);
  Sites.push_back(Home.str());
  if (fs::exists(Path) && isTorch(Home))
    return readTorch(Home);
  if (std::optional<Torch> Library = torchInSites(Sites))
    return Library;
  return makeError("no libtorch in " + quote(Name) +
                   " (from SPANCC_TORCH); name the folder that holds torch's "
                   "include/ and lib/");
}

Expected<std::optional<Torch>> findTorch(ArrayRef<std::string> IncludeDirs) {
  for (const std::string &Folder : IncludeDirs)
    if (std::optional<Torch> Library = torchOfIncludeDir(Folder))
      return Library;
  if (std::optional<std::string> Name = getVariable("SPANCC_TORCH"))
    return torchNamed(*Name);
  return std::nullopt;
}

Expected<std::optional<Torch>>
findActiveTorch(ArrayRef<std::string> IncludeDirs) {
  Expected<std::optional<Torch>> Named = findTorch(IncludeDirs);
  if (!Named || *Named)
    return Named;

  std::vector<std::string> Sites = pathsInVariable("PYTHONPATH");
  std::optional<std::string> Environment = activeEnvironment();
  if (Environment)
    llvm::append_range(Sites, sitesOf(*Environment));
  // conda's base environment is active in shells that never chose it.
  if (std::optional<std::string> Site = ownSite())
    Sites.insert(getVariable("VIRTUAL_ENV") ? Sites.end() : Sites.begin(),
                 *Site);
  if (std::optional<Torch> Library = torchInSites(Sites))
    return Library;
  if (Environment && isTorch(*Environment))
    return readTorch(*Environment);
  return torchInSites(askInterpreterForSites());
}

Expected<Torch> requireTorch(ArrayRef<std::string> IncludeDirs) {
  Expected<std::optional<Torch>> Found = findActiveTorch(IncludeDirs);
  if (!Found)
    return Found.takeError();
  if (std::optional<Torch> &Library = *Found)
    return std::move(*Library);
  return makeError("no libtorch on the include path or in the active Python "
                   "environment; set SPANCC_TORCH to its folder");
}

/// A few of libtorch's sources are built for more architectures than the rest,
/// so only what every fat binary has counts.
static Expected<TargetList> readCommonTargets(StringRef Path) {
  TargetList Common;
  auto Intersect = [&](const Inventory &Binary) {
    for (const CodeTarget &Target : Binary.targets())
      if (llvm::all_of(llvm::make_first_range(Binary.Modules),
                       [&](const ModuleShape &Shape) {
                         return !Shape.isNeeded() ||
                                Shape.targets().contains(Target.Kind,
                                                         Target.Code);
                       }))
        Common.add(Target);
  };
  if (Error Failure = scanPath(Path, {.VerifiedBytes = 0}, Intersect))
    return Failure;
  return Common;
}

Expected<TargetList> readTorchTargets(const Torch &Library) {
  if (!Library.HasCUDA)
    return makeError(Library.describe() +
                     " is CPU-only, so it has no GPU architectures; install a "
                     "CUDA build of torch, or set TORCH_CUDA_ARCH_LIST");
  std::string Origin = joinPath(Library.Home, ConfigHeader);
  std::string Flags = readArchFlagsFromHeader(Library.Home);
  if (Flags.empty()) {
    Origin = joinPath(Library.Home, CUDALibrary);
    Flags = findString(Origin, "-gencode;arch=");
  }
  Expected<ArchRequest> Request = parseArchList(Flags, Origin);
  if (!Request)
    return Request.takeError();
  if (Request->Targets.empty() && fs::exists(Origin))
    if (Error Failure = readCommonTargets(Origin).moveInto(Request->Targets))
      return Failure;
  if (Request->Targets.empty())
    return makeError(Library.describe() +
                     " does not list its GPU architectures; set "
                     "TORCH_CUDA_ARCH_LIST");
  return Request->Targets;
}

bool userSetTorchList() {
  std::optional<std::string> List = getVariable("TORCH_CUDA_ARCH_LIST");
  return List && List != getVariable(DefaultListVariable);
}

} // namespace spancc
