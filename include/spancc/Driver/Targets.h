// Which images a command is to make, and who decided.

#ifndef SPANCC_DRIVER_TARGETS_H
#define SPANCC_DRIVER_TARGETS_H

#include "spancc/Options/Invocation.h"
#include "spancc/Target/TargetList.h"

namespace spancc {

struct TargetChoice {
  TargetList Targets;
  /// As Record::DecidedBy: "flags", "libtorch".
  std::string DecidedBy;
  /// For people: "libtorch 2.11.0 in /venv/lib/torch".
  std::string Explanation;
  /// The version of the torch that the command uses; empty where it has none.
  std::string TorchVersion;
  std::vector<std::string> Warnings;
};

/// Takes the first of SPANCC_ARCHS, the flags, TORCH_CUDA_ARCH_LIST, CUDAARCHS,
/// libtorch and the toolkit's default. It needs a toolkit only for that default
/// and for words such as `all`.
Expected<TargetChoice> chooseTargets(const Invocation &Inv);

} // namespace spancc

#endif
