// The jobs for one input that has device code.

#ifndef SPANCC_LIB_DRIVER_SOURCEJOBS_H
#define SPANCC_LIB_DRIVER_SOURCEJOBS_H

#include "Planner.h"

namespace spancc {

/// What the frontend's passes need to know of the CUDA source \p Path.
Expected<Source> describeSource(const Planner &P, StringRef Path);

/// Adds the jobs that turn \p In (CUDA, PTX, a cubin or a fat binary) into PTX,
/// a cubin, a fat binary or an object, and returns the path of that file.
/// \p FinalName is what the user will call it, for -MD.
Expected<std::string> planSource(Planner &P, const Input &In, Goal Makes,
                                 StringRef FinalName);

} // namespace spancc

#endif
