// What the driver prints in nvcc's shape, because build systems parse it.

#ifndef SPANCC_LIB_DRIVER_TRANSCRIPT_H
#define SPANCC_LIB_DRIVER_TRANSCRIPT_H

#include "spancc/Driver/Plan.h"

namespace spancc {

struct Toolkit;

/// The answer to --version.
std::string formatVersion(const Toolkit &Kit);

/// The answer to --list-gpu-arch, --list-gpu-code, or both.
std::string formatArchList(const Toolkit &Kit, Query Asks);

/// The lines such as `#$ TOP=`, from which CMake learns of the toolkit.
Error printVariables(const Toolkit &Kit);

void printJob(const Job &J);

/// The rest of the output of --dryrun.
void printPlan(const Plan &P, const Invocation &Inv);

} // namespace spancc

#endif
