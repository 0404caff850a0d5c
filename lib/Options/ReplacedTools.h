// The options of cudafe++ and fatbinary, whose work spancc does itself.

#ifndef SPANCC_LIB_OPTIONS_REPLACEDTOOLS_H
#define SPANCC_LIB_OPTIONS_REPLACEDTOOLS_H

#include "Arguments.h"

namespace spancc {

/// Reads -Xcudafe, and nvcc's own options for warnings.
Error readDiagnosticOptions(const Arguments &Args, Invocation &Inv);

/// Reads -Xfatbin, and nvcc's own options for compression.
Error readPackingOptions(const Arguments &Args, FatBinaryOptions &Packing);

} // namespace spancc

#endif
