// Link-time optimisation of the IR that -dlto stores in our objects.

#ifndef SPANCC_LIB_DRIVER_LTO_H
#define SPANCC_LIB_DRIVER_LTO_H

#include "DeviceJobs.h"

namespace spancc {

/// The payload of an LTO image: a line of the options that the backend will
/// need, and \p Bitcode.
std::string wrapBitcode(StringRef Bitcode, const DeviceOptions &Options);

/// Adds the job that optimises the IR of \p Objects as one program for \p Real,
/// and returns the path of its PTX. Unless \p IsWhole, other device code will
/// be linked with it, and may call any of its external functions.
std::string planLTO(Planner &P, const Unit &U, const Image &Real,
                    ArrayRef<std::string> Objects, bool IsWhole);

} // namespace spancc

#endif
