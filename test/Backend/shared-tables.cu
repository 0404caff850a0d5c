// A loop with an atomic leaves a large table in shared memory.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Size)                                                     \
  extern "C" __global__ void Name(const int *In, int *Counts, int N) {         \
    __shared__ int Table[Size];                                                \
    Table[threadIdx.x] = In[threadIdx.x];                                      \
    __syncthreads();                                                           \
    _Pragma("unroll 1") for (int I = threadIdx.x; I < N; I += Size) {          \
      int Place = 0;                                                           \
      _Pragma("unroll") for (int Entry : Table) Place += In[I] > Entry;        \
      atomicAdd(&Counts[Place], 1);                                            \
    }                                                                          \
  }

// CHECK-LABEL: .entry small(
// CHECK:       "nounroll"
// CHECK-NOT:   ld.shared
KERNEL(small, 32)

// CHECK-LABEL: .entry large(
// CHECK-NOT:   ld.shared
// CHECK:       "nounroll"
// CHECK:       ld.shared
KERNEL(large, 64)
