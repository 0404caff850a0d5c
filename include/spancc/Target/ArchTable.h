// What is known about each GPU architecture and each CUDA release.

#ifndef SPANCC_TARGET_ARCHTABLE_H
#define SPANCC_TARGET_ARCHTABLE_H

#include "spancc/Target/Arch.h"
#include "llvm/Support/VersionTuple.h"
#include <optional>
#include <vector>

namespace spancc {

/// What the instruction set offers. It says nothing of speed.
struct Abilities {
  bool TensorCores = false;
  bool FP16 = false;
  bool BF16 = false;
  bool Int8DotProduct = false;
  bool FP8 = false;
  bool Clusters = false;
};

struct ArchInfo {
  unsigned Number;
  StringRef Generation; ///< "Ampere".
  /// The first PTX ISA with the plain target, as 10 * major + minor.
  unsigned FirstPTX;
  /// The last CUDA major whose ptxas and runtime have it, if one has dropped
  /// it.
  std::optional<unsigned> LastToolkitMajor;
  /// The last driver branch that drives it, if one has dropped it.
  std::optional<unsigned> LastDriver;
  bool IsTegra = false;
  StringRef Products; ///< Common names, separated by commas.
};

/// Ascending.
ArrayRef<ArchInfo> allArchs();

/// Null where the number is unknown or does not take that suffix.
const ArchInfo *findArch(Arch A);

Abilities abilitiesOf(Arch A);

/// The first CUDA release, from 10.1 on, whose ptxas assembles \p A.
llvm::VersionTuple firstToolkit(Arch A);

/// The last CUDA release that has \p A; none while the newest still does.
std::optional<llvm::VersionTuple> lastToolkit(Arch A);

/// Whether the ptxas of that CUDA release assembles \p A.
bool toolkitSupports(llvm::VersionTuple Toolkit, Arch A);

/// The plain architectures of a CUDA release, ascending, as --list-gpu-code.
std::vector<Arch> toolkitArchs(llvm::VersionTuple Toolkit);

/// What that release's nvcc compiles for when it is given no architecture.
Arch defaultArch(llvm::VersionTuple Toolkit);

/// "7.8" for 78.
std::string formatPTXVersion(unsigned PTXVersion);

/// 78 for 7.8.
unsigned ptxVersionNumber(llvm::VersionTuple Version);

/// The newest PTX ISA that the ptxas of a CUDA release reads.
unsigned newestPTXVersion(llvm::VersionTuple Toolkit);

/// The first driver branch, such as 418, that compiles that PTX ISA.
unsigned firstDriverForPTX(unsigned PTXVersion);

/// The driver branch that came with a CUDA release.
unsigned driverOfToolkit(llvm::VersionTuple Toolkit);

/// The newest CUDA release in the table.
llvm::VersionTuple lastKnownToolkit();

/// The last driver branch for a GPU of that architecture, if one has dropped
/// it.
std::optional<unsigned> lastDriverForArch(Arch A);

/// The first driver branch that runs the runtime and cubins of a CUDA release.
unsigned firstDriverForToolkit(llvm::VersionTuple Toolkit);

/// The first driver branch that drives a GPU of that architecture.
unsigned firstDriverForArch(Arch A);

/// The first driver branch that reads images compressed with zstd.
constexpr unsigned FirstDriverForZstd = 550;

} // namespace spancc

#endif
