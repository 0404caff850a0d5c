// What the CUDA sources of one command have in common.

#ifndef SPANCC_DRIVER_SOURCES_H
#define SPANCC_DRIVER_SOURCES_H

#include "spancc/Options/Invocation.h"
#include "spancc/Toolkit/HostCompiler.h"
#include "spancc/Toolkit/Toolkit.h"

namespace spancc {

/// A Source for \p Inv, complete but for its path and its flags.
Expected<Source> describeSources(const Invocation &Inv, const Toolkit &Kit,
                                 const HostCompiler &Compiler,
                                 const TargetList &Targets);

} // namespace spancc

#endif
