// Reads a source whose leading includes a preamble has parsed.
//
// The source is read from its start, with those headers taken for empty, so its
// leading directives run after the headers and not between them. That is
// checked to make no difference.

#ifndef SPANCC_LIB_FRONTEND_CONTINUATION_H
#define SPANCC_LIB_FRONTEND_CONTINUATION_H

#include "Preamble.h"

namespace spancc {

/// Opens \p In after \p From, with the macros of \p Variant and of the command
/// that \p Lines begin with.
bool openAfter(const Preamble &From, unsigned Variant,
               ArrayRef<Directive> Lines, Reader &In);

class Continuation {
public:
  Continuation(const Preamble &From, const PreambleShelf &Shelf)
      : From(From), Lines(Shelf.lines()), Which(Shelf.libraries()),
        Includes(
            countIncludes(From.Borrowed ? From.Borrowed->Lines : From.Lines)) {}

  /// Opens \p In and reads its tokens. It fails if the preamble does not fit.
  Expected<Tokens> read(Reader &In, unsigned Variant);

  /// Whether other variants can have other tokens than the one that \p In read.
  bool mayVary(const Reader &In) const;

  /// After a failure of read: how many includes a preamble may have.
  std::optional<size_t> fittingIncludes() const { return Fitting; }

  /// Whether the headers after the preamble may be worth a longer one.
  bool leavesMuch() const { return LeavesMuch; }

  const Preamble &From;
  /// Set if the source is for one variant of a shared preamble.
  std::optional<unsigned> Settled;

private:
  size_t countFitting(const Opening &Found) const;

  ArrayRef<Directive> Lines;
  Libraries Which;
  size_t Includes;
  std::optional<size_t> Fitting;
  bool LeavesMuch = false;
};

} // namespace spancc

#endif
