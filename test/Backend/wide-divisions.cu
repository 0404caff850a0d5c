// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry tile(
// CHECK-NOT:  %rs
// CHECK:      ret;
extern "C" __global__ void tile(int *Out, int Pitch) {
  int Lane = threadIdx.x % 32;
  Out[threadIdx.x / 35 * Pitch + threadIdx.x % 35] = (Lane - 16) / 3;
}

// The source's own cut stays.
// CHECK-LABEL: .entry cut(
// CHECK:      ld.param.b16
// CHECK:      ld.param.b16
// CHECK:      mul.hi.u32
extern "C" __global__ void cut(unsigned *Out, unsigned A, unsigned B) {
  *Out = static_cast<unsigned short>(A) / static_cast<unsigned short>(B);
}
