#include "Layout.h"
#include "Packages.h"
#include "Probe.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/TargetParser/Host.h"

namespace spancc {

static std::optional<VersionTuple> readRelease(StringRef IncludeDir) {
  std::optional<std::string> Value =
      readLineAfter(joinPath(IncludeDir, "cuda.h"), "#define CUDA_VERSION");
  unsigned Number = 0;
  if (!Value || StringRef(*Value).consumeInteger(10, Number))
    return std::nullopt;
  return decodeCUDAVersion(Number);
}

static void addIfPresent(std::vector<std::string> &Folders, StringRef Root,
                         const Twine &Name) {
  std::string Folder = joinPath(Root, Name);
  if (!llvm::is_contained(Folders, Folder) && fs::is_directory(Folder))
    Folders.push_back(Folder);
}

static void addIncludeDir(Toolkit &Kit, StringRef Root) {
  addIfPresent(Kit.IncludeDirs, Root, "include");
  addIfPresent(Kit.IncludeDirs, Root, "include/cccl");
}

static void findMissingPieces(Toolkit &Kit) {
  Kit.Missing.clear();
  auto Need = [&](ToolkitPiece Piece, bool Present) {
    if (!Present)
      Kit.Missing.push_back(Piece);
  };
  auto HasHeader = [&](StringRef Name) {
    return findIn(Kit.IncludeDirs, Name).has_value();
  };
  Need(ToolkitPiece::Runtime, HasHeader("cuda_runtime.h"));
  Need(ToolkitPiece::CompilerHeaders, HasHeader("crt/host_config.h"));
  Need(ToolkitPiece::Libdevice, !Kit.Libdevice.empty());
  Need(ToolkitPiece::CCCL, HasHeader("thrust/version.h"));
  Need(ToolkitPiece::Assembler, findIn(Kit.ProgramDirs, "ptxas").has_value());
}

/// NVIDIA's installers, conda and Debian: everything under one prefix.
static std::optional<Toolkit> readPrefix(StringRef Root) {
  // conda's activation points some variables at the targets/ folder.
  if (filename(parent_path(Root)) == "targets")
    Root = parent_path(parent_path(Root));
  std::string Machine =
      StringRef(llvm::sys::getProcessTriple()).split('-').first.str();
  std::string Target =
      "targets/" + (Machine == "aarch64" ? "sbsa" : Machine) + "-linux";
  std::string Base = holds(Root, Target + "/include/cuda.h")
                         ? joinPath(Root, Target)
                         : Root.str();
  std::optional<VersionTuple> Release = readRelease(joinPath(Base, "include"));
  if (!Release)
    return std::nullopt;

  Toolkit Kit;
  Kit.Home = Root.str();
  Kit.Version = *Release;
  addIncludeDir(Kit, Base);
  for (const std::string &Name : {"lib/" + Machine + "-linux-gnu",
                                  std::string("lib64"), std::string("lib")}) {
    addIfPresent(Kit.LibraryDirs, Base, Name);
    if (!Kit.LibraryDirs.empty())
      break;
  }
  addIfPresent(Kit.ProgramDirs, Root, "bin");
  // NVIDIA's place, Debian's, and that of conda's cudatoolkit.
  Kit.Libdevice = findIn({joinPath(Root, "nvvm/libdevice"),
                          joinPath(Root, "lib/nvidia-cuda-toolkit/libdevice"),
                          joinPath(Root, "lib")},
                         "libdevice.10.bc")
                      .value_or("");
  findMissingPieces(Kit);
  return Kit;
}

static void addWheel(Toolkit &Kit, StringRef Folder) {
  addIncludeDir(Kit, Folder);
  addIfPresent(Kit.LibraryDirs, Folder, "lib");
  addIfPresent(Kit.ProgramDirs, Folder, "bin");
  if (StringRef Name = "nvvm/libdevice/libdevice.10.bc";
      Kit.Libdevice.empty() && holds(Folder, Name))
    Kit.Libdevice = joinPath(Folder, Name);
}

/// Adds the compiler's wheels of \p Site if they have the major of \p Kit.
static void addCompilerWheels(Toolkit &Kit, StringRef Site) {
  unsigned Major = Kit.Version.getMajor();
  if (Major >= FirstUnifiedMajor) {
    addWheel(Kit, joinPath(Site, "nvidia/cu" + Twine(Major)));
  } else {
    // The cu11 and cu12 wheels overwrite each other, so their names in
    // site-packages prove nothing.
    std::string Folder = joinPath(Site, "nvidia/cuda_nvcc");
    std::optional<VersionTuple> Version =
        llvm::expectedToOptional(probeAssembler(joinPath(Folder, "bin/ptxas")));
    if (Version && Version->getMajor() == Major) {
      addWheel(Kit, Folder);
      addWheel(Kit, joinPath(Site, "nvidia/cuda_cccl"));
    }
  }
  findMissingPieces(Kit);
}

static bool isUnifiedFolder(StringRef Folder) {
  StringRef Name = filename(Folder);
  unsigned Major = 0;
  return Name.consume_front("cu") && !Name.getAsInteger(10, Major);
}

/// The wheels around \p Runtime, which is nvidia/cu13 or nvidia/cuda_runtime.
static std::optional<Toolkit> readWheels(StringRef Runtime,
                                         ArrayRef<Place> Others) {
  std::optional<VersionTuple> Release =
      readRelease(joinPath(Runtime, "include"));
  if (!Release)
    return std::nullopt;
  StringRef Vendor = parent_path(Runtime);
  bool Unified = isUnifiedFolder(Runtime);
  Toolkit Kit;
  Kit.Home = (Unified ? Runtime : Vendor).str();
  Kit.Version = *Release;
  addWheel(Kit, Runtime);
  addCompilerWheels(Kit, parent_path(Vendor));
  for (const std::string &Folder : listFolder(Vendor)) {
    StringRef Name = filename(Folder);
    if (Unified ? Name == "cudnn" || Name == "nccl"
                : !isUnifiedFolder(Folder) && Name != "cuda_nvcc")
      addWheel(Kit, Folder);
  }
  findMissingPieces(Kit);
  for (const Place &Other : Others)
    if (!Kit.Missing.empty())
      for (const std::string &Site : wheelSitesAt(Other.Path))
        addCompilerWheels(Kit, Site);
  return Kit;
}

std::vector<Toolkit> readToolkits(const Place &Where, ArrayRef<Place> Others) {
  std::vector<Toolkit> Kits;
  auto Add = [&](std::optional<Toolkit> Kit) {
    if (!Kit)
      return;
    Kit->Origin = Where.Origin;
    Kits.push_back(std::move(*Kit));
  };
  if (filename(parent_path(Where.Path)) != "nvidia")
    Add(readPrefix(Where.Path));
  else if (isUnifiedFolder(Where.Path))
    Add(readWheels(Where.Path, Others));
  if (isUnifiedFolder(Where.Path) && !Kits.empty())
    return Kits;

  for (const std::string &Site : wheelSitesAt(Where.Path)) {
    for (const std::string &Folder : listFolder(joinPath(Site, "nvidia"), "cu"))
      if (isUnifiedFolder(Folder))
        Add(readWheels(Folder, Others));
    Add(readWheels(joinPath(Site, "nvidia/cuda_runtime"), Others));
  }
  return Kits;
}

} // namespace spancc
