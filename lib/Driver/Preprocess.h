// -E, and the make rules of -M and -MD.

#ifndef SPANCC_LIB_DRIVER_PREPROCESS_H
#define SPANCC_LIB_DRIVER_PREPROCESS_H

#include "Planner.h"

namespace spancc {

/// The headers that each pass over one source has read, as one file per pass.
class HeaderLists {
public:
  explicit HeaderLists(bool Wanted) : Wanted(Wanted) {}

  /// Returns \p Pass, made to write its list too if lists are wanted.
  Job collect(Job Pass);

  ArrayRef<std::string> files() const { return Files; }

private:
  bool Wanted;
  std::vector<std::string> Files;
};

/// The object that a rule for \p SourcePath is about, where -o names none.
std::string ruleTargetOf(const Invocation &Inv, StringRef SourcePath);

/// Where the rule about \p Target goes.
std::string rulePathOf(const Invocation &Inv, StringRef Target);

/// Adds the job that writes the rule for \p Target, once \p After, if it is not
/// empty, has been made.
void planRule(Planner &P, StringRef SourcePath, const HeaderLists &Headers,
              StringRef Target, StringRef After = "");

/// Plans a command with -E, -M or -MM.
Error planPreprocessing(Planner &P);

} // namespace spancc

#endif
