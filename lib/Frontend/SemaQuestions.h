// Tells of the two questions whose answer a later declaration can change. clang
// has no callback for them, so the linker routes its calls through here.

#ifndef SPANCC_LIB_FRONTEND_SEMAQUESTIONS_H
#define SPANCC_LIB_FRONTEND_SEMAQUESTIONS_H

#include "spancc/Support/LLVM.h"

namespace clang {
class DeclarationName;
class Expr;
class Sema;
class TagDecl;
} // namespace clang

namespace spancc {

/// Hears the whole process for as long as it lives. There is one at a time.
class SemaQuestions {
public:
  SemaQuestions();
  SemaQuestions(const SemaQuestions &) = delete;
  virtual ~SemaQuestions();

  /// \p Name was looked for in the namespaces of \p Arguments.
  virtual void lookedUp(clang::Sema &S, clang::DeclarationName Name,
                        ArrayRef<clang::Expr *> Arguments) = 0;
  /// The definition of \p Class was wanted, and there is none so far.
  virtual void foundIncomplete(const clang::TagDecl &Class) = 0;
};

} // namespace spancc

#endif
