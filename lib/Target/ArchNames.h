// The pieces that the grammars of architectures share. Text is lower case.

#ifndef SPANCC_LIB_TARGET_ARCHNAMES_H
#define SPANCC_LIB_TARGET_ARCHNAMES_H

#include "spancc/Target/TargetList.h"

namespace spancc {

/// Takes "86", "90a", "8.6" or "8" from the front of \p Text, known or not.
/// \p IsDotted is set for the last two, which are PyTorch's forms.
std::optional<Arch> consumeArch(StringRef &Text, bool &IsDotted);

/// Takes "sm_", "compute_" or "lto_" from the front of \p Text.
std::optional<ImageKind> consumeKind(StringRef &Text);

/// Says that \p Entry, as the user wrote it, is wrong and why.
Error invalidEntry(StringRef Entry, StringRef Origin, const Twine &Reason);

/// Fails, naming the nearest, unless the table has \p A.
Error checkKnown(Arch A, StringRef Entry, StringRef Origin);

} // namespace spancc

#endif
