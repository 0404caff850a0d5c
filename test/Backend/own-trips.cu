// The trips that `J != I` cannot skip get a copy of the loop without the test.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Index, Own, Loop, ...)                                    \
  extern "C" __global__ void Name(float *Bodies, const int *Ends, Index N) {   \
    Index I = Own;                                                             \
    float Here = Bodies[I], Pull = 0;                                          \
    _Pragma("unroll 1") Loop if (J != I) {                                     \
      Pull += 1 / sqrtf(Bodies[J] - Here);                                     \
      __VA_ARGS__;                                                             \
    }                                                                          \
    Bodies[I] = Pull;                                                          \
  }
#define OF_GRID blockIdx.x *blockDim.x + threadIdx.x

// A warp's own trips start at its first lane's, wherever the bodies do.
// CHECK-LABEL: .entry all(
// CHECK:       mov.u32 [[THREAD:%r[0-9]+]], %tid.x;
// CHECK:       and.b32 {{.*}}, [[THREAD]], {{31|992}};
// CHECK:       setp.eq
// CHECK:       sqrt.rn
// CHECK-NOT:   setp.{{eq|ne}}
// CHECK:       sqrt.rn
KERNEL(all, int, OF_GRID, for (int J = 0; J < N; ++J))

// CHECK-LABEL: .entry wide(
// CHECK-COUNT-2: sqrt.rn
KERNEL(wide, size_t, OF_GRID, for (size_t J = 0; J < N; ++J))

// These may be short, or wait for their stores anyway.
// CHECK-LABEL: .entry ofBlock(
// CHECK:       sqrt.rn
// CHECK-NOT:   sqrt.rn
KERNEL(ofBlock, int, threadIdx.x, for (int J = 0; J < N; ++J))
// CHECK-LABEL: .entry ownList(
// CHECK:       sqrt.rn
// CHECK-NOT:   sqrt.rn
KERNEL(ownList, int, OF_GRID, for (int J = 0; J < Ends[I]; ++J))
// CHECK-LABEL: .entry stores(
// CHECK:       sqrt.rn
// CHECK-NOT:   sqrt.rn
KERNEL(stores, int, OF_GRID, for (int J = 0; J < N; ++J), Bodies[J] = Pull)

// A tile takes one loop or the other.
// CHECK-LABEL: .entry tiles(
// CHECK-NOT:   -32;
// CHECK:       sqrt.rn
// CHECK-NOT:   -32;
// CHECK:       sqrt.rn
extern "C" __global__ void tiles(float *Bodies, int N) {
  __shared__ float Tile[128];
  int I = OF_GRID;
  float Here = Bodies[I], Pull = 0;
  for (int First = 0; First < N; First += 128) {
    Tile[threadIdx.x] = Bodies[First + threadIdx.x];
    __syncthreads();
#pragma unroll 1
    for (int J = 0; J < 128; ++J)
      if (First + J != I)
        Pull += 1 / sqrtf(Tile[J] - Here);
    __syncthreads();
  }
  Bodies[I] = Pull;
}
