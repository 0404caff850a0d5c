// A thread whose assertion fails goes no further, though its code rejoins.
// REQUIRES: gpu
// RUN: %nvcc -arch=native %s -o %t && %t 2>&1 | FileCheck %s

#include <cassert>
#include <cstdio>

__global__ void mark(const int *Places, volatile int *Out) {
  for (int I = threadIdx.x;; I += 32) {
    int Place = Places[I];
    assert(Place >= 0);
    Out[threadIdx.x] = 1;
    if (!Place)
      return;
  }
}

// CHECK-DAG: thread: [5,0,0] Assertion `Place >= 0` failed
// CHECK-DAG: cudaErrorAssert 0
int main() {
  int *Memory = nullptr;
  cudaMallocHost(&Memory, 64 * sizeof(int));
  for (int I = 0; I < 64; ++I)
    Memory[I] = -(I == 5);
  mark<<<1, 32>>>(Memory, Memory + 32);
  const char *Outcome = cudaGetErrorName(cudaDeviceSynchronize());
  printf("%s %d\n", Outcome, Memory[32 + 5]);
}
