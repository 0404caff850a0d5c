// Everything that the passes over one CUDA source have in common.

#ifndef SPANCC_FRONTEND_SOURCE_H
#define SPANCC_FRONTEND_SOURCE_H

#include "spancc/Backend/DeviceOptions.h"
#include "spancc/Target/Arch.h"
#include "llvm/Support/VersionTuple.h"
#include <string>
#include <vector>

namespace spancc {

struct Source {
  std::string Path;
  /// Flags for clang's driver, in order: -I, -isystem, -D, -U, -include, -std,
  /// -O, -g, -W..., and the host compiler's flags once translated. -O and -g
  /// apply to host code alone.
  std::vector<std::string> Flags;

  /// The toolkit's include folders. They come after the user's.
  std::vector<std::string> ToolkitIncludes;
  llvm::VersionTuple ToolkitVersion; ///< 13.0.88.
  /// The host compiler's <...> search list without its own builtin headers.
  std::vector<std::string> HostIncludes;
  /// Its builtin headers, for those that clang lacks, such as omp.h.
  std::vector<std::string> HostBuiltinIncludes;
  llvm::VersionTuple GnuVersion; ///< The host compiler's __GNUC__ and minor.

  /// Every virtual architecture of the command, for __CUDA_ARCH_LIST__.
  std::vector<Arch> Archs;
  DeviceOptions Device;

  bool ExtendedLambda = false;         ///< --extended-lambda.
  bool RelaxedConstexpr = false;       ///< --expt-relaxed-constexpr.
  bool PerThreadDefaultStream = false; ///< --default-stream per-thread.
  bool StaticTemplateStubs = true;     ///< --static-global-template-stub.
  bool HiddenDeviceEntities = true; ///< --device-entity-has-hidden-visibility.
  bool DeviceWarningsAreErrors = false; ///< --Werror all-warnings.
  /// --diag-suppress and -Xcudafe --diag_suppress: nvcc's numbers and names.
  std::vector<std::string> SuppressedDiagnostics;
  bool Color = false;

  /// SPANCC_PLAIN: parse everything, and use no cache.
  bool Plain = false;
  /// Set by a pass that tries to do without the prelude's rarely used parts.
  bool WithoutRareBodies = false, WithoutTextures = false;
};

/// The flags with which stock clang reads \p Src most nearly as the passes do.
std::vector<std::string> editorArguments(const Source &Src);

} // namespace spancc

#endif
