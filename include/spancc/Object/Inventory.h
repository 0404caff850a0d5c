// What device code a binary holds, whoever built it.

#ifndef SPANCC_OBJECT_INVENTORY_H
#define SPANCC_OBJECT_INVENTORY_H

#include "spancc/Object/Record.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/VersionTuple.h"
#include <map>
#include <set>

namespace spancc {

/// All about an image that decides where it runs.
struct ImageTraits {
  CodeTarget Target;
  unsigned PTXVersion = 0;
  bool UsesZstd = false;

  friend auto operator<=>(const ImageTraits &, const ImageTraits &) = default;
};

/// What a fat binary is for.
enum class ModuleRole : uint8_t {
  Ordinary,
  /// The result of a device link. Where it has no image for a GPU, the driver
  /// links the Prelinked ones again.
  DeviceLinked,
  /// An input of a device link, left in the linked file.
  Prelinked,
  /// It has neither code nor variables, so no launch depends on it.
  Empty,
};

/// Fat binaries that are alike in this run on the same GPUs.
struct ModuleShape {
  ModuleRole Role = ModuleRole::Ordinary;
  std::set<ImageTraits> Images;

  TargetList targets() const;
  /// Whether the binary runs only where these do.
  bool isNeeded() const { return Role <= ModuleRole::DeviceLinked; }

  friend auto operator<=>(const ModuleShape &, const ModuleShape &) = default;
};

struct ModuleGroup {
  static constexpr size_t MaxNames = 10;

  uint64_t Count = 0;
  std::vector<std::string> Names; ///< Of the first MaxNames.
};

struct ImageTotals {
  uint64_t Count = 0;
  uint64_t StoredBytes = 0;
  uint64_t Bytes = 0; ///< Once decompressed.
};

enum class BinaryKind : uint8_t {
  Object,
  Archive,
  SharedLibrary,
  Executable,
  FatBinary,
  Cubin,
  PTX
};

/// A summary, which stays small however large the file is.
struct Inventory {
  std::string Path; ///< Within a wheel: "a.whl/pkg/lib.so".
  BinaryKind Kind = BinaryKind::Object;
  std::map<ModuleShape, ModuleGroup> Modules;
  /// As cuobjdump lists them: without those of Prelinked fat binaries.
  std::map<CodeTarget, ImageTotals> Images;
  /// The release of the ptxas behind the cubins of each architecture.
  std::map<Arch, llvm::VersionTuple> CubinToolkits;
  std::vector<std::string> Libraries; ///< NVIDIA's, among its DT_NEEDED.
  std::vector<Record> Records;
  uint64_t NewerRecords = 0; ///< Of a format that this spancc does not know.

  bool isLinked() const;
  /// Whether there is anything to report.
  bool usesCUDA() const;
  /// The number of fat binaries whose shape isNeeded.
  uint64_t neededModules() const;
  TargetList targets() const;
  /// The CUDA release that it is bound to, where something tells.
  std::optional<llvm::VersionTuple> toolkit() const;
};

struct ScanOptions {
  /// Images are decompressed, to find damage within them, until they come to
  /// this many bytes. From there on only their headers are checked.
  uint64_t VerifiedBytes = uint64_t(32) << 20;
};

/// Visits the binary at \p Path, or each within a wheel or a folder that
/// usesCUDA. It goes on after a damaged one, and returns every error.
Error scanPath(StringRef Path, const ScanOptions &Options,
               llvm::function_ref<void(Inventory)> Visit);

/// As scanPath, for the contents of a file called \p Name.
Error scanBytes(StringRef Name, StringRef Bytes, const ScanOptions &Options,
                llvm::function_ref<void(Inventory)> Visit);

} // namespace spancc

#endif
