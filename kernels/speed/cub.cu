// CUB's device-wide algorithms.

#include "speed.h"
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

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

template <typename Key, typename Value> void measurePairs(double High) {
  RandomArray<Key> Keys(Size / 2, 0, High), Sorted(Size / 2);
  measureAlgorithm<Value>(100, [&](void *Scratch, size_t &Bytes, Value *In,
                                   Value *Out, int) {
    return cub::DeviceRadixSort::SortPairs(Scratch, Bytes, Keys.data(),
                                           Sorted.data(), In, Out, Size / 2);
  });
}

CASE(cub_sort_pairs) { measurePairs<long long, float>(1e18); }

CASE(cub_sort_float_int64) { measurePairs<float, long long>(1); }

CASE(cub_sort_int_int) { measurePairs<int, int>(2e9); }

CASE(cub_sort_short_int) { measurePairs<short, int>(3e4); }

CASE(cub_sort_double) {
  measureAlgorithm<double>(1, [](auto &&...Arguments) {
    return cub::DeviceRadixSort::SortKeysDescending(Arguments...);
  });
}

struct IsSmall {
  __device__ bool operator()(float Value) const { return Value < 0.5f; }
};

CASE(cub_select) {
  DeviceArray<int> Selected(1);
  measureAlgorithm<float>(
      1, [&](void *Scratch, size_t &Bytes, float *In, float *Out, int Count) {
        return cub::DeviceSelect::If(Scratch, Bytes, In, Out, Selected.data(),
                                     Count, IsSmall());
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

CASE(cub_scan_int64) {
  measureAlgorithm<long long>(100, [](auto &&...Arguments) {
    return cub::DeviceScan::ExclusiveSum(Arguments...);
  });
}

CASE(cub_scan_maximum) {
  measureAlgorithm<float>(
      1, [](void *Scratch, size_t &Bytes, float *In, float *Out, int Count) {
        return cub::DeviceScan::InclusiveScan(Scratch, Bytes, In, Out,
                                              cuda::maximum<>(), Count);
      });
}

CASE(cub_scan_by_key) {
  RandomArray<int> Keys(Size, 0, 1.1);
  measureAlgorithm<int>(
      100, [&](void *Scratch, size_t &Bytes, int *In, int *Out, int Count) {
        return cub::DeviceScan::InclusiveSumByKey(Scratch, Bytes, Keys.data(),
                                                  In, Out, Count);
      });
}

CASE(cub_reduce_by_key) {
  RandomArray<int> Keys(Size, 0, 1.1), Unique(Size), Runs(1);
  measureAlgorithm<float>(1, [&](void *Scratch, size_t &Bytes, float *In,
                                 float *Out, int Count) {
    return cub::DeviceReduce::ReduceByKey(Scratch, Bytes, Keys.data(),
                                          Unique.data(), In, Out, Runs.data(),
                                          cuda::std::plus<>(), Count);
  });
}

CASE(cub_merge_sort) {
  measureAlgorithm<float>(1, [](void *Scratch, size_t &Bytes, float *In,
                                float *Out, int Count) {
    return cub::DeviceMergeSort::SortKeysCopy(Scratch, Bytes, In, Out,
                                              Count / 4, cuda::std::less<>());
  });
}
