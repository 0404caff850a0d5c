// Linking relocatable device code, with NVIDIA's nvlink.

#ifndef SPANCC_LIB_DRIVER_DEVICELINK_H
#define SPANCC_LIB_DRIVER_DEVICELINK_H

#include "Planner.h"

namespace spancc {

/// Adds the jobs that link the device code of \p Inputs, which hold no source,
/// into PTX, a cubin, a fat binary or an object, and returns that file's path.
Expected<std::string> planDeviceLink(Planner &P, ArrayRef<Input> Inputs,
                                     Goal Makes, StringRef FinalName);

/// Adds the job that writes the script of --host-linker-script, and returns its
/// path.
Expected<std::string> planLinkerScript(Planner &P);

} // namespace spancc

#endif
