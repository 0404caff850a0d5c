// What random kernels use, for a CUDA compiler and for the host's.

#ifndef SPANCC_SCRIPTS_DEVTOOLS_FUZZ_PRELUDE_H
#define SPANCC_SCRIPTS_DEVTOOLS_FUZZ_PRELUDE_H

#include "Record.h"

#ifdef __CUDACC__
#define TICK
#define STEP
#else
#include "Trial.h"
#define TICK tick();
#define STEP Steps = 31 * Steps + __LINE__;
#define __syncthreads() meet(__COUNTER__)
#define __global__
#define __device__
#define __shared__ static
#define __launch_bounds__(...)
extern "C" float sqrtf(float), floorf(float), rintf(float), fabsf(float),
    fmodf(float, float);
inline int abs(int Number) { return Number < 0 ? -Number : Number; }
inline void atomicAdd(int *Sum, unsigned Term) { *Sum += Term; }
#endif

template <typename T, int Length>
struct alignas(sizeof(T) * Length < 16 ? sizeof(T) * Length : 16) Packet {
  T Items[Length];
};

template <typename T, typename U> __device__ auto least(T A, U B) {
  return A < B ? A : B;
}

template <typename T, typename U> __device__ auto most(T A, U B) {
  return A < B ? B : A;
}

/// Divides numbers of up to 128 bits, which are spread from the given ones.
template <typename T>
__device__ size_t divideLong(size_t Dividend, size_t Divisor, int Zeros) {
  constexpr auto Spread =
      ~static_cast<unsigned __int128>(0) / 0x1234567 * 0xfedcba + 1;
  T Whole = Dividend * Spread, Part = T(Divisor * Spread) >> (Zeros & 127);
  T Both = (Whole / Part) ^ (Whole % Part);
  return size_t(Both) + size_t(Both >> 64);
}

/// The host checks a reference's alignment, but not that of a struct it copies.
template <typename T> __device__ void copy(T &To, const T &From) { To = From; }

// A function's reference could lie just past an array, unnoticed.
#define EXCHANGE(A, B)                                                         \
  {                                                                            \
    auto Old = (A);                                                            \
    (A) = (B);                                                                 \
    (B) = Old;                                                                 \
  }

inline __device__ void show(Record Given, long long *Whole, double *Real) {
  for (int Item = 0; Item < 4; ++Item) {
    Whole[Item] = 3ll * Given.Ints[Item] + 257 * Given.Bytes[Item] +
                  Given.Shorts[Item / 2];
    Real[Item] = Given.Reals[Item / 2];
  }
}

template <typename T> __device__ bool areApart(T *A, T *B) {
  return size_t(A) - size_t(B) + 4 * sizeof(T) > 8 * sizeof(T);
}

template <typename T, int Length>
__device__ void insert(T (&Sorted)[Length], T Item) {
  int Place = Length - 1;
#pragma unroll
  for (; Place > 0 && Item < Sorted[Place - 1]; --Place)
    Sorted[Place] = Sorted[Place - 1];
  Sorted[Place] = Item;
}

#endif
