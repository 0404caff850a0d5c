// Host objects that do nothing but register a fat binary with the runtime. They
// are C, compiled by the host compiler, with a placeholder for the fat binary.

#ifndef SPANCC_LIB_DRIVER_STUBS_H
#define SPANCC_LIB_DRIVER_STUBS_H

#include "DeviceJobs.h"

namespace spancc {

/// Adds the jobs that make the host side of a device link, and returns its
/// path. It serves the modules that nvlink lists in \p Registers, and those of
/// \p Objects, which nvlink does not see.
std::string planLinkStub(Planner &P, const Unit &U,
                         ArrayRef<std::string> Registers,
                         ArrayRef<std::string> Objects);

/// The same for the relocatable object of \p U's PTX or cubin.
std::string planModuleStub(Planner &P, const Unit &U);

} // namespace spancc

#endif
