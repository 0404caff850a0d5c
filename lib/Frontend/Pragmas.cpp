// nvcc's own pragmas.

#include "Diagnostics.h"
#include "Tokens.h"
#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"

namespace spancc {

using namespace clang;

namespace {

/// A pragma whose meaning is a function of the words after its name.
class WordPragma : public PragmaHandler {
public:
  using Action = std::function<void(Preprocessor &, SourceLocation,
                                    ArrayRef<std::string>)>;

  WordPragma(StringRef Name, Action Act)
      : PragmaHandler(Name), Act(std::move(Act)) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &Name) override {
    std::vector<std::string> Words;
    Token Tok;
    for (PP.Lex(Tok); Tok.isNot(tok::eod); PP.Lex(Tok))
      if (!Tok.isOneOf(tok::comma, tok::equal))
        Words.push_back(PP.getSpelling(Tok));
    Act(PP, Name.getLocation(), Words);
  }

private:
  Action Act;
};

} // namespace

void addNvccPragmas(Preprocessor &PP) {
  auto Add = [&](StringRef Name, WordPragma::Action Act) {
    PP.AddPragmaHandler(new WordPragma(Name, std::move(Act)));
  };
  using Words = ArrayRef<std::string>;

  const std::pair<StringRef, diag::Severity> Severities[] = {
      {"suppress", diag::Severity::Ignored},
      {"error", diag::Severity::Error},
      {"warning", diag::Severity::Warning},
      {"default", diag::Severity::Warning},
      {"once", diag::Severity::Warning}};
  for (auto [Verb, Severity] : Severities)
    for (StringRef Prefix : {"nv_diag_", "diag_"})
      Add((Prefix + Verb).str(),
          [Severity](Preprocessor &PP, SourceLocation Where, Words Names) {
            for (StringRef Name : Names)
              setNvccDiagnostic(PP.getDiagnostics(), Name, Severity, Where);
          });

  Add("nv_diagnostic", [](Preprocessor &PP, SourceLocation Where, Words Verb) {
    if (llvm::is_contained(Verb, "push"))
      PP.getDiagnostics().pushMappings(Where);
    else if (llvm::is_contained(Verb, "pop"))
      PP.getDiagnostics().popMappings(Where);
  });

  // These apply to the next function, so they become an attribute of it.
  for (StringRef Name : {"nv_exec_check_disable", "hd_warning_disable"})
    Add(Name, [](Preprocessor &PP, SourceLocation Where, Words) {
      queueTokens(makeTokens(UncheckedMark, Where, PP), PP, /*Expand=*/false);
    });

  Add("nv_abi", [](Preprocessor &PP, SourceLocation Where, Words) {
    PP.Diag(Where, PP.getDiagnostics().getCustomDiagID(
                       DiagnosticsEngine::Error,
                       "spancc cannot change the registers that a call "
                       "preserves; remove '#pragma nv_abi' to use the default "
                       "calling convention"));
  });
}

} // namespace spancc
