// Collects a pass's diagnostics, and maps nvcc's names for them to clang's.

#ifndef SPANCC_LIB_FRONTEND_DIAGNOSTICS_H
#define SPANCC_LIB_FRONTEND_DIAGNOSTICS_H

#include "spancc/Frontend/Passes.h"
#include "clang/Basic/Diagnostic.h"
#include <functional>

namespace clang {
class TextDiagnostic;
} // namespace clang

namespace spancc {

/// Renders each diagnostic, with its notes, into a PassReport.
class DiagnosticCollector : public clang::DiagnosticConsumer {
public:
  explicit DiagnosticCollector(PassReport &Report) : Report(Report) {}

  /// Sees each warning and error first. If it returns false, that is dropped.
  std::function<bool(const clang::Diagnostic &)> Filter;

  void BeginSourceFile(const clang::LangOptions &Options,
                       const clang::Preprocessor *) override;
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

private:
  PassReport &Report;
  const clang::LangOptions *Language = nullptr;
  bool Dropping = false;
};

/// Whether \p Info is a warning, even if -Werror has made an error of it.
bool isWarning(const clang::Diagnostic &Info);

/// Sets, from \p Where on, the severity of the warnings that nvcc calls \p Name
/// (a number or a tag). Those that clang does not give need nothing.
void setNvccDiagnostic(clang::DiagnosticsEngine &Engine, StringRef Name,
                       clang::diag::Severity Severity,
                       clang::SourceLocation Where);

/// The first line of the first error in \p Report, quoted.
std::string firstError(const PassReport &Report);

/// Adds \p Failure to \p Report and marks it as failed.
void fail(PassReport &Report, Error Failure);

} // namespace spancc

#endif
