// NVIDIA's rules for which image runs on which GPU.

#ifndef SPANCC_TARGET_RUNSON_H
#define SPANCC_TARGET_RUNSON_H

#include "spancc/Target/TargetList.h"

namespace spancc {

/// Ordered from worst to best.
enum class RunMode : uint8_t { No, JIT, Native };

/// How an image for \p Code runs on \p GPU, given a driver that is new enough.
RunMode runsOn(ImageKind Kind, Arch Code, Arch GPU);

/// The best that any image of \p Images does.
RunMode runsOn(const TargetList &Images, Arch GPU);

/// Whether PTX written for \p Virtual can be assembled for \p Real.
bool canAssemble(Arch Virtual, Arch Real);

} // namespace spancc

#endif
