#include "spancc/Support/Heap.h"
#include <cstdint>
#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace spancc {

void useHugePages() {
  // The heap is grown once, by addresses that cost nothing until they are used.
  constexpr int Reserve = 1536 << 20;
  constexpr int OwnMapping = 32 << 20;
  rlimit Addresses = {};
  getrlimit(RLIMIT_AS, &Addresses);
  if (Addresses.rlim_cur != RLIM_INFINITY)
    return;
  mallopt(M_MMAP_THRESHOLD, OwnMapping);
  mallopt(M_TRIM_THRESHOLD, INT32_MAX);
  mallopt(M_TOP_PAD, Reserve);
  char *Start = static_cast<char *>(sbrk(0));
  void *volatile Block = std::malloc(OwnMapping / 2);
  std::free(Block);
  mallopt(M_TOP_PAD, OwnMapping);
  madvise(Start, static_cast<char *>(sbrk(0)) - Start, MADV_HUGEPAGE);
}

void passOnHugePages() {
  setenv("GLIBC_TUNABLES",
         "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x2000000:"
         "glibc.malloc.trim_threshold=0x10000000",
         /*replace=*/0);
}

} // namespace spancc
