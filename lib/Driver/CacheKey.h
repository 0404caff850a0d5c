// Compiler caches take the output of -E for all that an object depends on. For
// nvcc that is one device pass, so they miss host code, architectures from the
// environment and a changed ptxas. This adds them.

#ifndef SPANCC_LIB_DRIVER_CACHEKEY_H
#define SPANCC_LIB_DRIVER_CACHEKEY_H

#include "Planner.h"

namespace spancc {

/// A header that mentions __TIME__, for the rule of -MD. ccache's depend mode
/// reads that rule instead of running -E, and then stores nothing.
std::string dependModeStopper();

/// Adds the job that makes the output of -E, and returns its path. That is the
/// last of \p Texts, closed by a pragma that stands for everything else.
std::string planKeyedText(Planner &P, StringRef SourcePath,
                          ArrayRef<std::string> Texts, StringRef Stem);

} // namespace spancc

#endif
