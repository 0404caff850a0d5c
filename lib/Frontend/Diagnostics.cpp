#include "Diagnostics.h"
#include "spancc/Support/Message.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnostic.h"
#include "llvm/Support/raw_ostream.h"

namespace spancc {

using namespace clang;

namespace {
struct NvccDiagnostic {
  StringRef Number;
  StringRef Tag;
  StringRef Groups; ///< clang's, separated by spaces.
};

/// Like nvcc, it does not list the includes that led to a header. A preamble
/// has its own.
class Printer : public TextDiagnostic {
  using TextDiagnostic::TextDiagnostic;
  void emitIncludeLocation(FullSourceLoc, PresumedLoc) override {}
};
} // namespace

static constexpr NvccDiagnostic NvccDiagnostics[] = {
    {"39", "divide_by_zero", "division-by-zero"},
    {"61", "integer_overflow", "integer-overflow"},
    {"62", "negative_shift_count", "shift-count-negative"},
    {"63", "shift_count_too_large", "shift-count-overflow"},
    {"68", "integer_sign_change", "sign-conversion"},
    {"69", "integer_truncated", "constant-conversion"},
    {"111", "code_is_unreachable", "unreachable-code"},
    {"174", "expr_has_no_effect", "unused-value"},
    {"175", "subscript_out_of_range", "array-bounds"},
    {"177", "declared_but_not_referenced",
     "unused-variable unused-function unused-label unused-parameter"},
    {"179", "mod_by_zero", "division-by-zero"},
    {"186", "unsigned_compare_with_zero", "tautological-unsigned-zero-compare"},
    {"549", "used_before_set", "uninitialized"},
    {"550", "set_but_not_used",
     "unused-but-set-variable unused-but-set-parameter"},
    {"940", "implicit_return_from_non_void_function", "return-type"},
    {"1056", "returning_ptr_to_local_variable", "return-stack-address"},
    {"1215", "deprecated_entity", "deprecated-declarations"},
    {"1444", "deprecated_entity_with_custom_message",
     "deprecated-declarations"},
    {"2809", "nodiscard_routine", "unused-result"},
};

void setNvccDiagnostic(DiagnosticsEngine &Engine, StringRef Name,
                       diag::Severity Severity, SourceLocation Where) {
  for (const NvccDiagnostic &Known : NvccDiagnostics)
    if (Name == Known.Number || Name == Known.Tag)
      for (StringRef Group : llvm::split(Known.Groups, ' '))
        Engine.setSeverityForGroup(diag::Flavor::WarningOrError, Group,
                                   Severity, Where);
}

bool isWarning(const Diagnostic &Info) {
  return Info.getDiags()->getDiagnosticIDs()->isWarningOrExtension(
      Info.getID());
}

std::string firstError(const PassReport &Report) {
  for (StringRef Text : Report.Diagnostics)
    if (StringRef Line = Text.split('\n').first; Line.contains("error: "))
      return quote(Line);
  return "an error";
}

void fail(PassReport &Report, Error Failure) {
  Report.Diagnostics.push_back(
      "spancc: error: " + llvm::toString(std::move(Failure)) + "\n");
  Report.Failed = true;
}

void DiagnosticCollector::BeginSourceFile(const LangOptions &Options,
                                          const Preprocessor *) {
  Language = &Options;
}

void DiagnosticCollector::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                           const Diagnostic &Info) {
  if (Level != DiagnosticsEngine::Note || Report.Diagnostics.empty()) {
    if (Level != DiagnosticsEngine::Note)
      Dropping = Filter && !Filter(Info);
    if (!Dropping)
      Report.Diagnostics.emplace_back();
  }
  if (Dropping)
    return;
  Report.Failed |= Level >= DiagnosticsEngine::Error;

  SmallString<256> Message;
  Info.FormatDiagnostic(Message);
  const DiagnosticsEngine &Engine = *Info.getDiags();
  StringRef Option =
      Engine.getDiagnosticIDs()->getWarningOptionForDiag(Info.getID());
  if (!Option.empty())
    Message.append({" [-W", Option, "]"});

  llvm::raw_string_ostream Out(Report.Diagnostics.back());
  DiagnosticOptions &Options = Engine.getDiagnosticOptions();
  Out.enable_colors(Options.ShowColors);
  if (Language && Info.getLocation().isValid()) {
    // A new printer each time, as one leaves out what it has said before.
    Printer(Out, *Language, Options)
        .emitDiagnostic(
            FullSourceLoc(Info.getLocation(), Info.getSourceManager()), Level,
            Message, Info.getRanges(), Info.getFixItHints());
    return;
  }
  Out << "spancc: ";
  TextDiagnostic::printDiagnosticLevel(Out, Level, Options.ShowColors);
  Out << Message << "\n";
}

} // namespace spancc
