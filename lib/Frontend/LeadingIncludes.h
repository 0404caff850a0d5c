// The directives with which a source begins, before its first token. The
// headers that they name can be parsed once, for every source that begins so.

#ifndef SPANCC_LIB_FRONTEND_LEADINGINCLUDES_H
#define SPANCC_LIB_FRONTEND_LEADINGINCLUDES_H

#include "spancc/Support/LLVM.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/StringMap.h"
#include <string>
#include <vector>

namespace spancc {

/// The headers that a preamble takes whole are called libraries. The directives
/// of the others count as the source's.
enum class Libraries : uint8_t {
  /// Not those beside the file that includes them: other projects lack them,
  /// and they change often.
  OnSearchPath,
  All,
};

struct Directive {
  enum Origin : uint8_t { Flag, Definition, Include };
  Origin Kind = Flag;
  std::string Name; ///< The macro, or the header's path.
  std::string Text; ///< As a line of source.

  bool operator==(const Directive &) const = default;
  auto fields() { return std::tie(Kind, Name, Text); }
};

using Script = std::vector<Directive>;

size_t countIncludes(ArrayRef<Directive> Lines);

/// \p Lines up to and with their \p Includes-th include.
ArrayRef<Directive> upToInclude(ArrayRef<Directive> Lines, size_t Includes);

/// The line that gives \p Name the meaning \p Macro, or none if that is null.
std::string macroDirective(StringRef Name, const clang::MacroInfo *Macro,
                           const clang::Preprocessor &PP);

/// The directive that defines each macro.
using MacroTable = llvm::StringMap<std::string>;
MacroTable listMacros(const clang::Preprocessor &PP);

/// Tells of each macro whose presence or meaning the preprocessor asks about.
class MacroQuestions : public clang::PPCallbacks {
protected:
  virtual void asked(const clang::Token &Name) = 0;

private:
  using Place = clang::SourceLocation;
  using Name = const clang::Token &;
  using Meaning = const clang::MacroDefinition &;

  void MacroExpands(Name N, Meaning, clang::SourceRange,
                    const clang::MacroArgs *) override {
    asked(N);
  }
  void Defined(Name N, Meaning, clang::SourceRange) override { asked(N); }
  void Ifdef(Place, Name N, Meaning) override { asked(N); }
  void Ifndef(Place, Name N, Meaning) override { asked(N); }
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;
  void Elifdef(Place, Name N, Meaning) override { asked(N); }
  void Elifndef(Place, Name N, Meaning) override { asked(N); }
};

/// What a preprocessor has met at the start of a source.
struct Opening {
  Script Lines;
  /// For each include, the bytes of the files that it brought.
  std::vector<uint64_t> Sizes;
  /// The macros that the source asks about or sets, each with the number of
  /// includes before that.
  std::vector<std::pair<std::string, size_t>> Mentions;
  /// Whether something has come that cannot be moved behind a library.
  bool HasEnded = false;
  /// Whether a header was met that is no library.
  bool HasOwnHeader = false;
  /// Whether a condition has left out an include, or the word at least.
  bool SkipsInclude = false;
  /// The bytes of all headers that were read, in the opening or after it.
  uint64_t TotalSize = 0;
};

/// Has \p PP read its first \p Skipped libraries as empty, and fill the result,
/// which it owns.
Opening &watchOpening(clang::Preprocessor &PP, Libraries Which, size_t Skipped);

} // namespace spancc

#endif
