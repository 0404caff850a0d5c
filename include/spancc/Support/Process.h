// Running other programs, never through a shell, and reading the environment.

#ifndef SPANCC_SUPPORT_PROCESS_H
#define SPANCC_SUPPORT_PROCESS_H

#include "spancc/Support/LLVM.h"
#include <optional>
#include <string>
#include <vector>

namespace spancc {

/// The value of an environment variable. An empty one counts as unset.
std::optional<std::string> getVariable(StringRef Name);

/// \p Word as a POSIX shell reads it back, quoted only where it has to be.
std::string quoteForShell(StringRef Word);

/// \p Command as one line for a POSIX shell.
std::string formatCommand(ArrayRef<std::string> Command);

/// Replaces this process with \p Command, whose first word is a path or a name
/// on PATH. It returns only if that fails.
Error replaceProcess(ArrayRef<std::string> Command);

struct ProgramOutput {
  int Status = 0; ///< The exit status, or 128 plus the signal that ended it.
  std::string Out;
  std::string Err;
};

/// Runs \p Command, found as by replaceProcess, with an empty stdin and
/// LC_ALL=C, so that its output can be parsed. It uses no temporary file. Only
/// a program that cannot be started is an error.
Expected<ProgramOutput> captureProgram(ArrayRef<std::string> Command);

} // namespace spancc

#endif
