// From the frontend's device bitcode to PTX for one architecture.

#ifndef SPANCC_BACKEND_BACKEND_H
#define SPANCC_BACKEND_BACKEND_H

#include "spancc/Backend/DeviceOptions.h"
#include "spancc/Support/LLVM.h"
#include "spancc/Target/Arch.h"
#include <optional>
#include <string>
#include <vector>

namespace spancc {

struct BackendJob {
  /// Bitcode files from compileDevice. Several are linked into one program.
  std::vector<std::string> Inputs;
  Arch Target;
  DeviceOptions Options;
  std::string Libdevice; ///< The path of libdevice.10.bc.

  std::string Banner; ///< Names the compiler in the PTX's first comment.
};

/// Optimises and returns PTX with the lowest ISA version that the code allows.
/// It sets LLVM's global options, so each call needs a process of its own.
Expected<std::string> generatePTX(const BackendJob &Job);

/// The `.version` of \p PTX, as 10 * major + minor.
std::optional<unsigned> readPTXVersion(StringRef PTX);

/// Inline PTX may need a newer ISA than the backend can tell. Where \p Log, the
/// output of a ptxas that failed, says so, returns \p PTX with that version.
std::optional<std::string> raisePTXVersion(StringRef PTX, StringRef Log);

} // namespace spancc

#endif
