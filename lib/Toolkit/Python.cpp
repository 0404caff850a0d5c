#include "Python.h"
#include "spancc/Support/Process.h"
#include "llvm/ADT/StringExtras.h"

namespace spancc {

std::vector<std::string> sitesOf(StringRef Prefix) {
  std::vector<std::string> Sites;
  for (const std::string &Folder :
       listFolder(joinPath(Prefix, "lib"), "python3"))
    if (holds(Folder, "site-packages"))
      Sites.push_back(joinPath(Folder, "site-packages"));
  return Sites;
}

std::optional<std::string> ownSite() {
  StringRef Package = parent_path(parent_path(executablePath()));
  if (!holds(Package, "__init__.py"))
    return std::nullopt;
  return parent_path(Package).str();
}

std::optional<std::string> activeEnvironment() {
  if (std::optional<std::string> Prefix = getVariable("VIRTUAL_ENV"))
    return Prefix;
  std::vector<std::string> Interpreters = programsOnPath("python3");
  if (!Interpreters.empty()) {
    StringRef Prefix = parent_path(parent_path(Interpreters.front()));
    if (holds(Prefix, "pyvenv.cfg") || holds(Prefix, "conda-meta"))
      return Prefix.str();
  }
  return getVariable("CONDA_PREFIX");
}

std::vector<std::string> askInterpreterForSites() {
  std::optional<std::string> Prefix = activeEnvironment();
  std::optional<ProgramOutput> Output = llvm::expectedToOptional(
      captureProgram({Prefix ? joinPath(*Prefix, "bin/python3") : "python3",
                      "-c", "import sys; print(*sys.path, sep='\\n')"}));
  if (!Output)
    return {};
  SmallVector<StringRef> Sites;
  llvm::SplitString(Output->Out, Sites, "\n");
  return {Sites.begin(), Sites.end()};
}

} // namespace spancc
