// Whether a binary will run, judged for each of its fat binaries.

#ifndef SPANCC_OBJECT_VERDICT_H
#define SPANCC_OBJECT_VERDICT_H

#include "spancc/Object/Inventory.h"
#include "spancc/Target/RunsOn.h"

namespace spancc {

/// Why the answer is no.
struct Obstacle {
  std::string Reason;
  /// The fat binaries that it concerns; null for the binary as a whole.
  const ModuleGroup *Modules = nullptr;
};

struct Verdict {
  /// That of the fat binary which does worst.
  RunMode Mode = RunMode::Native;
  /// The first driver branch with which it runs that way.
  unsigned Driver = 0;
  std::vector<Obstacle> Obstacles;
  /// What casts doubt on a yes; usually empty.
  std::string Caveat;
};

/// How \p Binary runs on \p GPU with that \p Driver branch, or else with the
/// best driver that the GPU has.
Verdict judge(const Inventory &Binary, Arch GPU,
              std::optional<unsigned> Driver = std::nullopt);

/// The fat binaries of \p Binary that lack one of the \p Required images.
std::vector<Obstacle> findMissing(const Inventory &Binary,
                                  const TargetList &Required);

} // namespace spancc

#endif
