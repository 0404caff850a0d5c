// Variables that the host reaches by symbol: a filter in constant memory and a
// counter in global memory.

#include "check.h"

constexpr int Taps = 5;
__constant__ float Filter[Taps];
__device__ int Calls = 100;

__global__ void convolve(const float *Signal, float *Output) {
  float Sum = 0;
  for (int K = 0; K < Taps; ++K)
    Sum += Filter[K] * Signal[threadIdx.x + K];
  Output[threadIdx.x] = Sum;
  atomicAdd(&Calls, 1);
}

int main() {
  requireGpu();
  constexpr int N = 256;
  auto Weights = randomValues<float>(Taps, -1, 1, 1);
  auto Signal = randomValues<float>(N + Taps, -1, 1, 2);
  std::vector<float> Expected(N);
  for (int I = 0; I < N; ++I)
    for (int K = 0; K < Taps; ++K)
      Expected[I] += Weights[K] * Signal[I + K];

  CHECK(cudaMemcpyToSymbol(Filter, Weights.data(), sizeof Filter));
  DeviceArray<float> Input(Signal), Output(N);
  convolve<<<1, N>>>(Input, Output);
  expect("filtered", Output.read(), Expected, 1e-6);
  int Count = 0;
  CHECK(cudaMemcpyFromSymbol(&Count, Calls, sizeof Count));
  expect<int>("calls", {Count}, {100 + N});
  return pass();
}
