// gcc's warning flags, as flags of clang.

#ifndef SPANCC_LIB_FRONTEND_HOSTWARNINGS_H
#define SPANCC_LIB_FRONTEND_HOSTWARNINGS_H

#include "spancc/Support/LLVM.h"
#include <string>
#include <vector>

namespace spancc {

/// clang's -Wall is not gcc's, and code that is clean for one is not for the
/// other. So -Wall and -Wextra become the warnings that the two share, and
/// -Werror promotes only those that gcc would have given too.
std::vector<std::string> translateHostWarnings(ArrayRef<std::string> Flags);

} // namespace spancc

#endif
