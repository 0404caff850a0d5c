// Feeds tokens to clang's parser, and steers it towards nvcc's rules.

#ifndef SPANCC_LIB_FRONTEND_PARSING_H
#define SPANCC_LIB_FRONTEND_PARSING_H

#include "ExecutionSpace.h"
#include "Parse.h"
#include "PartialUses.h"
#include "Repairs.h"

namespace clang {
class DeclContext;
} // namespace clang

namespace spancc {

class Reader;

class Parsing {
public:
  /// \p In must be open, and outlive this.
  Parsing(const ParseRequest &Request, const Repairs &Known, Reader &In);
  Parsing(const Parsing &) = delete;
  Parsing &operator=(const Parsing &) = delete;
  ~Parsing();

  /// Fails if the parse is not good for every variant.
  Error run(MergedTokens Text);

  /// The declarations that were written outside all others.
  ArrayRef<clang::Decl *> topLevel() const { return TopLevel; }
  /// The repairs that were known, and those for this parse's errors.
  const Repairs &found() const { return Found; }
  bool usesBrokenTemplate() const;
  /// Whether an error says that a template was instantiated too soon.
  bool specializesLate() const { return SpecializesLate; }

private:
  /// Decides whether a diagnostic is shown, and notes what would mend it.
  bool inspect(const clang::Diagnostic &Info);
  const clang::FunctionDecl *subjectOf(const clang::Diagnostic &Info) const;
  bool readsDeviceTemplates() const;
  bool isInPrelude() const;
  bool mayBeRedeclared(const clang::FunctionDecl &Function) const;
  bool isKept(clang::SourceLocation Body);
  bool skipBody(clang::FunctionDecl &Function);
  void followParser(const clang::Token &Tok);

  const ParseRequest &Request;
  const Repairs &Known;
  Repairs Found;
  Reader &In;
  ParsedUnit &Unit;
  const clang::IdentifierInfo *PreludeEnd;
  clang::Sema *S = nullptr; ///< Set while the parser runs.
  const clang::DeclContext *LastContext = nullptr;
  std::optional<AbsentBodyScope> AbsentBody;
  /// Templates of device code, which the host pass need not instantiate.
  std::vector<clang::FunctionDecl *> DeviceTemplates;
  std::vector<clang::Decl *> TopLevel;
  llvm::DenseMap<clang::FileID, bool> FilesWithKeptBodies;
  std::optional<PartialUses> Uses;
  bool SpecializesLate = false;
};

} // namespace spancc

#endif
