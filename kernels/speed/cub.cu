// CUB's device-wide algorithms.

#include "speed.h"
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

constexpr int Size = 1 << 24;

template <typename T, typename Algorithm>
void measureAlgorithm(double High, Algorithm Run) {
  RandomArray<T> In(Size, 0, High), Out(Size);
  size_t Bytes = 0;
  CHECK(Run(nullptr, Bytes, In.data(), Out.data(), Size));
  DeviceArray<char> Scratch(Bytes);
  measure(Out, [&] {
    CHECK(Run(Scratch.data(), Bytes, In.data(), Out.data(), Size));
  });
}

CASE(cub_radix_sort) {
  measureAlgorithm<unsigned>(4e9, [](auto &&...Arguments) {
    return cub::DeviceRadixSort::SortKeys(Arguments...);
  });
}

CASE(cub_sort_pairs) {
  RandomArray<long long> Keys(Size / 2, 0, 1e18), Sorted(Size / 2);
  measureAlgorithm<float>(1, [&](void *Scratch, size_t &Bytes, float *In,
                                 float *Out, int) {
    return cub::DeviceRadixSort::SortPairs(Scratch, Bytes, Keys.data(),
                                           Sorted.data(), In, Out, Size / 2);
  });
}

CASE(cub_reduce) {
  measureAlgorithm<double>(
      1, [](void *Scratch, size_t &Bytes, double *In, double *Out, int Count) {
        return cub::DeviceReduce::Sum(Scratch, Bytes, In, Out, Count);
      });
}

CASE(cub_scan) {
  measureAlgorithm<int>(100, [](auto &&...Arguments) {
    return cub::DeviceScan::InclusiveSum(Arguments...);
  });
}
