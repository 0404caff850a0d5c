// The temporary folder of one command.

#ifndef SPANCC_LIB_DRIVER_SCRATCH_H
#define SPANCC_LIB_DRIVER_SCRATCH_H

#include "spancc/Support/LLVM.h"
#include <string>
#include <sys/types.h>

namespace spancc {

/// Removes the folder when it is destroyed. A waiting process does the same
/// if this one is killed first.
class Scratch {
public:
  Scratch() = default;
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch();

  Error create(StringRef Folder);

private:
  std::string Path;
  pid_t Sweeper = 0;
};

} // namespace spancc

#endif
