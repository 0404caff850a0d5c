// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#include <cuda_fp16.h>

// The halves are taken apart after the branch. Two ones are 0x3C003C00.
// CHECK-LABEL: .entry guarded(
// CHECK:       mov.b32 {{.*}}, 1006648320;
// CHECK:       ld.global.v4.b32
// CHECK-NOT:   %rs
// CHECK:       $L__BB
// CHECK:       cvt.f32.f16
extern "C" __global__ void guarded(float *Out, const uint4 *In, unsigned Size) {
  alignas(16) half Items[8];
  for (half &Item : Items)
    Item = __ushort_as_half(0x3C00);
  if (threadIdx.x < Size)
    *reinterpret_cast<uint4 *>(Items) = In[threadIdx.x];
  __syncthreads();
  float Sum = 0;
  for (half Item : Items)
    Sum += float(Item);
  Out[threadIdx.x] = Sum;
}
