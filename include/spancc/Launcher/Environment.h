// The variables that make spancc the CUDA compiler of an unmodified build.

#ifndef SPANCC_LAUNCHER_ENVIRONMENT_H
#define SPANCC_LAUNCHER_ENVIRONMENT_H

#include "spancc/Support/LLVM.h"
#include <map>
#include <optional>
#include <string>

namespace spancc {

using Variables = std::map<std::string, std::string>;

struct LaunchOptions {
  std::optional<std::string> CompDB; ///< --compdb.
  bool LazyCUDA = false;             ///< --lazy-cuda.
};

/// The options of a `run` or `env` that this process is under.
LaunchOptions inheritedLaunchOptions();

/// What holds whichever torch the build turns out to use: the Python hook, the
/// options, and the arch list in torch's own spelling.
Expected<Variables> hookVariables(const LaunchOptions &Options);

/// What names the root for the active torch, or without one, for the default
/// toolkit. It makes that root.
Expected<Variables> toolkitVariables(const LaunchOptions &Options);

/// Whether \p Command is a Python build that may install a torch of its own.
bool mayBringOwnTorch(ArrayRef<std::string> Command);

} // namespace spancc

#endif
