// Follows the code that one side runs, and enforces execution spaces as nvcc
// does.

#ifndef SPANCC_LIB_FRONTEND_SPACECHECK_H
#define SPANCC_LIB_FRONTEND_SPACECHECK_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace clang {
class Decl;
class FunctionDecl;
} // namespace clang

namespace spancc {

class ParsedUnit;

struct ReachedCode {
  /// Functions and variables, by canonical declaration.
  llvm::SetVector<const clang::Decl *> Decls;
  /// Where each function of the other side is first used.
  llvm::DenseMap<const clang::FunctionDecl *, clang::SourceLocation> Foreign;
  /// A function of this side whose body was skipped, if there is one.
  const clang::FunctionDecl *Skipped = nullptr;
};

/// Reports calls from a function of one side to one of the other, and clang's
/// deferred errors. A call from a __host__ __device__ function is left for the
/// backend, as it may never run. Readies what it reaches for code generation.
ReachedCode checkSpaces(ParsedUnit &Unit);

/// A precompiled header does not keep deferred errors. This marks the functions
/// that have one, for checkSpaces to set HasLostError if it reaches them.
void markDeferredErrors(ParsedUnit &Unit);

} // namespace spancc

#endif
