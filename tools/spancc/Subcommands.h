// The subcommands, one file each. A subcommand gets the arguments after its
// name, reports its own errors and returns the exit status.

#ifndef SPANCC_TOOLS_SUBCOMMANDS_H
#define SPANCC_TOOLS_SUBCOMMANDS_H

#include "spancc/Support/LLVM.h"

namespace spancc {

/// Reports \p Outcome if it is an error, and returns 1 for that or else 0.
int exitStatus(Error Outcome);

/// What runs when no subcommand is named: nvcc's command line. Under any other
/// name than nvcc, it takes gcc's too.
int compileMain(ArrayRef<const char *> Args, bool NamedNvcc);

int archsMain(ArrayRef<const char *> Args);
int cacheMain(ArrayRef<const char *> Args);
int compdbMain(ArrayRef<const char *> Args);
int doctorMain(ArrayRef<const char *> Args);
int envMain(ArrayRef<const char *> Args);
int inspectMain(ArrayRef<const char *> Args);
int linkRootMain(ArrayRef<const char *> Args);
int replayMain(ArrayRef<const char *> Args);
int runMain(ArrayRef<const char *> Args);

} // namespace spancc

#endif
