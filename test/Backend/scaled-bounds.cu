// A loop that tests a multiple of its index is counted, and so gets copies.
// RUN: %nvcc -arch=sm_80 -ptx %s -o - | FileCheck %s

#define KERNEL(Name, Index, Test)                                              \
  extern "C" __global__ void Name(const float *In, float *Out, Index N) {      \
    float Sum = 0;                                                             \
    for (Index I = threadIdx.x; Test; I += blockDim.x)                         \
      Sum += In[I];                                                            \
    *Out = Sum;                                                                \
  }

// CHECK-LABEL: .entry starts(
// CHECK-COUNT-4: ld.global
KERNEL(starts, int, I * 4 < N)

// CHECK-LABEL: .entry ends(
// CHECK-COUNT-4: ld.global
KERNEL(ends, long, I * 4 + 3 < N)

// The product may wrap.
// CHECK-LABEL: .entry wraps(
// CHECK:       ld.global
// CHECK-NOT:   ld.global
KERNEL(wraps, unsigned, I * 4 < N)
