// Two blocks of CUB's radix sort fit on a multiprocessor with small keys too.
// RUN: %nvcc -arch=sm_90 -cubin -Xptxas=-v %s -o %t 2>&1 | FileCheck %s

// CHECK-COUNT-2: properties for {{.*}}Onesweep{{.*[[:space:]].*}} 0 bytes spill stores{{.*[[:space:]].*}}Used {{[0-5][0-9]|6[0-4]}} registers

#include <cub/device/device_radix_sort.cuh>
#include <cuda_fp16.h>

template <typename Key>
void sort(void *Scratch, size_t &Bytes, Key *Keys, int *Values, int Count) {
  cub::DeviceRadixSort::SortPairs(Scratch, Bytes, Keys, Keys + Count, Values,
                                  Values + Count, Count);
}

template void sort(void *, size_t &, unsigned char *, int *, int);
template void sort(void *, size_t &, __half *, int *, int);
