// A kernel's launch bounds limit threadIdx in the functions inlined into it.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

__device__ void clear(int *Row) {
  for (int I = threadIdx.x; I < 512; I += 256)
    Row[I] = 0;
  if (threadIdx.x >= 256)
    Row[0] = 77;
}

// CHECK-LABEL: .entry bounded(
// CHECK-NOT:   77;
extern "C" __global__ void __launch_bounds__(256) bounded(int *Row) {
  clear(Row);
}

// CHECK-LABEL: .entry unbounded(
// CHECK:       77;
extern "C" __global__ void unbounded(int *Row) { clear(Row); }
