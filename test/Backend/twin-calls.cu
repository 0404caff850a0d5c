// Arms that end with calls of one function choose its arguments instead.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

__device__ float blend(float A, float B) {
  float Sum = A;
  for (int Step = 0; Step < 12; ++Step)
    Sum = Sum * B + A;
  return __sinf(Sum) / B;
}

__device__ float shuffled(float A, float B) {
  return __shfl_xor_sync(__activemask(), blend(A, B), 1);
}

#define KERNEL(Name, ...)                                                      \
  extern "C" __global__ void Name(float *Data, int Option) {                   \
    float A = Data[threadIdx.x], B = Data[threadIdx.x + 32];                   \
    Data[threadIdx.x] = __VA_ARGS__;                                           \
  }

// CHECK-LABEL: .entry upwind(
// CHECK:       sin.approx
// CHECK-NOT:   sin.approx
KERNEL(upwind, A > 0 ? blend(A, B) : blend(B, A))

// All threads take the same arm.
// CHECK-LABEL: .entry byOption(
// CHECK-COUNT-20: fma.rn
KERNEL(byOption, Option ? blend(A, B) : blend(B, A))

// It matters which threads meet.
// CHECK-LABEL: .entry collective(
// CHECK-COUNT-2: activemask
KERNEL(collective, A > 0 ? shuffled(A, B) : shuffled(B, A))
