// What the user is told once the jobs have run.

#ifndef SPANCC_LIB_DRIVER_REPORTS_H
#define SPANCC_LIB_DRIVER_REPORTS_H

#include "Child.h"

namespace spancc {

/// Prints what the jobs said, in the plan's order. A diagnostic that several
/// passes over a file gave is printed once.
void printMessages(const Plan &P, const JobResults &Results, bool Verbose);

/// One error for each step that failed, naming the file, the architectures and
/// the cause.
Error describeFailures(const Plan &P, const JobResults &Results);

/// Writes the files of --time and --fdevice-time-trace.
Error writeTimings(const Plan &P, const JobResults &Results,
                   const RunOptions &Options);

} // namespace spancc

#endif
