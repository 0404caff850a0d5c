// With over 64 registers, a block less of CUB's run-length encoding would fit.
// RUN: %nvcc -arch=sm_90 -cubin -Xptxas=-v %s -o %t 2>&1 | FileCheck %s

// CHECK: properties for {{.*}}ReduceByKeyKernel{{.*[[:space:]].*}} 0 bytes spill stores{{.*[[:space:]].*}}Used {{[0-5][0-9]|6[0-4]}} registers

#include <cub/device/device_run_length_encode.cuh>

void encode(void *Scratch, size_t &Bytes, int *In, int *Out, int Count) {
  cub::DeviceRunLengthEncode::Encode(Scratch, Bytes, In, Out, Out + Count,
                                     Out + 2 * Count, Count);
}
