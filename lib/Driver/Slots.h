// How many jobs may run at once.

#ifndef SPANCC_LIB_DRIVER_SLOTS_H
#define SPANCC_LIB_DRIVER_SLOTS_H

#include "llvm/Support/Jobserver.h"
#include <vector>

namespace spancc {

/// The first job always has a slot. Each further one needs a core, a place
/// within --threads, free memory and, under make, one of its tokens.
class Slots {
public:
  explicit Slots(unsigned Threads);
  Slots(const Slots &) = delete;
  Slots &operator=(const Slots &) = delete;
  ~Slots();

  /// \p Memory is the most that a job is expected to use, in bytes.
  bool tryAcquire(uint64_t Memory);
  void release();

private:
  unsigned Limit;
  unsigned InUse = 0;
  llvm::JobserverClient *Make = nullptr;
  std::vector<llvm::JobSlot> Tokens;
};

} // namespace spancc

#endif
