// A histogram, a maximum and a double-precision sum, all by atomic operations.

#include "check.h"
#include <algorithm>
#include <numeric>

constexpr int Bins = 64;

__device__ void add(double *Total, double Value) {
#if __CUDA_ARCH__ >= 600
  atomicAdd(Total, Value);
#else
  auto *Bits = reinterpret_cast<unsigned long long *>(Total);
  unsigned long long Seen = *Bits, Assumed;
  do {
    Assumed = Seen;
    double Sum = __longlong_as_double(Assumed) + Value;
    Seen = atomicCAS(Bits, Assumed, __double_as_longlong(Sum));
  } while (Seen != Assumed);
#endif
}

__global__ void summarize(const int *Values, unsigned *Histogram, int *Largest,
                          double *Total) {
  __shared__ unsigned Counts[Bins];
  if (threadIdx.x < Bins)
    Counts[threadIdx.x] = 0;
  __syncthreads();
  int Value = Values[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(&Counts[Value & (Bins - 1)], 1);
  atomicMax(Largest, Value);
  add(Total, Value);
  __syncthreads();
  if (threadIdx.x < Bins)
    atomicAdd(&Histogram[threadIdx.x], Counts[threadIdx.x]);
}

int main() {
  requireGpu();
  constexpr int N = 4096;
  auto Values = randomValues<int>(N, -1e6, 1e6);
  std::vector<unsigned> Counts(Bins);
  for (int Value : Values)
    ++Counts[Value & (Bins - 1)];

  DeviceArray<int> Input(Values), Largest(1);
  DeviceArray<unsigned> Histogram(Bins);
  DeviceArray<double> Total(1);
  summarize<<<N / 256, 256>>>(Input, Histogram, Largest, Total);
  expect("histogram", Histogram.read(), Counts);
  expect("largest", Largest.read(),
         {*std::max_element(Values.begin(), Values.end())});
  expect("total", Total.read(),
         {std::accumulate(Values.begin(), Values.end(), 0.0)});
  return pass();
}
