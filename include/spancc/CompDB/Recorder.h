// Writes compile_commands.json for builds that make none.

#ifndef SPANCC_COMPDB_RECORDER_H
#define SPANCC_COMPDB_RECORDER_H

#include "spancc/Support/LLVM.h"

namespace spancc {

struct Invocation;

/// `spancc run --compdb FILE` sets this variable to the absolute path of FILE.
constexpr llvm::StringLiteral CompDBVariable = "SPANCC_COMPDB";

/// Where that variable is set, adds the sources that \p Inv compiles to the
/// file, as commands that clangd reads. Parallel calls take turns.
Error recordCompilation(const Invocation &Inv);

} // namespace spancc

#endif
