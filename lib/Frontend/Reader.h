// One instance of clang, from its flags to a source's tokens.

#ifndef SPANCC_LIB_FRONTEND_READER_H
#define SPANCC_LIB_FRONTEND_READER_H

#include "Diagnostics.h"
#include "LeadingIncludes.h"
#include "Tokens.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"

namespace clang {
class Parser;
} // namespace clang

namespace spancc {

class ParsedUnit;

struct Renaming {
  std::string From, To;
  auto fields() { return std::tie(From, To); }
};

class Reader : clang::ASTFrontendAction {
public:
  /// No \p Target means the host pass.
  Reader(const Source &Src, std::optional<Arch> Target);
  ~Reader() override;

  /// Makes \p Lines the main file in place of the source. Its end is not the
  /// program's.
  void useScript(ArrayRef<Directive> Lines, Libraries Which);

  /// Either of these opens the reader, and fails if clang refuses the flags.
  bool open();
  /// The main file is read after \p AST and then \p Macros, which replace the
  /// command's.
  bool openAfter(StringRef AST, ArrayRef<Renaming> Paths, StringRef Macros);

  /// Reads the rest, in clang's dialect.
  Tokens readAll();
  /// Runs the directives up to the end, or up to the first token.
  void skim(bool ToEnd);

  clang::CompilerInstance &compiler() const { return *Compiler; }
  clang::Preprocessor &preprocessor() const {
    return Compiler->getPreprocessor();
  }
  clang::Parser &parser() const { return *Syntax; }
  ParsedUnit &unit() const { return *Unit; }

  PassReport Report;
  DiagnosticCollector Collector{Report};

private:
  void applyScript(StringRef Name);
  bool begin();
  void ExecuteAction() override {}
  clang::TranslationUnitKind getTranslationUnitKind() override {
    return ScriptText ? clang::TU_Prefix : clang::TU_Complete;
  }
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &, StringRef) override;

  const Source &Src;
  std::optional<Arch> Target;
  std::unique_ptr<clang::CompilerInstance> Compiler;
  std::unique_ptr<clang::Parser> Syntax;
  ParsedUnit *Unit = nullptr;
  std::optional<std::string> ScriptText;
  std::string ScriptFolder;
};

} // namespace spancc

#endif
