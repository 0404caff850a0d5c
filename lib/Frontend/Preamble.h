// A preamble is the parse of a source's leading includes, kept in the cache.

#ifndef SPANCC_LIB_FRONTEND_PREAMBLE_H
#define SPANCC_LIB_FRONTEND_PREAMBLE_H

#include "HeaderInputs.h"
#include "Loan.h"
#include "Merge.h"
#include "Parse.h"
#include "Reader.h"
#include "spancc/Toolkit/Cache.h"

namespace spancc {

struct Preamble {
  /// The directives that it stands for, but for those that make no difference.
  Script Lines;
  HeaderInputs Inputs;
  /// The positions of the host functions whose bodies it did not skip.
  std::vector<std::string> KeptBodies;

  /// If not empty, why the headers cannot be parsed ahead. There is no AST.
  std::string Obstacle;
  /// Whether Obstacle also keeps the variants from sharing a parse.
  bool DividesVariants = false;

  uint64_t Size = 0; ///< The bytes of the headers.
  std::vector<Dependency> Dependencies;
  std::vector<std::string> Diagnostics;
  /// Undefines the macros that were the first source's own.
  std::string Forgetting;
  std::vector<std::string> PushedMacros;
  /// The next __COUNTER__, which clang restores only if it validates the AST.
  uint32_t Counter = 0;
  /// clang stores absolute paths. These are the ones that were relative.
  std::vector<Renaming> RelativePaths;
  /// From EarlyUseRecorder.
  std::vector<uint64_t> EarlyUses;

  VariantSet Variants;
  /// For each variant, the directives that turn the base's macros into its own.
  std::vector<std::string> VariantMacros;
  std::vector<std::string> VaryingMacros, UnevenFiles;
  std::vector<PartialName> PartialNames;

  /// What a borrower compares: the text of each variant, and the order.
  std::vector<TextDigest> Digests;
  ReadingOrder Order;

  std::string ASTKey;
  CacheEntry AST; ///< Stored apart.
  /// Set if the source at hand has another order. Stored apart.
  std::optional<Loan> Borrowed;

  auto fields() {
    return std::tie(Lines, Inputs, KeptBodies, Obstacle, DividesVariants, Size,
                    Dependencies, Diagnostics, Forgetting, PushedMacros,
                    Counter, RelativePaths, EarlyUses, Variants, VariantMacros,
                    VaryingMacros, UnevenFiles, PartialNames, Digests, Order,
                    ASTKey);
  }
};

/// The preambles in the cache that could serve one pass.
class PreambleShelf {
public:
  /// Reads the source's leading directives, taking each library for empty.
  PreambleShelf(const ParseRequest &Request, Libraries Which);
  ~PreambleShelf();

  const Script &lines() const { return Lines; }
  Libraries libraries() const { return Which; }
  bool hasOwnHeader() const { return HasOwnHeader; }

  /// Later preambles have at most \p Includes includes.
  void shorten(size_t Includes) {
    Lines.resize(upToInclude(Lines, Includes).size());
    MayLengthen = false;
  }

  /// Whether an include may be missing, as its condition needs a library's
  /// macro.
  bool mayLengthen() const { return MayLengthen; }
  /// Reads the libraries too, which is slow, and returns whether that found
  /// one.
  bool lengthen();

  /// The longest that is valid.
  std::optional<Preamble> find(PassReport &Report);

  /// One of over \p Size bytes whose includes come in another order.
  std::optional<Preamble> borrow(uint64_t Size, PassReport &Report);

  /// Makes and stores one with \p Includes includes, unless another process
  /// does.
  Preamble build(size_t Includes, PassReport &Report);

  /// The bytes of each include that a new preamble should have. It leaves out
  /// light ones at the end, so that more sources can use it.
  std::vector<uint64_t> weigh() const;

private:
  /// These take the directives that a preamble is to stand for.
  std::optional<Preamble> find(ArrayRef<Directive> Wanted, PassReport &Report);
  std::string key(StringRef Kind, ArrayRef<Directive> Wanted,
                  StringRef Slot) const;
  void offer(const Preamble &P) const;
  Expected<Loan> arrange(const Preamble &Lender, ArrayRef<Directive> Wanted);
  std::vector<std::string> keptBodiesIn(const Preamble &P) const;

  const ParseRequest &Request;
  std::unique_ptr<Reader> Scout;
  Libraries Which;
  bool HasOwnHeader = false;
  bool MayLengthen = false;
  Script Lines;
  std::string Settings; ///< All that matters but for macros and search paths.
};

/// Parses \p Lines, and fills all but KeptBodies and ASTKey.
Preamble precompile(const ParseRequest &Request, ArrayRef<Directive> Lines,
                    Libraries Which);

} // namespace spancc

#endif
