// The layers of neural networks, as their first implementations are written.

#include "speed.h"
#include <cstdint>
#include <cuda_fp16.h>
#include <mma.h>

constexpr int Size = 1 << 24;

__global__ void gateSilu(const float *In, float *Out, int Width) {
  int64_t Row = blockIdx.x;
  for (int64_t I = threadIdx.x; I < Width; I += blockDim.x) {
    float X = In[Row * 2 * Width + I], Y = In[Row * 2 * Width + Width + I];
    Out[Row * Width + I] = X / (1 + expf(-X)) * Y;
  }
}

CASE(silu_gate) {
  constexpr int Width = 4096;
  RandomArray<float> In(2 * Size, -4, 4), Out(Size);
  measure(Out, [&] { gateSilu<<<Size / Width, 256>>>(In, Out, Width); });
}

__global__ void rotate(const half2 *In, half2 *Out, int Pairs, int Length) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  float Angle = I / Pairs % Length * powf(10000, -float(I % Pairs) / Pairs);
  float Sin, Cos;
  sincosf(Angle, &Sin, &Cos);
  float2 V = __half22float2(In[I]);
  Out[I] = __floats2half2_rn(V.x * Cos - V.y * Sin, V.x * Sin + V.y * Cos);
}

CASE(rotary_embedding) {
  RandomArray<half> In(2 * Size), Out(2 * Size);
  auto Pairs = [](half *P) { return reinterpret_cast<half2 *>(P); };
  measure(Out,
          [&] { rotate<<<Size / 256, 256>>>(Pairs(In), Pairs(Out), 64, 512); });
}

/// Welford's mean and variance, one warp to a row.
__global__ void variance(const float *In, float *Out, int N) {
  int Row = blockIdx.x * 4 + threadIdx.x / 32;
  float Mean = 0, Squares = 0, Count = 0;
  for (int I = threadIdx.x % 32; I < N; I += warpSize) {
    float Value = In[size_t(Row) * N + I], Delta = Value - Mean;
    Count += 1;
    Mean += Delta / Count;
    Squares += Delta * (Value - Mean);
  }
  for (int Step = warpSize / 2; Step > 0; Step >>= 1) {
    float Delta = __shfl_down_sync(0xffffffff, Mean, Step) - Mean;
    float More = __shfl_down_sync(0xffffffff, Count, Step);
    Squares += __shfl_down_sync(0xffffffff, Squares, Step) +
               Delta * Delta * Count * More / (Count + More);
    Count += More;
    Mean += Delta * More / Count;
  }
  if (threadIdx.x % 32 == 0)
    Out[Row] = Squares / Count;
}

CASE(welford) {
  constexpr int N = 2048, Rows = 2 * Size / N;
  RandomArray<float> In(Rows * N), Out(Rows);
  measure(Out, [&] { variance<<<Rows / 4, 128>>>(In, Out, N); });
}

/// Each warp holds its row in registers.
template <int Per> __global__ void softmaxInWarp(const float *In, float *Out) {
  size_t Start = size_t(blockIdx.x * blockDim.y + threadIdx.y) * Per * 32;
  float Values[Per], Largest = -INFINITY, Sum = 0;
#pragma unroll
  for (int I = 0; I < Per; ++I) {
    Values[I] = In[Start + I * 32 + threadIdx.x];
    Largest = Values[I] > Largest ? Values[I] : Largest;
  }
  Largest = acrossWarp(Largest, [](float A, float B) { return fmaxf(A, B); });
#pragma unroll
  for (int I = 0; I < Per; ++I)
    Sum += Values[I] = expf(Values[I] - Largest);
  Sum = acrossWarp(Sum, [](float A, float B) { return A + B; });
#pragma unroll
  for (int I = 0; I < Per; ++I)
    Out[Start + I * 32 + threadIdx.x] = Values[I] / Sum;
}

CASE(softmax_warp) {
  RandomArray<float> In(2 * Size, -5, 5), Out(2 * Size);
  measure(Out, [&] {
    softmaxInWarp<16><<<2 * Size / 512 / 4, dim3(32, 4)>>>(In, Out);
  });
}

__global__ void unfold(int N, const float *Image, int Side, int Window,
                       float *Columns) {
  int Steps = Side - Window + 1;
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += blockDim.x * gridDim.x) {
    int X = I % Steps, Y = I / Steps % Steps, Channel = I / Steps / Steps;
    float *To = Columns + (Channel * Window * Window * Steps + Y) * Steps + X;
    for (int V = 0; V < Window; ++V)
      for (int U = 0; U < Window; ++U, To += Steps * Steps)
        *To = Image[(Channel * Side + Y + V) * Side + X + U];
  }
}

CASE(im2col) {
  constexpr int Channels = 256, Side = 130, N = Channels * 128 * 128;
  RandomArray<float> Image(Channels * Side * Side), Columns(9 * N);
  measure(Columns,
          [&] { unfold<<<N / 256, 256>>>(N, Image, Side, 3, Columns); });
}

/// The grid covers the tensor, so the loop runs once.
__global__ void addBias(size_t N, size_t Inner, size_t Channels,
                        const float *Bias, const float *In, float *Out) {
  for (size_t I = size_t(blockIdx.x) * blockDim.x + threadIdx.x; I < N;
       I += size_t(blockDim.x) * gridDim.x)
    Out[I] = fmaxf(In[I] + Bias[I / Inner % Channels], 0);
}

CASE(bias_relu) {
  RandomArray<float> Bias(96), In(Size), Out(Size);
  measure(Out,
          [&] { addBias<<<Size / 256, 256>>>(Size, 784, 96, Bias, In, Out); });
}

__global__ void multiplyNaive(const float *A, const float *B, float *C, int N) {
  int Row = blockIdx.y * blockDim.y + threadIdx.y;
  int Column = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int K = 0; K < N; ++K)
    Sum += A[Row * N + K] * B[K * N + Column];
  C[Row * N + Column] = Sum;
}

CASE(gemm_naive) {
  constexpr int N = 1024;
  RandomArray<float> A(N * N), B(N * N), C(N * N);
  measure(C, [&] {
    multiplyNaive<<<dim3(N / 32, N / 8), dim3(32, 8)>>>(A, B, C, N);
  });
}

/// Four warps compute 64 by 64 results from tiles in shared memory.
__global__ void multiplyStaged(const half *A, const half *B, float *C, int N) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) half Left[64][40], Right[64][40];
  int Warp = threadIdx.x / 32, Row = Warp / 2 * 32, Column = Warp % 2 * 32;
  fragment<accumulator, 16, 16, 16, float> Sums[2][2];
  for (int I = 0; I < 4; ++I)
    fill_fragment(Sums[I / 2][I % 2], 0.0f);
  for (int Start = 0; Start < N; Start += 32) {
    for (int I = threadIdx.x; I < 256; I += 128) {
      int Y = I / 4, X = I % 4 * 8;
      *reinterpret_cast<uint4 *>(&Left[Y][X]) =
          *reinterpret_cast<const uint4 *>(
              &A[(blockIdx.y * 64 + Y) * N + Start + X]);
      *reinterpret_cast<uint4 *>(&Right[Y][X]) =
          *reinterpret_cast<const uint4 *>(
              &B[(blockIdx.x * 64 + Y) * N + Start + X]);
    }
    __syncthreads();
    for (int K = 0; K < 32; K += 16) {
      fragment<matrix_a, 16, 16, 16, half, row_major> Rows[2];
      fragment<matrix_b, 16, 16, 16, half, col_major> Columns[2];
      for (int I = 0; I < 2; ++I) {
        load_matrix_sync(Rows[I], &Left[Row + 16 * I][K], 40);
        load_matrix_sync(Columns[I], &Right[Column + 16 * I][K], 40);
      }
      for (int I = 0; I < 2; ++I)
        for (int J = 0; J < 2; ++J)
          mma_sync(Sums[I][J], Rows[I], Columns[J], Sums[I][J]);
    }
    __syncthreads();
  }
  C += (blockIdx.y * 64 + Row) * N + blockIdx.x * 64 + Column;
  for (int I = 0; I < 2; ++I)
    for (int J = 0; J < 2; ++J)
      store_matrix_sync(C + 16 * I * N + 16 * J, Sums[I][J], N, mem_row_major);
}

CASE(gemm_wmma_shared) {
  constexpr int N = 2048;
  RandomArray<half> A(N * N), B(N * N);
  DeviceArray<float> C(N * N);
  measure(C,
          [&] { multiplyStaged<<<dim3(N / 64, N / 64), 128>>>(A, B, C, N); });
}

/// Each thread attends to all keys for one query, with a running softmax.
template <int Depth>
__global__ void attend(const float *Queries, const float *Keys,
                       const float *Values, float *Out, int Length) {
  __shared__ float KeyTile[32][Depth], ValueTile[32][Depth];
  int Row = blockIdx.x * blockDim.x + threadIdx.x;
  float Query[Depth], Sums[Depth] = {}, Largest = -INFINITY, Total = 0;
  for (int D = 0; D < Depth; ++D)
    Query[D] = Queries[Row * Depth + D];
  for (int Start = 0; Start < Length; Start += 32) {
    __syncthreads();
    for (int I = threadIdx.x; I < 32 * Depth; I += blockDim.x) {
      KeyTile[I / Depth][I % Depth] = Keys[Start * Depth + I];
      ValueTile[I / Depth][I % Depth] = Values[Start * Depth + I];
    }
    __syncthreads();
    for (int J = 0; J < 32; ++J) {
      float Score = 0;
      for (int D = 0; D < Depth; ++D)
        Score += Query[D] * KeyTile[J][D];
      float Next = fmaxf(Largest, Score), Old = __expf(Largest - Next);
      float Weight = __expf(Score - Next);
      Total = Total * Old + Weight;
      for (int D = 0; D < Depth; ++D)
        Sums[D] = Sums[D] * Old + Weight * ValueTile[J][D];
      Largest = Next;
    }
  }
  for (int D = 0; D < Depth; ++D)
    Out[Row * Depth + D] = Sums[D] / Total;
}

CASE(attention) {
  constexpr int Rows = 1 << 17, Length = 256;
  RandomArray<float> Q(Rows * 32), K(Length * 32), V(Length * 32),
      Out(Rows * 32);
  measure(Out, [&] { attend<32><<<Rows / 128, 128>>>(Q, K, V, Out, Length); });
}

__global__ void nearestCentre(const float *Points, const float *Centres,
                              int *Chosen, int N, int Count, int Depth) {
  int I = blockIdx.x * blockDim.x + threadIdx.x, Best = 0;
  float Least = INFINITY;
  for (int C = 0; C < Count; ++C) {
    float Distance = 0;
    for (int D = 0; D < Depth; ++D) {
      float Gap = Points[D * N + I] - Centres[C * Depth + D];
      Distance += Gap * Gap;
    }
    if (Distance < Least) {
      Least = Distance;
      Best = C;
    }
  }
  Chosen[I] = Best;
}

CASE(k_means) {
  constexpr int N = 1 << 20;
  RandomArray<float> Points(N * 18), Centres(32 * 18);
  DeviceArray<int> Chosen(N);
  measure(Chosen, [&] {
    nearestCentre<<<N / 256, 256>>>(Points, Centres, Chosen, N, 32, 18);
  });
}
