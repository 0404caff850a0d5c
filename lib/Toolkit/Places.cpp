#include "Places.h"
#include "Python.h"
#include "spancc/Support/Process.h"
#include "llvm/ADT/STLExtras.h"

namespace spancc {

std::string installPrefix() {
  return parent_path(parent_path(executablePath())).str();
}

std::string extraToolkitsDir() { return joinPath(resourceDir(), "toolkits"); }

std::vector<std::string> wheelSitesAt(StringRef Path) {
  for (StringRef Inner : {Path, parent_path(Path)})
    if (filename(Inner) == "nvidia")
      return {parent_path(Inner).str()};
  if (holds(Path, "nvidia"))
    return {Path.str()};
  // Not for /usr, whose lib/ is long to list and is no environment.
  if (!holds(Path, "pyvenv.cfg") && !holds(Path, "conda-meta"))
    return {};
  std::vector<std::string> Sites = sitesOf(Path);
  llvm::erase_if(Sites, [](StringRef Site) { return !holds(Site, "nvidia"); });
  return Sites;
}

std::vector<Place> listPlaces(const std::optional<Torch> &Library) {
  std::vector<Place> Places;
  auto Add = [&](const std::optional<std::string> &Path, StringRef Origin) {
    if (!Path)
      return;
    std::string Real = realPath(
        holds(*Path, OriginLink) ? joinPath(*Path, OriginLink) : *Path);
    auto IsSame = [&](const Place &Seen) { return Seen.Path == Real; };
    if (llvm::none_of(Places, IsSame) && fs::is_directory(Real))
      Places.push_back({Real, Origin.str()});
  };

  Add(getVariable("SPANCC_CUDA_PATH"), "SPANCC_CUDA_PATH");
  if (Library) {
    Add(parent_path(Library->Home).str(), "torch's environment");
    for (StringRef Prefix : {".", "../../../.."})
      if (std::string Path = joinPath(Library->Home, Prefix);
          holds(Path, "conda-meta"))
        Add(Path, "torch's environment");
  }
  Add(ownSite(), "spancc's environment");
  for (StringRef Name : {"CUDA_HOME", "CUDA_PATH"})
    Add(getVariable(Name), Name);
  for (const std::string &Site : pathsInVariable("PYTHONPATH"))
    if (holds(Site, "nvidia"))
      Add(Site, "PYTHONPATH");
  Add(activeEnvironment(), "the active environment");
  for (StringRef Name : {"nvcc", "ptxas"})
    for (const std::string &Program : programsOnPath(Name))
      for (const std::string &Spelling : {realPath(Program), Program})
        Add(parent_path(parent_path(Spelling)).str(), "PATH");

  std::vector<std::string> Standard = {"/usr/local/cuda"};
  llvm::append_range(Standard, listFolder("/usr/local", "cuda-"));
  llvm::append_values(Standard, "/opt/cuda", "/usr");
  for (const std::string &Root : Standard)
    Add(Root, "a standard place");
  for (const std::string &Root : pathsInVariable("SPANCC_TOOLKITS"))
    Add(Root, "SPANCC_TOOLKITS");
  for (const std::string &Root : listFolder(extraToolkitsDir()))
    Add(Root, "spancc's toolkits folder");
  Add(installPrefix(), "spancc's root");
  return Places;
}

} // namespace spancc
