// How nvcc cuts text into words. It hands its steps to a shell, so builds quote
// for one; these functions undo that quoting and expand nothing.

#ifndef SPANCC_OPTIONS_WORDS_H
#define SPANCC_OPTIONS_WORDS_H

#include "spancc/Support/LLVM.h"
#include <string>
#include <vector>

namespace spancc {

/// The items of a list such as the value of -D. A comma parts them unless it is
/// in double quotes or after a backslash. Backslashes go, quotes stay, and
/// empty items are dropped.
Expected<std::vector<std::string>> splitList(StringRef Text);

/// The words of NVCC_PREPEND_FLAGS or NVCC_APPEND_FLAGS. They keep their quotes
/// and backslashes, as the words of a command line do.
Expected<std::vector<std::string>> splitVariable(StringRef Text);

/// The words that a shell would make of \p Text.
std::vector<std::string> splitShellWords(StringRef Text);

/// The words of an option file, in UTF-8 or, after a byte order mark, UTF-16.
Expected<std::vector<std::string>> splitOptionFile(StringRef Bytes);

/// \p Path without the double quotes that Meson and others leave on it.
std::string unquotePath(StringRef Path);

} // namespace spancc

#endif
