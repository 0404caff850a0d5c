// An int that strides up to a 64-bit bound is compared in 32 bits.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Index, Bound, ...)                                        \
  extern "C" __global__ void Name(const float *In, float *Out, Bound N) {      \
    float Sum = 0;                                                             \
    _Pragma("unroll 1") for (Index J = threadIdx.x; J < N; J += 32) {          \
      Sum += In[J];                                                            \
      __VA_ARGS__;                                                             \
    }                                                                          \
    *Out = Sum;                                                                \
  }

// CHECK-LABEL: .entry unsignedBound(
// CHECK:       selp.b32 [[BOUND:%r[0-9]+]], {{.*}}2147483647
// CHECK:       ld.global
// CHECK:       setp.lt.u32 {{.*}}, [[BOUND]];
KERNEL(unsignedBound, int, size_t, )

// CHECK-LABEL: .entry signedBound(
// CHECK:       ld.global
// CHECK:       setp.lt.s32
KERNEL(signedBound, int, long, )

// These may make a trip with the largest index, and not overflow.
// CHECK-LABEL: .entry wraps(
// CHECK:       ld.global
// CHECK:       setp.{{..}}.u64
KERNEL(wraps, unsigned, size_t, )

// CHECK-LABEL: .entry breaks(
// CHECK:       ld.global
// CHECK:       setp.{{..}}.s64
KERNEL(breaks, int, long, if (Sum > 1) break)
