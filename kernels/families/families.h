// What the families share. `scripts/kernel-speed --draw` includes a family once
// for each case, with a macro for each comment of the form `NAME: A | B`.
// These choices hold for all of them, unless one has its own.
//
// TYPE: float | float | float | double | __half | __nv_bfloat16
// INDEX: int | int | int | unsigned | size_t | int64_t
// THREADS: 128 | 256 | 256 | 256 | 512 | 1024
// BOUNDS: | | __launch_bounds__(THREADS)
// RESTRICT: | __restrict__
// UNROLL: | | | | _Pragma("unroll") | _Pragma("unroll 4")

#ifndef SPANCC_KERNELS_FAMILIES_H
#define SPANCC_KERNELS_FAMILIES_H

#include "../speed/speed.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

/// The type in which a family computes.
#define REAL std::conditional_t<sizeof(TYPE) == 8, double, float>

#define THREAD_INDEX (INDEX(blockIdx.x) * blockDim.x + threadIdx.x)
#define GRID_STRIDE(I, N)                                                      \
  UNROLL for (INDEX I = THREAD_INDEX; I < (N);                                 \
              I += INDEX(blockDim.x) * gridDim.x)

template <typename T> struct alignas(16) Pack {
  static constexpr int Size = 16 / sizeof(T);
  T Items[Size];
};

struct Plus {
  template <typename T> __device__ T operator()(T A, T B) const {
    return A + B;
  }
};

struct Larger {
  template <typename T> __device__ T operator()(T A, T B) const {
    return fmax(A, B);
  }
};

/// Gives each thread the block's result, by halving in shared memory.
template <int Threads, typename T, typename Combine>
__device__ T byTree(T Value, Combine Operation) {
  __shared__ T Parts[Threads];
  Parts[threadIdx.x] = Value;
  __syncthreads();
  for (unsigned Half = blockDim.x / 2; Half > 0; Half >>= 1) {
    if (threadIdx.x < Half)
      Parts[threadIdx.x] =
          Operation(Parts[threadIdx.x], Parts[threadIdx.x + Half]);
    __syncthreads();
  }
  Value = Parts[0];
  __syncthreads();
  return Value;
}

/// The same, by shuffles and a loop over the warps.
template <int Threads, typename T, typename Combine>
__device__ T byWarps(T Value, Combine Operation) {
  __shared__ T Parts[32];
  Value = acrossWarp(Value, Operation);
  if (threadIdx.x % 32 == 0)
    Parts[threadIdx.x / 32] = Value;
  __syncthreads();
  Value = Parts[0];
  for (int Warp = 1; Warp < blockDim.x / 32; ++Warp)
    Value = Operation(Value, Parts[Warp]);
  __syncthreads();
  return Value;
}

/// The same, by two rounds of shuffles, for results that are not negative.
template <int Threads, typename T, typename Combine>
__device__ T byShuffles(T Value, Combine Operation) {
  __shared__ T Parts[Threads / 32];
  int Lane = threadIdx.x & 31, Warp = threadIdx.x >> 5;
  Value = acrossWarp(Value, Operation);
  __syncthreads();
  if (Lane == 0)
    Parts[Warp] = Value;
  __syncthreads();
  return acrossWarp(Lane < Threads / 32 ? Parts[Lane] : T(0), Operation);
}

#endif
