// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#include <mma.h>

using namespace nvcuda::wmma;

#define KERNEL(Name, Pragma, Tiles, Steps)                                     \
  extern "C" __global__ void Name(const half *A, float *C, int N) {            \
    __shared__ half Tile[4096];                                                \
    fragment<matrix_a, 16, 16, 16, half, row_major> Left;                      \
    fragment<matrix_b, 16, 16, 16, half, col_major> Right;                     \
    fragment<accumulator, 16, 16, 16, float> Sums;                             \
    fill_fragment(Sums, 0);                                                    \
    Pragma for (int T = 0; T < (Tiles); ++T) {                                 \
      Tile[threadIdx.x] = A[T * 256 + threadIdx.x];                            \
      __syncthreads();                                                         \
      _Pragma("unroll") for (int Step = 0; Step < (Steps); ++Step) {           \
        load_matrix_sync(Left, Tile + Step * 16, 128);                         \
        load_matrix_sync(Right, Tile + 2048 + Step * 16, 128);                 \
        mma_sync(Sums, Left, Right, Sums);                                     \
      }                                                                        \
      __syncthreads();                                                         \
    }                                                                          \
    store_matrix_sync(C, Sums, 16, mem_row_major);                             \
  }

// As under nvcc, a product counts as one instruction against a pragma's limit.
// CHECK-LABEL:      .entry whole(
// CHECK-COUNT-1024: wmma.mma
KERNEL(whole, _Pragma("unroll"), 128, 8)

// A pragma also has a loop with barriers take four trips at a time.
// CHECK-LABEL:    .entry anyDepth(
// CHECK-COUNT-40: wmma.mma
KERNEL(anyDepth, _Pragma("unroll"), N, 8)
