// What nvcc lets pass, and only an error from clang's parser reveals. The
// source is then parsed again with each such place mended.

#ifndef SPANCC_LIB_FRONTEND_REPAIRS_H
#define SPANCC_LIB_FRONTEND_REPAIRS_H

#include "Tokens.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class Diagnostic;
class FunctionDecl;
class Sema;
} // namespace clang

namespace spancc {

class Repairs {
public:
  /// Records the repair for \p Error, if it has one.
  void note(const clang::Diagnostic &Error, const clang::Sema &S);

  void apply(Tokens &All, clang::Preprocessor &PP) const;

  /// Whether \p Function is, or is an instantiation of, a template with errors.
  /// They matter only if it is instantiated, so its body is to be skipped.
  bool isBrokenTemplate(const clang::FunctionDecl &Function) const;

  size_t size() const {
    return BrokenTemplates.size() + ArrayBounds.size() + Instantiations.size() +
           TypeNames.size() + TemplateNames.size() + Resets.size() +
           SkipsDeviceTemplates;
  }
  bool changesTokens() const { return size() != BrokenTemplates.size(); }

  /// Whether one of the tokens to change has been parsed into a preamble.
  bool changesPreamble() const { return ChangesPreamble; }

  /// A template of device code fails in the host pass. nvcc's instantiates
  /// none, so they may use what is declared only under __CUDA_ARCH__.
  bool SkipsDeviceTemplates = false;

private:
  bool ChangesPreamble = false;
  // Each holds positions.
  llvm::StringSet<> BrokenTemplates;
  /// Of variable-length arrays with an initializer.
  llvm::StringSet<> ArrayBounds;
  /// Explicit ones that may lack their kernel's __global__.
  llvm::StringSet<> Instantiations;
  /// Of template arguments that lack their `typename`, as they are spelled.
  llvm::StringSet<> TypeNames;
  /// Of members that lack their `template`, likewise.
  llvm::StringSet<> TemplateNames;
  /// Of the `=` in an ambiguous `X = {}`.
  llvm::StringSet<> Resets;
};

} // namespace spancc

#endif
