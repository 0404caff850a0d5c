// CUB's device-wide algorithms.

#include "speed.h"
#include <cub/device/device_radix_sort.cuh>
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

CASE(cub_scan) {
  measureAlgorithm<int>(100, [](auto &&...Arguments) {
    return cub::DeviceScan::InclusiveSum(Arguments...);
  });
}
