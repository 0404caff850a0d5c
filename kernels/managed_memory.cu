// Managed variables and a managed allocation, used from both sides in turn.

#include "check.h"

__managed__ int Factor = 3;
__managed__ int Total;

__global__ void scale(int *Values) {
  Values[threadIdx.x] *= Factor;
  atomicAdd(&Total, Values[threadIdx.x]);
}

int main() {
  requireGpu();
  constexpr int N = 100;
  int *Values = nullptr;
  CHECK(cudaMallocManaged(&Values, N * sizeof(int)));
  for (int I = 0; I < N; ++I)
    Values[I] = I;
  Factor += 4;
  scale<<<1, N>>>(Values);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  expect<int>("last value", {Values[N - 1]}, {7 * (N - 1)});
  expect<int>("total", {Total}, {7 * N * (N - 1) / 2});
  return pass();
}
