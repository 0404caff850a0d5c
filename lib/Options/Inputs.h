// What each file on a command line is.

#ifndef SPANCC_LIB_OPTIONS_INPUTS_H
#define SPANCC_LIB_OPTIONS_INPUTS_H

#include "spancc/Options/Invocation.h"

namespace spancc {

/// The kind of the file \p Path, given the value of -x, which may be empty.
InputKind classifyInput(StringRef Path, StringRef Language);

} // namespace spancc

#endif
