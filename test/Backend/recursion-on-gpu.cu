// A loop's counter and a shuffle are right after threads have recursed to
// different depths.
// REQUIRES: gpu
// RUN: %nvcc -arch=native -I%{kernels} %s -o %t && %t | FileCheck %s
// CHECK: PASS

#include "check.h"

constexpr int Threads = 64, Trips = 50;

__host__ __device__ int fibonacci(int N) {
  return N < 2 ? N : fibonacci(N - 1) + fibonacci(N - 2);
}

__global__ void addUp(int *Sums, const int *Depths, int Rounds) {
  int Sum = 0;
  Depths += threadIdx.x;
#pragma unroll 1
  for (int Round = 0; Round < Rounds; ++Round, Depths += Threads)
    Sum += fibonacci(*Depths);
  Sums[threadIdx.x] = __shfl_xor_sync(~0U, Sum, 1);
}

int main() {
  requireGpu();
  std::vector<int> Depths = randomValues<int>(Threads * Trips, 0, 7, 1);
  std::vector<int> Expected(Threads);
  for (int I = 0; I < Threads * Trips; ++I)
    Expected[(I % Threads) ^ 1] += fibonacci(Depths[I]);
  DeviceArray<int> Sums(Threads), Given(Depths);
  addUp<<<1, Threads>>>(Sums, Given, Trips);
  expect("sums", Sums.read(), Expected);
  return pass();
}
