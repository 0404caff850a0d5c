// The clang passes over a CUDA source. Each sets LLVM's global state and does
// not free its memory, so each needs a process of its own.

#ifndef SPANCC_FRONTEND_PASSES_H
#define SPANCC_FRONTEND_PASSES_H

#include "spancc/Frontend/Source.h"
#include "spancc/Support/LLVM.h"
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace spancc {

struct Dependency {
  std::string Path;
  bool IsSystem = false;

  auto fields() { return std::tie(Path, IsSystem); }
};

/// What a pass has to say. A pass prints nothing itself.
struct PassReport {
  /// Each is a finished diagnostic with its notes. Passes that see the same
  /// fault give the same text.
  std::vector<std::string> Diagnostics;
  /// For -v: why a shortcut was not taken.
  std::vector<std::string> Remarks;
  std::vector<Dependency> Dependencies;
  bool Failed = false;
};

/// The section of the host object that holds a placeholder for the fat binary:
/// .nv_fatbin, or __nv_relfatbin for relocatable code.
StringRef fatBinarySection(const DeviceOptions &Options);

/// Writes the host object, complete but for the contents of fatBinarySection,
/// and the manifest of what it registers.
PassReport compileHost(const Source &Src, StringRef ObjectPath,
                       StringRef ManifestPath);

/// Writes the device bitcode for \p Target. With the host pass's manifest it
/// skips host function bodies, and checks that the bitcode has all that the
/// host registers. An empty \p ManifestPath means that there is no host pass.
PassReport compileDevice(const Source &Src, Arch Target, StringRef ManifestPath,
                         StringRef BitcodePath);

/// Whether compileDevices is worth a try.
bool mayShareDevicePass(const Source &Src);

/// After one parse, writes the bitcode for those of Src.Archs for which that is
/// sure to give what compileDevice would. Remarks tell of the others.
PassReport compileDevices(const Source &Src, StringRef ManifestPath,
                          ArrayRef<std::string> BitcodePaths);

/// Writes the preprocessed text of one pass; no \p Target means the host's.
/// An empty \p OutputPath only collects the dependencies.
PassReport preprocess(const Source &Src, std::optional<Arch> Target,
                      StringRef OutputPath);

} // namespace spancc

#endif
