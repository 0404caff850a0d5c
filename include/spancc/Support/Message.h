// Errors and warnings. A message is lower case, has no full stop, quotes the
// bad value, and says where it came from and what to do next.

#ifndef SPANCC_SUPPORT_MESSAGE_H
#define SPANCC_SUPPORT_MESSAGE_H

#include "spancc/Support/LLVM.h"
#include <string>

namespace spancc {

Error makeError(const Twine &Message);

/// \p Text with control characters escaped, so that it is safe to print.
std::string escapeControls(StringRef Text);

/// \p Text in single quotes, with control characters escaped.
std::string quote(StringRef Text);

/// Prints "spancc: error: ..." on stderr for each error in \p Failure.
void reportError(Error Failure);

/// Prints "spancc: warning: ..." on stderr.
void reportWarning(const Twine &Message);

/// Prints "spancc: note: ..." on stderr.
void reportNote(const Twine &Message);

} // namespace spancc

#endif
