// What this machine has for building CUDA code, and what does not fit together.

#ifndef SPANCC_LAUNCHER_CHECKUP_H
#define SPANCC_LAUNCHER_CHECKUP_H

#include "spancc/Toolkit/Assembler.h"
#include "spancc/Toolkit/Device.h"
#include "spancc/Toolkit/HostCompiler.h"

namespace spancc {

/// An empty optional is a thing that was not found.
struct Checkup {
  std::vector<Toolkit> Toolkits;
  std::optional<Toolkit> Kit; ///< The one that `spancc run` would use.
  std::vector<Assembler> Assemblers;
  std::optional<HostCompiler> Compiler;
  std::optional<HostEnvironment> Host;
  std::optional<Torch> Library;
  TargetList TorchTargets;
  std::optional<DeviceDriver> Driver;
  std::string WhyNoDriver;

  /// Each of these says what to do. A problem stops a build, or stops its
  /// result from running here; a note may matter to some.
  std::vector<std::string> Problems;
  std::vector<std::string> Notes;
};

Checkup examineMachine();

} // namespace spancc

#endif
