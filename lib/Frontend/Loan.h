// A source can borrow the preamble of one that names the same heavy headers in
// another order. Its own includes then follow the preamble, and bring the rest.
//
// That is right if both orders give the same declarations and macros, which is
// checked here, and if each name means the same in both: see OrderCheck.h.

#ifndef SPANCC_LIB_FRONTEND_LOAN_H
#define SPANCC_LIB_FRONTEND_LOAN_H

#include "HeaderInputs.h"
#include "TextDigest.h"

namespace spancc {

struct ParseRequest;
struct Preamble;
class ParsedUnit;

struct Loan {
  /// The source's directives that were checked, as in Preamble, and what they
  /// read.
  Script Lines;
  HeaderInputs Inputs;
  ReadingOrder Parsed, Written;
  /// What the preamble has wrong, so that the source must not use it.
  std::vector<LooseText> Unfit;
  /// Whether the names in all the headers' code have been checked.
  bool IsProven = false;
  std::string Key; ///< In the cache.

  auto fields() {
    return std::tie(Lines, Inputs, Parsed, Written, Unfit, IsProven, Key);
  }
};

/// Fails unless \p Lines give the same text with \p Lender before them as
/// without, for each of its variants. It fills all but Key.
Expected<Loan> compareTexts(const ParseRequest &Request,
                            ArrayRef<Directive> Lines, Libraries Which,
                            const Preamble &Lender);

/// Whether \p Name is used, other than to make a friend or to assert something.
bool isUsed(StringRef Name, ArrayRef<clang::Token> All,
            clang::Preprocessor &PP);

/// Fails if the code of \p Unit has a function that \p Terms has as unfit.
Error checkUnfit(const Loan &Terms, const ParsedUnit &Unit);

} // namespace spancc

#endif
