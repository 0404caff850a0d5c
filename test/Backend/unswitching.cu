// A loop gets a copy for each answer to a test that all threads answer alike.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s --implicit-check-not=nounroll < %t

#define KERNEL(Name, Test, ...)                                                \
  extern "C" __global__ void Name(int *Data, int *Extra, int N) {              \
    _Pragma("unroll 1") for (int I = 0; I < N; ++I) {                          \
      ++Data[I];                                                               \
      if (Test)                                                                \
        ++Extra[I];                                                            \
      __VA_ARGS__;                                                             \
    }                                                                          \
  }

// CHECK-LABEL: .entry option(
// CHECK-COUNT-2: "nounroll"
KERNEL(option, Extra)

// CHECK-LABEL: .entry computed(
// CHECK-COUNT-2: "nounroll"
KERNEL(computed, fabsf(__int_as_float(N)) > 1)

// CHECK-LABEL: .entry divergent(
// CHECK: "nounroll"
KERNEL(divergent, threadIdx.x == 0)

// CHECK-LABEL: .entry barrier(
// CHECK: "nounroll"
KERNEL(barrier, Extra, __syncthreads())
