// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

#include <cuda_fp16.h>

// CHECK-LABEL: .entry byHalves(
// CHECK-NOT:   cvt.u16.u32
// CHECK:       mov.b32 {%rs{{[0-9]+}}, _}
// CHECK-NOT:   cvt.u16.u32
extern "C" __global__ void byHalves(__half2 *A, const __half2 *B) {
  __half2 Left = A[threadIdx.x], Right = B[threadIdx.x], Sum;
  Sum.x = __hadd(Left.x, Right.x);
  Sum.y = __hadd(Left.y, Right.y);
  A[threadIdx.x] = Sum;
}
