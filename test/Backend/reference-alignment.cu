// An aligned struct is copied whole, though its members have copy constructors.
// RUN: %nvcc -arch=sm_80 -ptx %s -o - | FileCheck %s

#include <cuda_fp16.h>

template <int Alignment> struct alignas(Alignment) Pack {
  __half2 Pairs[4];
};

#define KERNEL(Name, Alignment)                                                \
  extern "C" __global__ void Name(Pack<Alignment> *Data) {                     \
    Pack<Alignment> Own = Data[blockIdx.x];                                    \
    for (__half2 &Pair : Own.Pairs)                                            \
      Pair *= Pair;                                                            \
    Data[blockIdx.x] = Own;                                                    \
  }

// CHECK-LABEL: .entry whole(
// CHECK:       ld.global.v4
// CHECK:       st.global.v4
KERNEL(whole, 16)

// CHECK-LABEL: .entry halves(
// CHECK-COUNT-2: ld.global.v2
// CHECK-COUNT-2: st.global.v2
KERNEL(halves, 8)

// CHECK-LABEL: .entry unaligned(
// CHECK-NOT:   {{\.v[24]}}
KERNEL(unaligned, 4)
