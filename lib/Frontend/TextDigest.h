// Tells whether two streams of tokens have the same declarations, in any order.

#ifndef SPANCC_LIB_FRONTEND_TEXTDIGEST_H
#define SPANCC_LIB_FRONTEND_TEXTDIGEST_H

#include "Outline.h"
#include "ReadingOrder.h"

namespace spancc {

/// Text that the order of includes often changes, and that matters only where
/// it is used. It is a function's body with names that end in __COUNTER__, or
/// the head of a class template with numbers that macros give.
struct LooseText {
  FilePlace Brace;      ///< That opens the body.
  std::string Template; ///< Its name, or empty for a function.
  uint64_t Hash = 0;

  bool operator==(const LooseText &) const = default;
  auto fields() { return std::tie(Brace, Template, Hash); }
};

struct TextDigest {
  /// Over the declarations outside classes and functions, each with its
  /// namespace, its linkage and the pragmas in force, but without the numbers
  /// in loose text. Two streams' sums add up to that of one after the other.
  uint64_t Sum = 0;
  std::vector<LooseText> Loose;

  auto fields() { return std::tie(Sum, Loose); }
};

TextDigest digestText(ArrayRef<Piece> Pieces, ArrayRef<clang::Token> All,
                      const clang::Preprocessor &PP);

} // namespace spancc

#endif
