// Each thread reads a large constant table for itself, and a warp a small one.
// RUN: %nvcc -arch=sm_90 -ptx %s -o - | FileCheck %s --implicit-check-not=lanemask
// RUN: %nvcc -arch=sm_80 -ptx %s -o - | not grep lanemask

__constant__ float4 Many[512], Few[16];
__constant__ float Terms[64];

#define KERNEL(Name, Table)                                                    \
  extern "C" __global__ void Name(float *Out, int N) {                         \
    float Sum = Out[threadIdx.x];                                              \
    for (int I = 0; I < N; ++I)                                                \
      Sum = (Sum * Table[I].y + Table[I].x) * Table[I].z + Table[I].w;         \
    Out[threadIdx.x] = Sum;                                                    \
  }

// CHECK-LABEL: .entry large(
// CHECK:       %lanemask_lt
// CHECK:       ld.const.v4
KERNEL(large, Many)

// The pointer is aligned, though the first access is not at an item's start.
// CHECK-LABEL: .entry small(
// CHECK:       ld.const.v4{{.*}}, [%r{{[0-9]+}}];
KERNEL(small, Few)

// Outside a loop, ptxas would have each thread read, and then in the loop too.
// CHECK-LABEL: .entry leftOver(
// CHECK-COUNT-4: ld.const
// CHECK:       "nounroll"
// CHECK-NEXT:  ld.const
// CHECK-NOT:   ld.const
extern "C" __global__ void leftOver(float *Out, int N) {
  float X = Out[threadIdx.x], Sum = 0;
  for (int I = 0; I < N; ++I)
    Sum = Sum * X + Terms[I];
  Out[threadIdx.x] = Sum;
}

// Each thread has its own place anyway.
// CHECK-LABEL: .entry lookedUp(
extern "C" __global__ void lookedUp(const int *In, float *Out, int N) {
  for (int I = threadIdx.x; I < N; I += 32)
    Out[I] = Many[In[I]].x;
}
