// Inputs that are device code alone: PTX, cubins and fat binaries.

#ifndef SPANCC_LIB_DRIVER_DEVICEFILES_H
#define SPANCC_LIB_DRIVER_DEVICEFILES_H

#include "Planner.h"

namespace spancc {

/// As planSource, for such an input.
Expected<std::string> planDeviceFile(Planner &P, const Input &In, Goal Makes);

} // namespace spancc

#endif
