// Makes one stream of tokens from those of several architectures, so that one
// parse serves them all.
//
// The streams may differ in these ways:
// - A function has different bodies. They become the branches of
//   `if (__spancc_variant(mask))`. Likewise for a number that a constructor's
//   last initializer gives.
// - In a template, a constexpr function has different bodies, or a member alias
//   different numbers. These ask __spancc_fixed, and can be instantiated only
//   by a parse for one variant that follows a shared preamble.
// - A function or class outside classes exists in only some variants. It is
//   kept, and only those variants' code may name it. A system header's function
//   may share its name with others, as PartialUses sees which is chosen.
// - A constant has different values. It is dropped, and nothing may name it.
// - An outermost namespace of a system header differs in some other way. It is
//   withheld: the base's is kept, and only function templates may name it,
//   which then call __spancc_withheld and cannot be instantiated.

#ifndef SPANCC_LIB_FRONTEND_MERGE_H
#define SPANCC_LIB_FRONTEND_MERGE_H

#include "TextDigest.h"
#include "VariantSet.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace spancc {

/// The name of something that not all variants have.
struct PartialName {
  std::string Name;
  Mask Having = 0;
  Mask Naming = 0; ///< The variants in whose code the name stands.

  auto fields() { return std::tie(Name, Having, Naming); }
};

/// Tokens up to \p End belong to the variants \p Having.
struct Run {
  size_t End;
  Mask Having;
};

struct MergedTokens {
  Tokens All;
  std::vector<Run> Runs; ///< Empty where there is one variant.
  /// For each variant's own tokens.
  std::vector<TextDigest> Digests;
};

class Merger {
public:
  struct Options {
    bool ByPosition = false; ///< Line tables are wanted.
    bool Exports = false;    ///< Other sources can see device functions.
    bool Digests = false;    ///< The result is for a preamble, and has them.
  };

  /// \p Base is variant 0, from \p PP, which will feed the parser.
  Merger(Tokens Base, clang::Preprocessor &PP, const Options &How,
         VariantSet &Variants);

  /// These two drop the variants that cannot be merged.
  Error add(unsigned Variant, ArrayRef<clang::Token> Other,
            const clang::Preprocessor &OtherPP);

  /// \p Names has those of the preamble, if any, and gains the new ones.
  Expected<MergedTokens> finish(std::vector<PartialName> &Names);

private:
  struct Alternative {
    Mask Having;
    Tokens Text;
    Piece Shape; ///< Its indices are into Text.
  };

  /// How the other variants differ at one piece of the base.
  struct Edit {
    Mask Lacking = 0;
    std::vector<Alternative> Bodies;
    std::vector<Alternative> Before;
  };
  class Comparer;
  class Writer;

  Tokens Base;
  clang::Preprocessor &PP;
  Options How;
  VariantSet &Variants;
  std::vector<Piece> Pieces;
  std::vector<TextDigest> Digests;
  /// By the index of the piece's first token, or of the `}` or eof.
  std::map<size_t, Edit> Edits;
  llvm::SmallSetVector<const clang::IdentifierInfo *, 2> Withheld;
};

/// \p Range, which is from \p From, as tokens of \p Into. \p Near is in a file
/// of \p Into from which they could have been included.
Expected<Tokens> importTokens(ArrayRef<clang::Token> Range,
                              const clang::Preprocessor &From,
                              clang::SourceLocation Near,
                              clang::Preprocessor &Into);

} // namespace spancc

#endif
