// NVIDIA's headers hide a function from the architectures that lack it, so the
// user would learn only that some name is undeclared.

#ifndef SPANCC_LIB_FRONTEND_MISSINGFEATURES_H
#define SPANCC_LIB_FRONTEND_MISSINGFEATURES_H

#include "spancc/Frontend/Passes.h"

namespace spancc {

/// To each error about a feature that \p Target lacks, adds a note with the
/// lowest architecture that has it.
void explainMissingFeatures(PassReport &Report, Arch Target);

} // namespace spancc

#endif
