// NVIDIA's packages on PyPI, for messages that say what to install.

#ifndef SPANCC_LIB_TOOLKIT_PACKAGES_H
#define SPANCC_LIB_TOOLKIT_PACKAGES_H

#include "spancc/Toolkit/Toolkit.h"

namespace spancc {

/// The first CUDA major that has wheels.
constexpr unsigned FirstWheelMajor = 11;

/// The first CUDA major whose wheels share one folder, nvidia/cu13, and have no
/// suffix to their names.
constexpr unsigned FirstUnifiedMajor = 13;

/// The pip requirements that give \p Pieces of a CUDA release.
std::vector<std::string> requirementsFor(ArrayRef<ToolkitPiece> Pieces,
                                         llvm::VersionTuple Release);

} // namespace spancc

#endif
