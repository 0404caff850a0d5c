// The order in which a preprocessor read the parts of its headers.

#ifndef SPANCC_LIB_FRONTEND_READINGORDER_H
#define SPANCC_LIB_FRONTEND_READINGORDER_H

#include "spancc/Support/LLVM.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace spancc {

struct FilePlace {
  uint64_t File; ///< A hash of the contents, as a file can have several names.
  uint64_t Offset;

  bool operator==(const FilePlace &) const = default;
};

/// The place at which \p Where is expanded.
FilePlace locate(clang::SourceLocation Where,
                 const clang::SourceManager &Sources);

/// The start of each stretch: of a header up to its next include or its end.
using ReadingOrder = std::vector<FilePlace>;

/// Has \p PP append to \p Order, which must outlive its reading.
void recordOrder(clang::Preprocessor &PP, ReadingOrder &Order);

/// Whether something holds of the headers as they were parsed, and as the
/// source includes them.
struct InOrders {
  bool Parsed = false, Written = false;

  InOrders operator&(InOrders Other) const {
    return {Parsed && Other.Parsed, Written && Other.Written};
  }
  InOrders operator|(InOrders Other) const {
    return {Parsed || Other.Parsed, Written || Other.Written};
  }
  bool operator==(const InOrders &) const = default;
};

/// Two orders of the same headers. Any other text comes after them in both.
class Reordering {
public:
  Reordering(const ReadingOrder &Parsed, const ReadingOrder &Written,
             const clang::SourceManager &Sources);

  /// For each order, the number of a stretch and an offset in its file.
  struct Place {
    std::pair<unsigned, unsigned> Parsed, Written;
  };
  static constexpr Place AfterAll = {{UINT_MAX, 0}, {UINT_MAX, 0}};
  Place placeOf(clang::SourceLocation Where);

  /// Whether \p First comes no later than \p Second.
  InOrders precedes(clang::SourceLocation First, const Place &Second);

private:
  /// The offset and the number of each stretch, from a file's first reading.
  using Stretches = SmallVector<std::pair<unsigned, unsigned>, 2>;
  struct File {
    Stretches Parsed, Written;
  };

  const clang::SourceManager &Sources;
  llvm::DenseMap<uint64_t, File> ByContents;
  llvm::DenseMap<clang::FileID, const File *> ById;
};

} // namespace spancc

#endif
