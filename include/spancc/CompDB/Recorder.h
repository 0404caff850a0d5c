// Writes compile_commands.json for builds that make none.

#ifndef SPANCC_COMPDB_RECORDER_H
#define SPANCC_COMPDB_RECORDER_H

#include "spancc/Support/LLVM.h"
#include <string>

namespace spancc {

/// `spancc run --compdb FILE` sets this variable to the absolute path of FILE.
constexpr llvm::StringLiteral CompDBVariable = "SPANCC_COMPDB";

/// Where that variable is set, adds the sources that the nvcc command \p Args
/// (with the program's name) compiles to the file, as commands that clangd
/// reads. Parallel calls take turns.
Error recordCompilation(ArrayRef<std::string> Args);

} // namespace spancc

#endif
