// The bodies of a merged function are branches of one, so clang lets each lean
// on the others. This finds where that gives a variant another meaning, or
// hides its error.

#ifndef SPANCC_LIB_FRONTEND_BRANCHCHECK_H
#define SPANCC_LIB_FRONTEND_BRANCHCHECK_H

#include "spancc/Support/LLVM.h"

namespace spancc {

class ParsedUnit;

/// Drops the variants of \p Unit that need a parse of their own.
Error checkBranches(ParsedUnit &Unit);

} // namespace spancc

#endif
