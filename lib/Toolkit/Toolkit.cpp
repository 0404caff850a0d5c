#include "spancc/Toolkit/Toolkit.h"
#include "Layout.h"
#include "Packages.h"
#include "Probe.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <sys/auxv.h>

namespace spancc {

static constexpr std::array AllPieces = {
    ToolkitPiece::Runtime, ToolkitPiece::CompilerHeaders,
    ToolkitPiece::Libdevice, ToolkitPiece::CCCL, ToolkitPiece::Assembler};

static StringRef nameOf(ToolkitPiece Piece) {
  switch (Piece) {
  case ToolkitPiece::Runtime:
    return "cuda_runtime.h";
  case ToolkitPiece::CompilerHeaders:
    return "the crt/ headers";
  case ToolkitPiece::Libdevice:
    return "libdevice";
  case ToolkitPiece::CCCL:
    return "Thrust";
  case ToolkitPiece::Assembler:
    return "ptxas";
  }
  llvm_unreachable("unknown piece");
}

static VersionTuple releaseOf(const Toolkit &Kit) {
  return VersionTuple(Kit.Version.getMajor(),
                      Kit.Version.getMinor().value_or(0));
}

std::string Toolkit::release() const { return releaseOf(*this).getAsString(); }

std::string Toolkit::describe() const {
  return "CUDA " +
         (Version.getSubminor().value_or(0) ? Version.getAsString()
                                            : release()) +
         " in " + quote(Home);
}

std::string Toolkit::describeMissing() const {
  return llvm::join(llvm::map_range(Missing, nameOf), ", ");
}

bool Toolkit::canCompile() const {
  return llvm::all_of(Missing, [](ToolkitPiece Piece) {
    return Piece == ToolkitPiece::CCCL || Piece == ToolkitPiece::Assembler;
  });
}

/// torch's headers include Thrust's.
static bool canCompileTorch(const Toolkit &Kit) {
  return Kit.canCompile() &&
         !llvm::is_contained(Kit.Missing, ToolkitPiece::CCCL);
}

static bool fits(const Toolkit &Kit, const Torch &Library) {
  return !Library.CUDAVersion ||
         Library.CUDAVersion->getMajor() == Kit.Version.getMajor();
}

static bool areWheels(const Toolkit &Kit) {
  return filename(Kit.Home) == "nvidia" ||
         filename(parent_path(Kit.Home)) == "nvidia";
}

static Toolkit withBuildNumber(Toolkit Kit) {
  VersionTuple Release = releaseOf(Kit);
  Kit.Version =
      VersionTuple(Release.getMajor(), Release.getMinor().value_or(0), 0);
  if (std::optional<std::string> Ptxas = findIn(Kit.ProgramDirs, "ptxas"))
    if (std::optional<VersionTuple> Own =
            llvm::expectedToOptional(probeAssembler(realPath(*Ptxas)));
        Own && Own->getMajor() == Release.getMajor() &&
        Own->getMinor() == Release.getMinor())
      Kit.Version = *Own;
  return Kit;
}

/// Wheels can complete other wheels, but no other layout.
static ArrayRef<ToolkitPiece> piecesToInstall(const Toolkit *Partial) {
  if (Partial && areWheels(*Partial))
    return Partial->Missing;
  return AllPieces;
}

/// How to get \p Release, or to complete \p Partial where that is not null.
static std::string remedy(VersionTuple Release, const Toolkit *Partial) {
  if (Release.getMajor() < FirstWheelMajor)
    return "no wheels hold CUDA " + Release.getAsString() +
           ", so set SPANCC_CUDA_PATH to a whole toolkit of it";
  std::vector<std::string> Command = {"pip", "install"};
  // The wheel of another major has taken the place of the one that is needed.
  if (Partial && !Partial->canCompile() &&
      holds(Partial->Home, "cuda_nvcc/bin/ptxas"))
    Command.emplace_back("--force-reinstall");
  llvm::append_range(Command,
                     requirementsFor(piecesToInstall(Partial), Release));
  return "to mend it, run: " + formatCommand(Command);
}

static Error incomplete(const Toolkit &Kit) {
  return makeError(Kit.describe() + " (from " + Kit.Origin + ") lacks " +
                   Kit.describeMissing() + "; " + remedy(releaseOf(Kit), &Kit));
}

/// The toolkits of \p Places. A root of links counts as the toolkit behind it.
static std::vector<Toolkit> readAll(ArrayRef<Place> Places) {
  std::vector<Toolkit> Kits;
  for (const Place &Where : Places)
    for (Toolkit &Kit : readToolkits(Where, Places))
      if (llvm::none_of(Kits, [&](const Toolkit &Seen) {
            return Seen.Missing.size() <= Kit.Missing.size() &&
                   haveSameHeaders(Seen.IncludeDirs.front(),
                                   Kit.IncludeDirs.front());
          }))
        Kits.push_back(std::move(Kit));
  return Kits;
}

/// The toolkit of torch's own release, else the first of its major.
static const Toolkit *bestFor(ArrayRef<Toolkit> Kits, const Torch &Library) {
  const Toolkit *Best = nullptr;
  for (const Toolkit &Kit : Kits) {
    if (!canCompileTorch(Kit) || !fits(Kit, Library))
      continue;
    if (Library.CUDAVersion == releaseOf(Kit))
      return &Kit;
    Best = Best ? Best : &Kit;
  }
  return Best;
}

static const Toolkit *firstFitting(ArrayRef<Toolkit> Kits,
                                   const Torch &Library) {
  const Toolkit *Found = llvm::find_if(
      Kits, [&](const Toolkit &Kit) { return fits(Kit, Library); });
  return Found == Kits.end() ? nullptr : Found;
}

static Error mismatch(const Torch &Library, VersionTuple Wanted,
                      ArrayRef<Toolkit> Kits, const Toolkit *InUse) {
  const Toolkit *Partial = firstFitting(Kits, Library);
  for (const Toolkit &Kit : Kits)
    if (!InUse && !fits(Kit, Library) && Kit.canCompile())
      InUse = &Kit;
  SmallVector<std::string> Facts;
  if (InUse)
    Facts.push_back("the toolkit is " + InUse->describe() + " (from " +
                    InUse->Origin + ")");
  if (Partial && !canCompileTorch(*Partial))
    Facts.push_back(Partial->describe() + " lacks " +
                    Partial->describeMissing());
  if (Facts.empty())
    Facts.emplace_back("no toolkit was found");
  const Toolkit *Best = bestFor(Kits, Library);
  return makeError(Library.describe() + " was built with CUDA " +
                   Wanted.getAsString() + ", but " +
                   llvm::join(Facts, ", and ") + "; " +
                   (Best ? "set SPANCC_CUDA_PATH to " + quote(Best->Home)
                         : remedy(Wanted, Partial)));
}

static Expected<Toolkit> toolkitNamed(StringRef Name, ArrayRef<Place> Places,
                                      const std::optional<Torch> &Library) {
  std::vector<Toolkit> Kits =
      readToolkits({realPath(Name), "SPANCC_CUDA_PATH"}, Places);
  if (Kits.empty())
    return makeError("no CUDA toolkit in " + quote(Name) +
                     " (from SPANCC_CUDA_PATH); name a folder that holds "
                     "include/cuda.h, or NVIDIA's wheels in nvidia/");
  const Toolkit *Kit = Library ? bestFor(Kits, *Library) : nullptr;
  if (!Kit) {
    auto Usable = llvm::find_if(Kits, std::mem_fn(&Toolkit::canCompile));
    if (Usable == Kits.end())
      return incomplete(Kits.front());
    Kit = &*Usable;
  }
  return withBuildNumber(*Kit);
}

/// The roots that the command itself shows.
static std::vector<Place> placesOfCommand(ArrayRef<std::string> IncludeDirs) {
  std::vector<Place> Places;
  // Like nvcc, a link called nvcc belongs to the toolkit around it.
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is what the entry holds.
  StringRef Started = reinterpret_cast<const char *>(getauxval(AT_EXECFN));
  if (std::string Root = realPath(joinPath(parent_path(Started), ".."));
      filename(Started) == "nvcc" && Root != installPrefix())
    Places.push_back({Root, "the root of this nvcc"});
  // These headers are the ones that the source will get.
  for (const std::string &Folder : IncludeDirs)
    if (holds(Folder, "cuda_runtime.h"))
      Places.push_back(
          {parent_path(realPath(Folder)).str(), "the include path"});
  return Places;
}

Expected<Toolkit> findToolkit(ArrayRef<std::string> IncludeDirs,
                              const std::optional<Torch> &Library) {
  std::vector<Place> Places = listPlaces(Library);
  if (std::optional<std::string> Name = getVariable("SPANCC_CUDA_PATH"))
    return toolkitNamed(*Name, Places, Library);
  for (const Place &Where : placesOfCommand(IncludeDirs))
    for (const Toolkit &Kit : readToolkits(Where, Places))
      if (Kit.canCompile())
        return withBuildNumber(Kit);

  if (Library && Library->CUDAVersion) {
    std::vector<Toolkit> Kits = readAll(Places);
    if (const Toolkit *Kit = bestFor(Kits, *Library))
      return withBuildNumber(*Kit);
  }
  std::optional<Toolkit> Partial;
  for (const Place &Where : Places)
    for (const Toolkit &Kit : readToolkits(Where, Places)) {
      if (Kit.canCompile())
        return withBuildNumber(Kit);
      Partial = Partial.value_or(Kit);
    }
  if (Partial)
    return incomplete(*Partial);
  return makeError("no CUDA toolkit was found, and SPANCC_CUDA_PATH names "
                   "none; " +
                   remedy(Library.value_or(Torch()).CUDAVersion.value_or(
                              VersionTuple(FirstUnifiedMajor, 0)),
                          nullptr));
}

Expected<Toolkit> findToolkitFor(const Torch &Library) {
  if (!Library.CUDAVersion)
    return findToolkit({}, Library);
  std::vector<Place> Places = listPlaces(Library);
  if (std::optional<std::string> Name = getVariable("SPANCC_CUDA_PATH")) {
    Expected<Toolkit> Kit = toolkitNamed(*Name, Places, Library);
    if (!Kit)
      return Kit;
    if (Error Failure = checkToolkitFits(*Kit, Library))
      return Failure;
    return Kit;
  }
  std::vector<Toolkit> Kits = readAll(Places);
  if (const Toolkit *Kit = bestFor(Kits, Library))
    return withBuildNumber(*Kit);
  return mismatch(Library, *Library.CUDAVersion, Kits, nullptr);
}

Error checkToolkitFits(const Toolkit &Kit, const Torch &Library) {
  if (!Library.CUDAVersion || fits(Kit, Library))
    return Error::success();
  return mismatch(Library, *Library.CUDAVersion, readAll(listPlaces(Library)),
                  &Kit);
}

std::vector<std::string> missingRequirements(const Torch &Library) {
  std::vector<Toolkit> Kits = readAll(listPlaces(Library));
  if (!Library.CUDAVersion || bestFor(Kits, Library) ||
      Library.CUDAVersion->getMajor() < FirstWheelMajor)
    return {};
  return requirementsFor(piecesToInstall(firstFitting(Kits, Library)),
                         *Library.CUDAVersion);
}

std::vector<Toolkit> listToolkits(const std::optional<Torch> &Library) {
  std::vector<Toolkit> Kits = readAll(listPlaces(Library));
  for (Toolkit &Kit : Kits)
    Kit = withBuildNumber(std::move(Kit));
  return Kits;
}

} // namespace spancc
