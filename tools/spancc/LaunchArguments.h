// The options that `run` and `env` share.

#ifndef SPANCC_TOOLS_LAUNCHARGUMENTS_H
#define SPANCC_TOOLS_LAUNCHARGUMENTS_H

#include "Arguments.h"
#include "spancc/Launcher/Environment.h"

namespace spancc {

constexpr llvm::StringLiteral LaunchOptionsHelp =
    "  --compdb FILE   record the compilations in FILE, for clangd\n"
    "  --lazy-cuda     link stand-ins that load CUDA's libraries on first "
    "use\n";

/// Takes the next argument if it is one of them.
inline bool takeLaunchOption(Arguments &Args, LaunchOptions &Options) {
  if (std::optional<StringRef> File = Args.takeValue("--compdb"))
    Options.CompDB = File->str();
  else if (Args.takeFlag("--lazy-cuda"))
    Options.LazyCUDA = true;
  else
    return false;
  return true;
}

} // namespace spancc

#endif
