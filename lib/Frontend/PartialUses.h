// Watches a shared parse for code that chooses a function which one of its
// variants lacks, or that needs a constant on which they differ.
//
// clang marks a function when it chooses it, even in an unevaluated operand.
// The marks are read and wiped whenever the parser passes into the code of
// other variants.

#ifndef SPANCC_LIB_FRONTEND_PARTIALUSES_H
#define SPANCC_LIB_FRONTEND_PARTIALUSES_H

#include "Merge.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace spancc {

class ParsedUnit;

class PartialUses {
public:
  PartialUses(ParsedUnit &Unit, const MergedTokens &Text);

  /// For each token that the parser takes.
  void follow(const clang::Token &Tok);
  /// An instantiation may serve any variant, whichever asked for it first.
  void enterTemplate();
  void leaveTemplate();

  /// Drops the variants for which the parse was wrong.
  Error finish();

private:
  void findBarred();
  Mask naming(const clang::FunctionDecl &Function);
  void note(Mask Variants, const Twine &Cause);
  void readMarks(Mask Choosing);

  ParsedUnit &Unit;
  const MergedTokens &Text;
  Mask Everyone;
  Mask Context;
  size_t NextToken = 0;
  size_t ThisRun = 0;
  unsigned Templates = 0;
  /// The functions that no instantiation may call, once they are declared.
  SmallVector<clang::FunctionDecl *, 2> Barred;

  /// The variants in whose code each identifier stands.
  llvm::DenseMap<const clang::IdentifierInfo *, Mask> Naming;
  Mask Wronged = 0;
  std::string Fault;
};

} // namespace spancc

#endif
