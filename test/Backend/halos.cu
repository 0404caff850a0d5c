// The loads of a tile's edges come before any of their stores, one test each.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, ...)                                                      \
  extern "C" __global__ void Name(const float *In, float *Out, int N) {        \
    __shared__ float Tile[258];                                                \
    int T = threadIdx.x, I = blockIdx.x * blockDim.x + T;                      \
    if (T == 0)                                                                \
      Tile[0] = I > 0 ? In[I - 1] : 0;                                         \
    __VA_ARGS__;                                                               \
    if (T == 255)                                                              \
      Tile[257] = I + 1 < N ? In[I + 1] : 0;                                   \
    __syncthreads();                                                           \
    Out[I] = Tile[T] + Tile[T + 2];                                            \
  }

// CHECK-LABEL: .entry edges(
// CHECK-NOT:   st.shared
// CHECK:       ld.global
// CHECK-NOT:   st.shared
// CHECK:       ld.global
// CHECK-NOT:   st.shared
// CHECK:       ld.global
// CHECK-NOT:   ld.global
// CHECK:       bar.sync
KERNEL(edges, Tile[T + 1] = In[I])

// CHECK-LABEL: .entry storeBetween(
// CHECK:       st.global
// CHECK:       ld.global
// CHECK:       bar.sync
KERNEL(storeBetween, Out[I] = 1)

// CHECK-LABEL: .entry barrierBetween(
// CHECK:       bar.sync
// CHECK:       ld.global
// CHECK:       bar.sync
KERNEL(barrierBetween, __syncthreads())
