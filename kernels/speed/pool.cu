// Where an array lies changes some kernels' time by several percent, and
// cudaMalloc's choice depends on the code that was loaded before. So the link
// sends its calls here, and every compiler's program gets the same places.

#include "speed.h"

constexpr size_t PoolBytes = size_t(3) << 30, Alignment = 2 << 20;

cudaError_t allocateFromDriver(void **Address,
                               size_t Bytes) asm("__real_cudaMalloc");
cudaError_t allocate(void **Address, size_t Bytes) asm("__wrap_cudaMalloc");
cudaError_t release(void *Address) asm("__wrap_cudaFree");

static size_t Used, Arrays;

cudaError_t allocate(void **Address, size_t Bytes) {
  static void *Pool;
  if (!Pool)
    CHECK(allocateFromDriver(&Pool, PoolBytes));
  if (Bytes > PoolBytes - Used)
    return cudaErrorMemoryAllocation;
  *Address = static_cast<char *>(Pool) + Used;
  Used += (Bytes + Alignment - 1) / Alignment * Alignment;
  ++Arrays;
  return cudaSuccess;
}

/// The pool starts anew once a case has freed all of its arrays.
cudaError_t release(void *Address) {
  if (Address && --Arrays == 0)
    Used = 0;
  return cudaDeviceSynchronize();
}
