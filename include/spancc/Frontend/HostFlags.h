// The host pass is clang, but builds write -Xcompiler flags for gcc.

#ifndef SPANCC_FRONTEND_HOSTFLAGS_H
#define SPANCC_FRONTEND_HOSTFLAGS_H

#include "spancc/Support/LLVM.h"
#include <string>
#include <vector>

namespace spancc {

/// In translated flags, the word after this one is for the host pass alone.
constexpr llvm::StringLiteral HostOnlyMarker = "-Xarch_host";

/// Turns the host compiler's flags, one word each, into flags of clang's driver
/// for compiling. Flags that only a link reads, and those that cannot change
/// what the program does, are dropped. Each that cannot be kept is an error.
Expected<std::vector<std::string>>
translateHostFlags(ArrayRef<std::string> Flags);

/// As translateHostFlags, for a tool that only reads the source: it drops what
/// cannot be kept, and makes no warning an error.
std::vector<std::string>
translateHostFlagsForEditor(ArrayRef<std::string> Flags);

} // namespace spancc

#endif
