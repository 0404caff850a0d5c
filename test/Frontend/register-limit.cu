// RUN: %nvcc -arch=sm_90 -ptx %s -o - | FileCheck %s
// CHECK: .local_maxnreg 32
// CHECK-NEXT: {
__device__ __noinline__ __local_maxnreg__(32) int triple(int A) {
  return A * 3;
}
__global__ void kernel(int *P) { *P = triple(*P); }
