// Compiler caches take the output of -E for all that an object depends on. For
// nvcc that is one device pass, so they miss host code, architectures from the
// environment and a changed ptxas. This adds them.

#ifndef SPANCC_LIB_DRIVER_CACHEKEY_H
#define SPANCC_LIB_DRIVER_CACHEKEY_H

#include "Planner.h"

namespace spancc {

/// A header that mentions __TIME__. ccache gives up its direct mode, in which a
/// hit never starts the compiler, for a source that seems to include it.
std::string directModeStopper();

/// Adds the job that makes the output of -E, and returns its path. That is the
/// last of \p Texts, closed by a pragma that stands for everything else.
std::string planKeyedText(Planner &P, StringRef SourcePath,
                          ArrayRef<std::string> Texts, StringRef Stem);

} // namespace spancc

#endif
