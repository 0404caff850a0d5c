// 128-bit integers are rounded to floating point as on the host, ties included.
// REQUIRES: gpu
// RUN: %nvcc -arch=native -I%{kernels} %s -o %t && %t | FileCheck %s
// CHECK: PASS

#include "check.h"
#include <random>

using Long = unsigned __int128;

constexpr int Count = 1 << 18, Kinds = 4;

__host__ __device__ void convertAll(Long Bits, double *Out) {
  auto Signed = static_cast<__int128>(Bits);
  Out[0] = double(Bits);
  Out[1] = float(Bits);
  Out[2] = double(Signed);
  Out[3] = float(Signed);
}

__global__ void convert(const Long *Numbers, double *Out) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  convertAll(Numbers[I], Out + Kinds * I);
}

int main() {
  requireGpu();
  std::mt19937_64 Dice(1);
  std::vector<Long> Numbers(Count);
  std::vector<double> Wanted(Kinds * Count);
  for (int I = 0; I < Count; ++I) {
    // Runs of equal bits make ties, and numbers just beside them.
    for (int Runs = I % 7; Runs > 0; --Runs)
      Numbers[I] ^= ~Long(0) >> Dice() % 128;
    convertAll(Numbers[I], &Wanted[Kinds * I]);
  }
  DeviceArray<Long> Given(Numbers);
  DeviceArray<double> Out(Wanted.size());
  convert<<<Count / 256, 256>>>(Given, Out);
  if (Out.read() != Wanted)
    return std::puts("FAIL: a result differs"), 1;
  return pass();
}
