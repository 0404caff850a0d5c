// Finds a link whose result can run all its kernels on no GPU.

#ifndef SPANCC_OBJECT_LINKCHECK_H
#define SPANCC_OBJECT_LINKCHECK_H

#include "spancc/Support/LLVM.h"
#include <optional>
#include <string>

namespace spancc {

/// The text of a warning, where no one GPU runs the device code of all the
/// objects and archives at \p Paths. Other files, and those that cannot be
/// read, are left to the linker.
std::optional<std::string> checkCommonGPU(ArrayRef<std::string> Paths);

} // namespace spancc

#endif
