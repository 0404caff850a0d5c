// What two guarded arms each compute does not move above the first.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-NOT: sqrt
// CHECK:     bra
// CHECK:     sqrt.rn
// CHECK:     bra
// CHECK:     sqrt.rn
extern "C" __global__ void twice(float *Data, float A) {
  if (Data[0] > 0)
    Data[2] = sqrtf(A);
  __syncthreads();
  if (Data[4] > 0)
    Data[5] = sqrtf(A);
}
