// Finding the CUDA toolkit that gives headers, runtime and libdevice.

#ifndef SPANCC_TOOLKIT_TOOLKIT_H
#define SPANCC_TOOLKIT_TOOLKIT_H

#include "spancc/Toolkit/Torch.h"
#include "llvm/Support/VersionTuple.h"
#include <optional>
#include <string>
#include <vector>

namespace spancc {

/// The parts of a toolkit that NVIDIA packages apart.
enum class ToolkitPiece : uint8_t {
  Runtime,
  CompilerHeaders,
  Libdevice,
  CCCL,
  Assembler,
};

/// One CUDA release, whatever its layout on disk. All paths are absolute.
struct Toolkit {
  std::string Home;   ///< Its root, or the nvidia/ folder of its wheels.
  std::string Origin; ///< What led to it: "CUDA_HOME", "PATH".
  /// The release of the headers, with the build number of their own ptxas (0
  /// without one): 13.0.88.
  llvm::VersionTuple Version;
  std::vector<std::string> IncludeDirs; ///< With cccl/ where there is one.
  /// Wheels have no unversioned links in these: link with linkDirs().
  std::vector<std::string> LibraryDirs;
  std::vector<std::string> ProgramDirs;
  std::string Libdevice; ///< The path of libdevice.10.bc.
  std::vector<ToolkitPiece> Missing;

  /// Whether it lacks nothing that every source needs.
  bool canCompile() const;
  /// "libdevice, Thrust".
  std::string describeMissing() const;
  /// "13.0".
  std::string release() const;
  /// "CUDA 13.0.88 in '/path'".
  std::string describe() const;
};

/// The toolkit for a command with those -I and -isystem folders: that of
/// SPANCC_CUDA_PATH; of the root through which spancc was started; whose
/// headers the folders hold; that fits \p Library best; the first complete one.
Expected<Toolkit> findToolkit(ArrayRef<std::string> IncludeDirs = {},
                              const std::optional<Torch> &Library = {});

/// The toolkit to build extensions of \p Library with. Where none has its CUDA
/// major, the error gives both versions and the pip command that mends it.
Expected<Toolkit> findToolkitFor(const Torch &Library);

/// Fails, with that same message, if \p Kit has another major than \p Library.
Error checkToolkitFits(const Toolkit &Kit, const Torch &Library);

/// The pip requirements that would let findToolkitFor succeed; none where it
/// does, or where no wheels have that release.
std::vector<std::string> missingRequirements(const Torch &Library);

/// Every toolkit in sight, complete or not, in the order of preference.
std::vector<Toolkit> listToolkits(const std::optional<Torch> &Library = {});

} // namespace spancc

#endif
