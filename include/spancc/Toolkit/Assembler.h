// Finding NVIDIA's ptxas and nvlink, of which one command may need several.

#ifndef SPANCC_TOOLKIT_ASSEMBLER_H
#define SPANCC_TOOLKIT_ASSEMBLER_H

#include "spancc/Toolkit/Toolkit.h"

namespace spancc {

/// One ptxas.
struct Assembler {
  std::string Path;
  llvm::VersionTuple Version; ///< 12.9.86.

  bool assembles(Arch A) const;
  /// The newest PTX ISA that it reads, as 10 * major + minor.
  unsigned newestPTX() const;
};

/// Every ptxas that runs, best first: \p Kit's own, those that need no newer
/// driver than it from the newest down, then the rest from the oldest up.
std::vector<Assembler> findAssemblers(const Toolkit &Kit,
                                      const std::optional<Torch> &Library = {});

/// The best of \p All that assembles \p A, or null.
const Assembler *pickAssembler(ArrayRef<Assembler> All, Arch A);

/// The command that installs a ptxas for \p A; none where no package has one.
std::optional<std::string> assemblerInstallCommand(Arch A);

/// The nvlink that takes the cubins of \p Ptxas: the one beside it, else the
/// nearest newer one in \p All that knows \p A. The error says what to install.
Expected<std::string> findDeviceLinker(ArrayRef<Assembler> All,
                                       const Assembler &Ptxas, Arch A);

} // namespace spancc

#endif
