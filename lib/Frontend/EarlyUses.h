// The host's preamble instantiates the templates that its headers use, which
// would otherwise wait for the end of the source. These functions find what the
// source declares too late for that.

#ifndef SPANCC_LIB_FRONTEND_EARLYUSES_H
#define SPANCC_LIB_FRONTEND_EARLYUSES_H

#include "SemaQuestions.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <vector>

namespace clang {
class Decl;
class NamedDecl;
class QualType;
class Type;
} // namespace clang

namespace spancc {

class ParsedUnit;

/// The class, enumeration or template that \p Whole is, points at or refers to.
const clang::NamedDecl *headOf(clang::QualType Whole);

/// Notes what the instantiations at the end of \p Unit ask for, even where they
/// only probe for it.
class EarlyUseRecorder : SemaQuestions {
public:
  explicit EarlyUseRecorder(const ParsedUnit &Unit) : Unit(Unit) {}

  /// Sorted hashes of the names that were looked for by their arguments, and of
  /// the classes that were incomplete.
  std::vector<uint64_t> finish() const;

private:
  /// Hashes of what one argument or more bring to a call.
  struct Passed {
    SmallVector<uint64_t, 4> Searches, Classes;
  };

  Passed noteArgument(clang::Sema &S, clang::DeclarationName Name,
                      clang::Expr *Argument);
  void lookedUp(clang::Sema &S, clang::DeclarationName Name,
                ArrayRef<clang::Expr *> Arguments) override;
  void foundIncomplete(const clang::TagDecl &Class) override;

  const ParsedUnit &Unit;
  llvm::DenseMap<std::pair<void *, const clang::Type *>, Passed> Lookups;
  llvm::DenseSet<uint64_t> Hashes;
};

/// One of \p Written, or of their members, that could have changed an early
/// instantiation; null if there is none.
const clang::NamedDecl *findLateDeclaration(ArrayRef<clang::Decl *> Written,
                                            ArrayRef<uint64_t> EarlyUses,
                                            clang::Sema &S);

} // namespace spancc

#endif
