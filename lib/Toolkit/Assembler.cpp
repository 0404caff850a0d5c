#include "spancc/Toolkit/Assembler.h"
#include "Packages.h"
#include "Places.h"
#include "Probe.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "spancc/Target/ArchTable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

namespace spancc {

bool Assembler::assembles(Arch A) const { return toolkitSupports(Version, A); }

unsigned Assembler::newestPTX() const { return newestPTXVersion(Version); }

static std::vector<std::string> assemblersAt(StringRef Root) {
  std::vector<std::string> Paths = {joinPath(Root, "bin/ptxas")};
  for (const std::string &Site : wheelSitesAt(Root)) {
    for (const std::string &Folder : listFolder(joinPath(Site, "nvidia"), "cu"))
      Paths.push_back(joinPath(Folder, "bin/ptxas"));
    for (StringRef Folder : {"backends/nvidia", "third_party/cuda"})
      llvm::append_range(
          Paths,
          listFolder(joinPath(Site, "triton/" + Folder + "/bin"), "ptxas"));
  }
  llvm::erase_if(Paths, [](StringRef Path) { return !fs::exists(Path); });
  return Paths;
}

/// Those of SPANCC_TOOLKITS come first, so that they win among equals.
static std::vector<std::string>
listAssemblers(const Toolkit &Kit, const std::optional<Torch> &Library) {
  std::vector<std::string> Paths;
  for (const std::string &Root : pathsInVariable("SPANCC_TOOLKITS")) {
    std::vector<std::string> Found = assemblersAt(realPath(Root));
    if (Found.empty())
      reportWarning("no bin/ptxas in " + quote(Root) +
                    " (from SPANCC_TOOLKITS)");
    llvm::append_range(Paths, Found);
  }
  if (std::optional<std::string> Own = findIn(Kit.ProgramDirs, "ptxas"))
    Paths.push_back(*Own);
  for (const Place &Where : listPlaces(Library))
    llvm::append_range(Paths, assemblersAt(Where.Path));
  llvm::append_range(Paths, programsOnPath("ptxas"));
  return Paths;
}

std::vector<Assembler> findAssemblers(const Toolkit &Kit,
                                      const std::optional<Torch> &Library) {
  std::string OwnPath = realPath(findIn(Kit.ProgramDirs, "ptxas").value_or(""));
  std::optional<VersionTuple> Own;
  std::vector<Assembler> All;
  llvm::StringSet<> Seen;
  for (const std::string &Spelling : listAssemblers(Kit, Library)) {
    std::string Path = realPath(Spelling);
    if (!Seen.insert(Path).second)
      continue;
    Expected<VersionTuple> Version = probeAssembler(Path);
    if (!Version) {
      reportWarning("passing over a ptxas: " + toString(Version.takeError()));
      continue;
    }
    All.push_back({Path, *Version});
    if (Path == OwnPath)
      Own = *Version;
  }

  // A driver loads the cubins of every release up to the end of its own major.
  auto NeedsNewerDriver = [&](const Assembler &Ptxas) {
    return Ptxas.Version.getMajor() > Kit.Version.getMajor();
  };
  auto IsBetter = [&](const Assembler &Left, const Assembler &Right) {
    if ((Left.Version == Own) != (Right.Version == Own))
      return Left.Version == Own;
    if (NeedsNewerDriver(Left) || NeedsNewerDriver(Right))
      return Left.Version < Right.Version;
    return Left.Version > Right.Version;
  };
  std::vector<Assembler> Ranked;
  for (const Assembler &Ptxas : All)
    Ranked.insert(llvm::upper_bound(Ranked, Ptxas, IsBetter), Ptxas);
  return Ranked;
}

const Assembler *pickAssembler(ArrayRef<Assembler> All, Arch A) {
  const Assembler *Found = llvm::find_if(
      All, [&](const Assembler &Ptxas) { return Ptxas.assembles(A); });
  return Found == All.end() ? nullptr : Found;
}

/// Installs apart from site-packages, where the compiler wheels of CUDA 11 and
/// 12 would overwrite each other.
static std::string installCommand(VersionTuple Release) {
  std::vector<std::string> Command = {
      "pip", "install", "--no-deps", "--target",
      joinPath(extraToolkitsDir(), "cu" + Twine(Release.getMajor()))};
  llvm::append_range(Command,
                     requirementsFor(ToolkitPiece::Assembler, Release));
  return formatCommand(Command);
}

std::optional<std::string> assemblerInstallCommand(Arch A) {
  VersionTuple Release =
      lastToolkit(A).value_or(VersionTuple(FirstUnifiedMajor, 0));
  if (Release.getMajor() < FirstWheelMajor)
    return std::nullopt;
  return installCommand(std::max(Release, firstToolkit(A)));
}

Expected<std::string> findDeviceLinker(ArrayRef<Assembler> All,
                                       const Assembler &Ptxas, Arch A) {
  std::vector<Assembler> Others(All);
  llvm::sort(Others, [](const Assembler &Left, const Assembler &Right) {
    return std::tie(Left.Version, Left.Path) <
           std::tie(Right.Version, Right.Path);
  });
  std::vector<std::string> Folders = {parent_path(Ptxas.Path).str()};
  for (const Assembler &Other : Others)
    if (Other.Version >= Ptxas.Version && Other.assembles(A))
      Folders.push_back(parent_path(Other.Path).str());
  if (std::optional<std::string> Linker = findIn(Folders, "nvlink"))
    return *Linker;

  std::optional<VersionTuple> Last = lastToolkit(A);
  std::string Remedy =
      Last ? "add a whole toolkit up to CUDA " + Last->getAsString() +
                 ", or conda's cuda-nvcc-tools of it, to SPANCC_TOOLKITS"
           : "run: " + assemblerInstallCommand(A).value_or("");
  return makeError("linking device code for " + A.realName() +
                   " needs nvlink, but there is none beside " +
                   quote(Ptxas.Path) +
                   " (NVIDIA's cu11 and cu12 wheels have none); " + Remedy);
}

} // namespace spancc
