// clang's code calls LLVM's runtime libraries, but g++ links GNU's.

#ifndef SPANCC_LIB_FRONTEND_GNURUNTIME_H
#define SPANCC_LIB_FRONTEND_GNURUNTIME_H

#include "spancc/Support/LLVM.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spancc {

/// Defines in \p M what it needs for OpenMP and the sanitizers that GNU's
/// libraries lack. An OpenMP construct that needs more is an error.
Error adaptToGNURuntime(llvm::Module &M);

} // namespace spancc

#endif
