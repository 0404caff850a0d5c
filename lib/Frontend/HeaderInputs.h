// All that the meaning of some headers depended on when they were read.

#ifndef SPANCC_LIB_FRONTEND_HEADERINPUTS_H
#define SPANCC_LIB_FRONTEND_HEADERINPUTS_H

#include "LeadingIncludes.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace clang {
class HeaderSearch;
} // namespace clang

namespace spancc {

struct HeaderInputs {
  struct File {
    std::string Path;
    std::string Digest;
    auto fields() { return std::tie(Path, Digest); }
  };
  struct Word {
    uint64_t Hash;
    /// The last include, from 1, that defined or undefined it; else 0.
    uint64_t LastChange;
  };

  std::vector<File> Files;
  /// The names that were looked for on the search path, and beside a header.
  std::vector<std::string> Searched, Beside;
  /// A digest of all the files that answer to those names.
  std::string Answers;
  /// Each identifier that was read, by hash, but for the macros of the command
  /// and the source that no header asked about.
  std::vector<Word> Words;

  auto fields() { return std::tie(Files, Searched, Beside, Answers, Words); }

  /// Null if the headers mean the same whatever macro \p Name is.
  const Word *find(StringRef Name) const;

  /// \p Lines without those for macros that make no difference.
  Script relevant(ArrayRef<Directive> Lines) const;

  /// Why reading the headers now would give something else; empty if not.
  std::string findChange(clang::HeaderSearch &Search) const;
};

/// Gathers HeaderInputs from preprocessors whose main file is a script.
class InputRecorder {
public:
  explicit InputRecorder(ArrayRef<Directive> Lines) : Lines(Lines) {}

  void watch(clang::Preprocessor &PP);
  /// For each preprocessor, once it has read everything.
  void collect(const clang::Preprocessor &PP);
  HeaderInputs finish(clang::HeaderSearch &Search) const;

  /// Why the headers cannot stand in for the start of a source; empty if they
  /// can.
  const std::string &obstacle() const { return Obstacle; }
  /// The files that only some of the preprocessors read.
  std::vector<std::string> unevenFiles() const;

private:
  class Watcher;
  struct FileUse {
    std::string Digest;
    unsigned Readers = 0;
    unsigned LastReader = 0;
  };

  ArrayRef<Directive> Lines;
  unsigned Readers = 0;
  llvm::StringMap<FileUse> Files;
  llvm::StringSet<> Searched, Beside;
  llvm::DenseMap<uint64_t, uint64_t> Words;
  /// The macros of the command and the source, until a header asks about them.
  llvm::StringSet<> Unasked;

  std::string Obstacle;
};

} // namespace spancc

#endif
