// CUB's segmented radix sort does not spill, as under nvcc.
// RUN: %nvcc -arch=sm_90 -cubin -Xptxas=-v %s -o %t 2>&1 | FileCheck %s

// CHECK-COUNT-2: properties for {{.*}}SegmentedRadixSort{{.*[[:space:]].*}} 0 bytes spill stores

#include <cub/device/device_segmented_radix_sort.cuh>

void sort(void *Scratch, size_t &Bytes, float *Keys, int *Values, int Count,
          int *Starts, int Segments) {
  cub::DeviceSegmentedRadixSort::SortPairs(Scratch, Bytes, Keys, Keys + Count,
                                           Values, Values + Count, Count,
                                           Segments, Starts, Starts + 1);
}
