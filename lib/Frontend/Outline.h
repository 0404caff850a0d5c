// Cuts tokens into declarations without parsing them. A wrong guess is
// harmless: it makes a merge fail.

#ifndef SPANCC_LIB_FRONTEND_OUTLINE_H
#define SPANCC_LIB_FRONTEND_OUTLINE_H

#include "Tokens.h"

namespace spancc {

struct Piece {
  enum Form : uint8_t {
    Namespace, ///< Also `extern "C" { ... }`.
    Class,     ///< With its `;`, and no declarator.
    Function,  ///< A declaration or a definition.
    Constant,  ///< `constexpr T name = 1;`
    Alias,     ///< `using name = ...;` with one decimal number in it.
    Other,
  };
  Form Kind = Other;
  // Indices of tokens. Without braces, Open and Close are End.
  size_t Begin = 0, Open = 0, Close = 0, End = 0;
  /// Of the identifier that it declares, if that is plain and unqualified.
  std::optional<size_t> Name;
  /// Where it may start to differ: Open, the `(` of a constructor's last
  /// initializer, or an alias's number.
  size_t Tail = 0;
  uint64_t HeadHash = 0;        ///< Of the tokens that may not differ.
  uint64_t InitializerHash = 0; ///< Of those from there to Open.
  uint64_t Hash = 0;
  std::vector<Piece> Members;
};

uint64_t hashToken(const clang::Token &Tok, const clang::Preprocessor &PP);

/// With \p ByPosition, tokens from different places count as different.
std::vector<Piece> outline(ArrayRef<clang::Token> All,
                           const clang::Preprocessor &PP, bool ByPosition);

} // namespace spancc

#endif
