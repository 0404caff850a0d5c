// This kernel of CUB changes a struct parameter. Copying its unused fields to
// the stack would cost a sixth of the sum's speed.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not=.local < %t
// CHECK: .entry {{.*}}DeviceReduceKernel

#include <cub/device/device_reduce.cuh>

void sum(void *Room, size_t Bytes, const float *In, float *Out, int64_t N) {
  cub::DeviceReduce::Sum(Room, Bytes, In, Out, N);
}
