// The folder in which spancc keeps what it can make again.

#ifndef SPANCC_TOOLKIT_CACHEDIR_H
#define SPANCC_TOOLKIT_CACHEDIR_H

#include "spancc/Support/LLVM.h"
#include <string>

namespace spancc {

/// The subfolder \p Name of SPANCC_CACHE_DIR, or of spancc/ in the user's cache
/// folder, or failing that of a folder of the user's own in the temporary one.
/// It is created with mode 0700. One that another user could write is an error.
Expected<std::string> cacheDir(StringRef Name);

} // namespace spancc

#endif
