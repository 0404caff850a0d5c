// Turns nvcc's commands into ones that clangd and clang-tidy read.

#ifndef SPANCC_COMPDB_REWRITE_H
#define SPANCC_COMPDB_REWRITE_H

#include "spancc/Options/Invocation.h"
#include "llvm/Support/JSON.h"

namespace spancc {

/// The entry of a compilation database for \p File, a source of \p Inv, which
/// ran in \p Directory. \p Compiler is the command's first word.
Expected<llvm::json::Object> describeForEditor(const Invocation &Inv,
                                               const Input &File,
                                               StringRef Directory,
                                               StringRef Compiler);

/// Reads a compile_commands.json.
Expected<llvm::json::Array> readDatabase(StringRef Path);

/// Rewrites each entry whose compiler is nvcc or spancc. One that cannot be
/// rewritten stays as it is, and adds an error.
Error rewriteDatabase(llvm::json::Array &Entries);

} // namespace spancc

#endif
