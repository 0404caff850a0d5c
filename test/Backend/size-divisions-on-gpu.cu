// Every 32-bit size divides rightly at the top of the range, where the error of
// its reciprocal is greatest.
// REQUIRES: gpu
// RUN: %nvcc -arch=native -I%{kernels} %s -o %t && %t | FileCheck %s
// CHECK: PASS

#include "check.h"

constexpr unsigned PerBlock = 64;

/// \p T's own division by \p Size, beside the GPU's.
template <typename T> __device__ bool agree(T Dividend, T Size) {
  T Quotient;
  if (T(-1) < 0)
    asm("div.s32 %0, %1, %2;" : "=r"(Quotient) : "r"(Dividend), "r"(Size));
  else
    asm("div.u32 %0, %1, %2;" : "=r"(Quotient) : "r"(Dividend), "r"(Size));
  return Dividend / Size == Quotient &&
         Dividend % Size == Dividend - Quotient * Size;
}

__global__ void compare(unsigned *Faults) {
#pragma unroll
  for (unsigned I = 0; I < PerBlock; ++I) {
    unsigned Size = blockIdx.x * PerBlock + I;
    if (Size == 0)
      continue;
    // The largest multiples, and their neighbours.
    unsigned Offset = threadIdx.x % 4 - 1, Earlier = threadIdx.x / 4 % 4;
    unsigned Length = int(Size) < 0 ? -Size : Size;
    unsigned Near = ((1U << 31) / Length - Earlier) * Length + Offset;
    int Signed = threadIdx.x < 16 ? Near : -Near;
    if (!agree((~0U / Size - Earlier) * Size + Offset, Size))
      Faults[0] = 1;
    if (Size != ~0U && !agree(Signed, int(Size)))
      Faults[1] = 1;
  }
}

int main() {
  requireGpu();
  DeviceArray<unsigned> Faults(2);
  compare<<<(1ULL << 32) / PerBlock, 32>>>(Faults);
  expect("faults", Faults.read(), std::vector<unsigned>(2));
  return pass();
}
