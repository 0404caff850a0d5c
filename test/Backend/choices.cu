// A choice between two short 64-bit computations needs no branch.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-NOT: bra
// CHECK:     selp.b64
__global__ void step(unsigned long *Data) {
  unsigned long N = *Data;
  *Data = N % 2 ? 3 * N + 1 : N / 2;
}
