// The host's preamble instantiates the templates that its headers use, which
// would otherwise wait for the end of the source. These functions find what the
// source declares too late for that.

#ifndef SPANCC_LIB_FRONTEND_EARLYUSES_H
#define SPANCC_LIB_FRONTEND_EARLYUSES_H

#include "spancc/Support/LLVM.h"
#include <vector>

namespace clang {
class Decl;
class NamedDecl;
class QualType;
class Sema;
} // namespace clang

namespace spancc {

/// The class, enumeration or template that \p Whole is, points at or refers to.
const clang::NamedDecl *headOf(clang::QualType Whole);

/// Sorted hashes of the names that \p Instantiations looked for by their
/// arguments, and of the classes that they were given incomplete.
std::vector<uint64_t> findEarlyUses(ArrayRef<clang::Decl *> Instantiations,
                                    clang::Sema &S);

/// One of \p Written, or of their members, that could have changed an early
/// instantiation; null if there is none.
const clang::NamedDecl *findLateDeclaration(ArrayRef<clang::Decl *> Written,
                                            ArrayRef<uint64_t> EarlyUses,
                                            clang::Sema &S);

} // namespace spancc

#endif
