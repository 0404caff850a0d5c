// A sine and a cosine that are computed together are those computed apart.
// REQUIRES: gpu
// RUN: %nvcc -arch=native -I%{kernels} %s -o %t && %t | FileCheck %s
// RUN: %nvcc -arch=native -I%{kernels} -ftz=true %s -o %t && %t | FileCheck %s
// CHECK: PASS

#include "check.h"

template <typename T> __device__ bool differ(T A, T B) {
  return A == B ? signbit(A) != signbit(B) : !isnan(A) || !isnan(B);
}

template <typename T> __noinline__ __device__ T copyOf(T Angle) {
  volatile T Copy = Angle;
  return Copy;
}

template <typename T> __device__ void compare(T Angle, unsigned *Faults) {
  T Together[] = {sin(Angle), cos(Angle), sinpi(Angle), cospi(Angle)};
  T Apart[] = {sin(copyOf(Angle)), cos(copyOf(Angle)), sinpi(copyOf(Angle)),
               cospi(copyOf(Angle))};
  for (int I = 0; I < 4; ++I)
    if (differ(Together[I], Apart[I]))
      Faults[I] = 1;
}

/// Tries each float, also as a double, and a double with each upper half.
__global__ void compareAll(unsigned *Faults) {
  unsigned Bits = blockIdx.x * blockDim.x + threadIdx.x;
  compare(__uint_as_float(Bits), Faults);
  compare(double(__uint_as_float(Bits)), Faults + 4);
  compare(__hiloint2double(Bits, Bits * 0x9e3779b9), Faults + 4);
}

int main() {
  requireGpu();
  DeviceArray<unsigned> Faults(8);
  compareAll<<<1 << 24, 1 << 8>>>(Faults);
  expect("faults", Faults.read(), std::vector<unsigned>(8));
  return pass();
}
