// A division by a shared reciprocal gives the bits of the GPU's own.
// REQUIRES: gpu
// RUN: %nvcc -arch=native -I%{kernels} %s -o %t && %t | FileCheck %s
// RUN: %nvcc -arch=native -I%{kernels} -ftz=true -DFTZ='".ftz"' %s -o %t \
// RUN:   && %t | FileCheck %s
// CHECK: PASS

#include "speed/speed.h"

#ifndef FTZ
#define FTZ
#endif

__device__ bool isQuotient(float Quotient, float A, float B) {
  asm("div.rn" FTZ ".f32 %0, %0, %1;" : "+f"(A) : "f"(B));
  return __float_as_int(A) == __float_as_int(Quotient);
}

__device__ bool isQuotient(double Quotient, double A, double B) {
  asm("div.rn.f64 %0, %0, %1;" : "+d"(A) : "d"(B));
  return __double_as_longlong(A) == __double_as_longlong(Quotient);
}

/// Any bits, or a run of ones or zeros at their end, as hard cases have.
template <typename T> __device__ T draw(unsigned long long Seed) {
  unsigned long long Bits = scramble(Seed), Choice = scramble(Bits);
  if (sizeof(T) == 4)
    Bits >>= 32;
  unsigned long long Run = (1ULL << Choice % (8 * sizeof(T))) - 1;
  Bits = Choice >> 62 == 0   ? Bits | Run
         : Choice >> 62 == 1 ? Bits & ~Run
                             : Bits;
  T Number;
  memcpy(&Number, &Bits, sizeof(T));
  return Number;
}

template <typename T> __global__ void compare(unsigned *Faults, int Trips) {
  unsigned long long Seed = blockIdx.x * blockDim.x + threadIdx.x;
  T B = draw<T>(Seed << 32);
  for (int I = 1; I <= Trips; ++I) {
    T A = draw<T>(Seed << 32 | I), Near = A * B;
    if (!isQuotient(A / B, A, B) || !isQuotient(Near / B, Near, B))
      Faults[0] = 1;
    if (!isQuotient(A / T(3), A, T(3)) ||
        !isQuotient(A / T(-0.1), A, T(-0.1)) ||
        !isQuotient(A / T(255), A, T(255)))
      Faults[1] = 1;
  }
}

__global__ void compareEachDivisor(unsigned *Faults, int Trips) {
  unsigned long long Bits = blockIdx.x * 256ULL + threadIdx.x;
  float B = __uint_as_float(Bits);
  for (int I = 0; I < Trips; ++I)
    if (float A = draw<float>(Bits << 32 | I); !isQuotient(A / B, A, B))
      *Faults = 1;
}

int main() {
  requireGpu();
  DeviceArray<unsigned> Faults(5);
  compareEachDivisor<<<1 << 24, 256>>>(Faults + 4, 16);
  compare<float><<<1 << 14, 256>>>(Faults, 4096);
  compare<double><<<1 << 14, 256>>>(Faults + 2, 1024);
  expect("faults", Faults.read(), std::vector<unsigned>(5));
  return pass();
}
