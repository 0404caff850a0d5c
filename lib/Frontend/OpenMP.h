// Makes the host code's OpenMP run on GNU's runtime, which g++ links.

#ifndef SPANCC_LIB_FRONTEND_OPENMP_H
#define SPANCC_LIB_FRONTEND_OPENMP_H

#include "spancc/Support/LLVM.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spancc {

/// Defines the functions of LLVM's runtime that \p M calls, from
/// lib/Runtime/Shipped/OpenMP.c. A construct that needs another is an error.
Error lowerOpenMPToGNU(llvm::Module &M);

} // namespace spancc

#endif
