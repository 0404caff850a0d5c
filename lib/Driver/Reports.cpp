#include "Reports.h"
#include "spancc/Support/Message.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

namespace spancc {

using TargetSet = llvm::SetVector<StringRef>;

/// The note under a diagnostic that only some targets of its step have.
static void noteTargets(const TargetSet &Having, const TargetSet &All) {
  if (!Having.contains("") && Having.size() < All.size())
    reportNote("that is only for " + llvm::join(Having, ", "));
}

void printMessages(const Plan &P, const JobResults &Results, bool Verbose) {
  using Key = std::pair<StringRef, StringRef>;
  std::map<Key, TargetSet> TargetsOfStep, TargetsOfText;
  for (auto [J, Result] : llvm::zip(P.Jobs, Results)) {
    if (!Result)
      continue;
    TargetsOfStep[{J.Subject, J.Step}].insert(J.Target);
    for (StringRef Text : Result->Diagnostics)
      TargetsOfText[{J.Subject, Text}].insert(J.Target);
  }

  std::set<Key> Shown;
  for (auto [J, Result] : llvm::zip(P.Jobs, Results)) {
    if (!Result)
      continue;
    llvm::outs() << Result->Out;
    llvm::outs().flush();
    llvm::errs() << Result->Err;
    for (StringRef Text : Result->Diagnostics) {
      if (!Shown.insert({J.Subject, Text}).second)
        continue;
      llvm::errs() << (Text.rtrim('\n') + "\n").str();
      noteTargets(TargetsOfText[{J.Subject, Text}],
                  TargetsOfStep[{J.Subject, J.Step}]);
    }
    if (Verbose)
      for (StringRef Text : Result->Remarks)
        reportNote(J.Step + " of " + quote(J.Subject) +
                   (J.Target.empty() ? "" : " for ") + J.Target + ": " + Text);
  }
}

Error describeFailures(const Plan &P, const JobResults &Results) {
  llvm::MapVector<std::tuple<StringRef, StringRef, StringRef>, TargetSet> Steps;
  for (auto [J, Result] : llvm::zip(P.Jobs, Results))
    if (Result && !Result->Failure.empty())
      Steps[{J.Subject, J.Step, Result->Failure}].insert(J.Target);

  Error Failures = Error::success();
  for (const auto &[What, Targets] : Steps) {
    auto [Subject, Step, Cause] = What;
    std::string Names = llvm::join(Targets, ", ");
    Failures = llvm::joinErrors(std::move(Failures),
                                makeError(quote(Subject) + ": " + Step +
                                          (Names.empty() ? "" : " for ") +
                                          Names + " " + Cause));
  }
  return Failures;
}

} // namespace spancc
