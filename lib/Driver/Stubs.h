// Host objects that do nothing but register a fat binary with the runtime. They
// are C, compiled by the host compiler, with a placeholder for the fat binary.

#ifndef SPANCC_LIB_DRIVER_STUBS_H
#define SPANCC_LIB_DRIVER_STUBS_H

#include "DeviceJobs.h"

namespace spancc {

/// The files that tell which modules a device link has taken.
struct LinkedModules {
  std::vector<std::string> Lists; ///< nvlink's, one per architecture.
  /// Objects that nvlink does not see, since their IR was optimised.
  std::vector<std::string> Optimized;
  /// Inputs that nvlink lists although they have no host side.
  std::vector<std::string> DeviceFiles;
};

/// Adds the jobs that make the host side of a device link, and returns its
/// path.
std::string planLinkStub(Planner &P, const Unit &U,
                         const LinkedModules &Linked);

/// The same for relocatable code that has no source. The module is named after
/// the contents of the file \p Code.
std::string planModuleStub(Planner &P, const Unit &U, StringRef Code);

} // namespace spancc

#endif
