// Two blocks of CUB's radix sort fit on a multiprocessor, as under nvcc.
// RUN: %nvcc -arch=sm_90 -cubin -Xptxas=-v %s -o %t 2>&1 | FileCheck %s

// CHECK-COUNT-2: properties for {{.*}}Onesweep{{.*[[:space:]].*}} 0 bytes spill stores{{.*[[:space:]].*}}Used {{[0-7][0-9]|80}} registers

#include <cub/device/device_radix_sort.cuh>

template <typename Key, typename Value>
void sort(void *Scratch, size_t &Bytes, Key *Keys, Value *Values, int Count) {
  cub::DeviceRadixSort::SortPairs(Scratch, Bytes, Keys, Keys + Count, Values,
                                  Values + Count, Count);
}

template void sort(void *, size_t &, int *, int *, int);
template void sort(void *, size_t &, long long *, float *, int);
