// CUB's device-wide radix sort and scan, and its block-wide scan in a kernel of
// our own. Most of its compile time is spent after the parse.

#include "check.h"
#include <algorithm>
#include <cub/cub.cuh>
#include <numeric>

constexpr int Threads = 128;

__global__ void scanBlocks(const unsigned *Values, unsigned *Prefixes) {
  using Scan = cub::BlockScan<unsigned, Threads>;
  __shared__ Scan::TempStorage Storage;
  int I = blockIdx.x * Threads + threadIdx.x;
  Scan(Storage).InclusiveSum(Values[I], Prefixes[I]);
}

/// CUB's algorithms are called twice: for the size of their scratch space,
/// then with it.
template <typename Algorithm> void withScratch(Algorithm Run) {
  size_t Bytes = 0;
  CHECK(Run(nullptr, Bytes));
  DeviceArray<char> Scratch(Bytes);
  CHECK(Run(Scratch.data(), Bytes));
}

int main() {
  requireGpu();
  constexpr int N = 1000 * Threads;
  auto Values = randomValues<unsigned>(N, 0, 4e9);
  DeviceArray<unsigned> Input(Values), Output(N);
  std::vector<unsigned> Expected(N);

  scanBlocks<<<N / Threads, Threads>>>(Input, Output);
  for (int I = 0; I < N; I += Threads)
    std::partial_sum(&Values[I], &Values[I] + Threads, &Expected[I]);
  expect("block scan", Output.read(), Expected);

  withScratch([&](void *Scratch, size_t &Bytes) {
    return cub::DeviceScan::InclusiveSum(Scratch, Bytes, Input.data(),
                                         Output.data(), N);
  });
  std::partial_sum(Values.begin(), Values.end(), Expected.begin());
  expect("scan", Output.read(), Expected);

  withScratch([&](void *Scratch, size_t &Bytes) {
    return cub::DeviceRadixSort::SortKeys(Scratch, Bytes, Input.data(),
                                          Output.data(), N);
  });
  std::sort(Values.begin(), Values.end());
  expect("sort", Output.read(), Values);
  return pass();
}
