// A large kernel does not hold each of its tests until the last repeat.
// RUN: %nvcc -arch=sm_90 -cubin -Xptxas=-v %s -o %t 2>&1 | FileCheck %s

// CHECK: properties for {{.*}}ReduceByKeyKernel{{.*[[:space:]].*}} 0 bytes spill stores{{.*[[:space:]].*}}Used {{[0-7][0-9]|80}} registers

#include <cub/device/device_reduce.cuh>

void reduce(void *Scratch, size_t &Bytes, int *Keys, float *Values, int Count) {
  cub::DeviceReduce::ReduceByKey(Scratch, Bytes, Keys, Keys + Count, Values,
                                 Values + Count, Keys + 2 * Count,
                                 cuda::std::plus<>(), Count);
}
