// Kernels that test each access against the bounds of a row, a tile or a grid.

#include "speed.h"
#include <cstdint>
#include <cuda_fp16.h>

template <typename Index, typename T, int Radius>
__global__ void sumStar(const T *In, T *Out, Index Width, Index Height,
                        Index Depth) {
  Index X = blockIdx.x * blockDim.x + threadIdx.x,
        Y = blockIdx.y * blockDim.y + threadIdx.y,
        Z = blockIdx.z * blockDim.z + threadIdx.z;
  if (X >= Width || Y >= Height || Z >= Depth)
    return;
  auto At = [&](Index Column, Index Row, Index Plane) {
    return In[(Plane * Height + Row) * Width + Column];
  };
  T Sum = At(X, Y, Z);
#pragma unroll
  for (int Step = 1; Step <= Radius; ++Step) {
    if (X >= Step)
      Sum += At(X - Step, Y, Z);
    if (X + Step < Width)
      Sum += At(X + Step, Y, Z);
    if (Y >= Step)
      Sum += At(X, Y - Step, Z);
    if (Y + Step < Height)
      Sum += At(X, Y + Step, Z);
    if (Z >= Step)
      Sum += At(X, Y, Z - Step);
    if (Z + Step < Depth)
      Sum += At(X, Y, Z + Step);
  }
  Out[(Z * Height + Y) * Width + X] = Sum;
}

template <typename Index, typename T, int Radius> static void measureStar() {
  RandomArray<T> In(1 << 24);
  DeviceArray<T> Out(1 << 24);
  measure(Out, [&] {
    sumStar<Index, T, Radius>
        <<<dim3(8, 64, 128), dim3(32, 4, 2)>>>(In, Out, 256, 256, 256);
  });
}

CASE(star_3d_int64) { measureStar<int64_t, float, 2>(); }
CASE(star_3d_double) { measureStar<int, double, 4>(); }

__global__ void sumExponentials(const float *In, float *Out, unsigned Size) {
  float Sum = 0;
#pragma unroll
  for (int Item = 0; Item < 8; ++Item)
    if (unsigned I = (8 * blockIdx.x + Item) * 512 + threadIdx.x; I < Size)
      Sum += expf(In[I]);
  Sum = warpSum(Sum);
  if (threadIdx.x % 32 == 0)
    Out[16 * blockIdx.x + threadIdx.x / 32] = Sum;
}

CASE(sum_exp_items) {
  RandomArray<float> In(1 << 25);
  DeviceArray<float> Out(1 << 17);
  measure(Out, [&] { sumExponentials<<<1 << 13, 512>>>(In, Out, 1 << 25); });
}

__global__ void normaliseHeldRows(const __half *__restrict__ In,
                                  __half *__restrict__ Out, int64_t Width) {
  constexpr int Items = 24;
  int64_t Start = (blockIdx.x * 8 + threadIdx.x / 32) * Width;
  int Lane = threadIdx.x % 32;
  float Held[Items], Sum = 0;
#pragma unroll
  for (int Item = 0; Item < Items; ++Item)
    if (int I = Lane + 32 * Item; I < Width) {
      Held[Item] = In[Start + I];
      Sum += Held[Item] * Held[Item];
    }
  float Scale = rsqrtf(warpSum(Sum));
#pragma unroll
  for (int Item = 0; Item < Items; ++Item)
    if (int I = Lane + 32 * Item; I < Width)
      Out[Start + I] = Held[Item] * Scale;
}

CASE(l2_norm_held_int64) {
  constexpr int Rows = 1 << 15, Width = 768;
  RandomArray<__half> In(Rows * Width);
  DeviceArray<__half> Out(Rows * Width);
  measure(Out, [&] { normaliseHeldRows<<<Rows / 8, 256>>>(In, Out, Width); });
}

__global__ void multiplyGuardedTiles(const float *A, const float *B, float *C,
                                     int Size, int Depth) {
  __shared__ float Left[64][17], Right[16][64];
  int Thread = 16 * threadIdx.y + threadIdx.x;
  int Top = 64 * blockIdx.y, First = 64 * blockIdx.x;
  float Sums[4][4] = {};
  for (int Start = 0; Start < Depth; Start += 16) {
#pragma unroll
    for (int I = Thread; I < 1024; I += 256) {
      int Row = Top + I / 16, K = Start + I % 16;
      Left[I / 16][I % 16] = Row < Size && K < Depth ? A[Row * Depth + K] : 0;
    }
#pragma unroll
    for (int I = Thread; I < 1024; I += 256) {
      int K = Start + I / 64, Column = First + I % 64;
      Right[I / 64][I % 64] =
          K < Depth && Column < Size ? B[K * Size + Column] : 0;
    }
    __syncthreads();
#pragma unroll
    for (int K = 0; K < 16; ++K)
#pragma unroll
      for (int I = 0; I < 16; ++I)
        Sums[I / 4][I % 4] += Left[4 * threadIdx.y + I / 4][K] *
                              Right[K][4 * threadIdx.x + I % 4];
    __syncthreads();
  }
#pragma unroll
  for (int I = 0; I < 16; ++I) {
    int Row = Top + 4 * threadIdx.y + I / 4,
        Column = First + 4 * threadIdx.x + I % 4;
    if (Row < Size && Column < Size)
      C[Row * Size + Column] = Sums[I / 4][I % 4];
  }
}

CASE(gemm_guarded_tiles) {
  RandomArray<float> A(1 << 19), B(1 << 19);
  DeviceArray<float> C(1 << 22);
  measure(C, [&] {
    multiplyGuardedTiles<<<dim3(32, 32), dim3(16, 16)>>>(A, B, C, 2048, 256);
  });
}
