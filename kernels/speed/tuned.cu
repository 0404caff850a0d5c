// Kernels as they look after tuning: vector accesses, read-only loads, launch
// bounds and pragmas.

#include "speed.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

constexpr int Size = 1 << 25;

template <typename T> __device__ float4 &asFloat4(T &First) {
  return *reinterpret_cast<float4 *>(const_cast<float *>(&First));
}

__global__ void copyVectors(const int4 *In, int4 *Out, size_t N) {
  for (size_t I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += blockDim.x * gridDim.x)
    Out[I] = In[I];
}

CASE(copy_int4) {
  RandomArray<int> In(2 * Size, 0, 1e9), Out(2 * Size);
  auto Vectors = [](int *P) { return reinterpret_cast<int4 *>(P); };
  measure(Out, [&] {
    copyVectors<<<1056, 256>>>(Vectors(In), Vectors(Out), Size / 2);
  });
}

template <typename T, int Count> struct alignas(sizeof(T) * Count) Pack {
  T Values[Count];
};

template <int Count>
__global__ void __launch_bounds__(256)
    addAndNormalize(const nv_bfloat16 *__restrict__ In,
                    const nv_bfloat16 *__restrict__ Residual,
                    nv_bfloat16 *__restrict__ Out, int Width) {
  using Vector = Pack<nv_bfloat16, Count>;
  __shared__ float Partial[8];
  size_t Start = size_t(blockIdx.x) * Width / Count;
  auto Warp = cg::tiled_partition<32>(cg::this_thread_block());
  auto Read = [&](int I, float *Sums) {
    Vector X = reinterpret_cast<const Vector *>(In)[Start + I];
    Vector Y = reinterpret_cast<const Vector *>(Residual)[Start + I];
#pragma unroll
    for (int J = 0; J < Count; ++J)
      Sums[J] = float(X.Values[J]) + float(Y.Values[J]);
  };
  float Squares = 0, Sums[Count];
  for (int I = threadIdx.x; I < Width / Count; I += blockDim.x) {
    Read(I, Sums);
    for (float Sum : Sums)
      Squares += Sum * Sum;
  }
  Partial[Warp.meta_group_rank()] =
      cg::reduce(Warp, Squares, cg::plus<float>());
  __syncthreads();
  Squares =
      cg::reduce(Warp, Warp.thread_rank() < 8 ? Partial[Warp.thread_rank()] : 0,
                 cg::plus<float>());
  float Factor = rsqrtf(Squares / Width + 1e-6f);
  for (int I = threadIdx.x; I < Width / Count; I += blockDim.x) {
    Read(I, Sums);
    Vector Result;
#pragma unroll
    for (int J = 0; J < Count; ++J)
      Result.Values[J] = Sums[J] * Factor;
    reinterpret_cast<Vector *>(Out)[Start + I] = Result;
  }
}

CASE(rms_norm_packed) {
  constexpr int Width = 4096;
  RandomArray<nv_bfloat16> In(Size), Residual(Size), Out(Size);
  measure(Out, [&] {
    addAndNormalize<8><<<Size / Width, 256>>>(In, Residual, Out, Width);
  });
}

/// 128 by 128 results to a block, 8 by 8 to a thread.
__global__ void __launch_bounds__(256)
    multiplyVectorised(const float *A, const float *B, float *C, int N) {
  __shared__ float Left[8][128], Right[8][128];
  int Me = threadIdx.x, X = Me % 16 * 4, Y = Me / 16 * 4;
  A += (blockIdx.y * 128 + Me / 2) * N + Me % 2 * 4;
  B += Me / 32 * N + blockIdx.x * 128 + Me % 32 * 4;
  float Sums[8][8] = {}, Column[8], Row[8];
  for (int Start = 0; Start < N; Start += 8) {
    float4 Four = *reinterpret_cast<const float4 *>(&A[Start]);
    Left[Me % 2 * 4][Me / 2] = Four.x;
    Left[Me % 2 * 4 + 1][Me / 2] = Four.y;
    Left[Me % 2 * 4 + 2][Me / 2] = Four.z;
    Left[Me % 2 * 4 + 3][Me / 2] = Four.w;
    reinterpret_cast<float4 &>(Right[Me / 32][Me % 32 * 4]) =
        reinterpret_cast<const float4 &>(B[Start * N]);
    __syncthreads();
#pragma unroll
    for (int K = 0; K < 8; ++K) {
      for (int Half = 0; Half < 2; ++Half) {
        asFloat4(Column[4 * Half]) = asFloat4(Left[K][Y + 64 * Half]);
        asFloat4(Row[4 * Half]) = asFloat4(Right[K][X + 64 * Half]);
      }
      for (int I = 0; I < 8; ++I)
        for (int J = 0; J < 8; ++J)
          Sums[I][J] += Column[I] * Row[J];
    }
    __syncthreads();
  }
  C += (blockIdx.y * 128 + Y) * N + blockIdx.x * 128 + X;
  for (int I = 0; I < 8; ++I)
    for (int Half = 0; Half < 2; ++Half)
      asFloat4(C[(I / 4 * 64 + I % 4) * N + 64 * Half]) =
          asFloat4(Sums[I][4 * Half]);
}

CASE(gemm_float4) {
  constexpr int N = 2048;
  RandomArray<float> A(N * N), B(N * N), C(N * N);
  measure(C, [&] {
    multiplyVectorised<<<dim3(N / 128, N / 128), 256>>>(A, B, C, N);
  });
}

/// Eight 4-bit weights to a word, one warp to a row.
__global__ void multiplyQuantised(const uint32_t *__restrict__ Weights,
                                  const half *__restrict__ X,
                                  float *__restrict__ Y, int Words) {
  int Row = blockIdx.x * 4 + threadIdx.y;
  float Sum = 0;
  for (int I = threadIdx.x; I < Words; I += 32) {
    uint32_t Word = __ldg(&Weights[size_t(Row) * Words + I]);
    half Values[8];
    *reinterpret_cast<uint4 *>(Values) =
        __ldg(reinterpret_cast<const uint4 *>(X) + I);
#pragma unroll
    for (int J = 0; J < 8; ++J)
      Sum += (int(Word >> 4 * J & 15) - 8) * __half2float(Values[J]);
  }
  Y[Row] = acrossWarp(Sum, [](float A, float B) { return A + B; });
}

CASE(matrix_vector_int4) {
  constexpr int Words = 1024, Rows = Size / Words;
  RandomArray<uint32_t> Weights(Size, 0, 4e9);
  RandomArray<half> X(8 * Words);
  DeviceArray<float> Y(Rows);
  measure(Y, [&] {
    multiplyQuantised<<<Rows / 4, dim3(32, 4)>>>(Weights, X, Y, Words);
  });
}

/// Marches along z with the column's values in registers.
template <int Radius>
__global__ void propagate(const float *__restrict__ In, float *__restrict__ Out,
                          int N) {
  __shared__ float Plane[8 + 2 * Radius][32 + 2 * Radius];
  int X = threadIdx.x + Radius, Y = threadIdx.y + Radius, Side = N + 2 * Radius;
  int I = (blockIdx.y * 8 + Y) * Side + blockIdx.x * 32 + X;
  float Column[2 * Radius + 1];
  for (int Z = 0; Z < 2 * Radius; ++Z)
    Column[Z + 1] = In[I + Z * Side * Side];
  for (int Z = 0; Z < N; ++Z) {
    int Here = I + (Z + Radius) * Side * Side;
    for (int K = 0; K < 2 * Radius; ++K)
      Column[K] = Column[K + 1];
    Column[2 * Radius] = In[Here + Radius * Side * Side];
    __syncthreads();
    Plane[Y][X] = Column[Radius];
    if (threadIdx.y < Radius) {
      Plane[Y - Radius][X] = In[Here - Radius * Side];
      Plane[Y + 8][X] = In[Here + 8 * Side];
    }
    if (threadIdx.x < Radius) {
      Plane[Y][X - Radius] = In[Here - Radius];
      Plane[Y][X + 32] = In[Here + 32];
    }
    __syncthreads();
    float Sum = Column[Radius];
    for (int K = 1; K <= Radius; ++K)
      Sum += (Column[Radius - K] + Column[Radius + K] + Plane[Y - K][X] +
              Plane[Y + K][X] + Plane[Y][X - K] + Plane[Y][X + K]) *
             (1.0f / K);
    Out[Here] = Sum;
  }
}

CASE(stencil_registers) {
  constexpr int N = 384, Cells = (N + 8) * (N + 8) * (N + 8);
  RandomArray<float> In(Cells), Out(Cells);
  measure(Out, [&] {
    propagate<4><<<dim3(N / 32, N / 8), dim3(32, 8)>>>(In, Out, N);
  });
}

__global__ void scanBlocks(const int *In, int *Out) {
  __shared__ int Totals[32];
  int I = blockIdx.x * blockDim.x + threadIdx.x, Lane = threadIdx.x % 32;
  auto Scan = [&](int Value) {
#pragma unroll
    for (int Step = 1; Step < 32; Step *= 2) {
      int Before = __shfl_up_sync(0xffffffff, Value, Step);
      if (Lane >= Step)
        Value += Before;
    }
    return Value;
  };
  int Sum = Scan(In[I]);
  if (Lane == 31)
    Totals[threadIdx.x / 32] = Sum;
  __syncthreads();
  if (threadIdx.x < 32)
    Totals[Lane] = Scan(Lane < blockDim.x / 32 ? Totals[Lane] : 0);
  __syncthreads();
  Out[I] = Sum + (threadIdx.x >= 32 ? Totals[threadIdx.x / 32 - 1] : 0);
}

CASE(scan_shuffles) {
  RandomArray<int> In(Size, 0, 100), Out(Size);
  measure(Out, [&] { scanBlocks<<<Size / 256, 256>>>(In, Out); });
}

struct Embedding {
  const float *Table;
  const int64_t *Indices;
  float *Out;
  int64_t Width, Bag;
};

__global__ void sumBags(Embedding Given) {
  const float *__restrict__ Table = Given.Table;
  for (int64_t D = threadIdx.x; D < Given.Width; D += blockDim.x) {
    float Sum = 0;
    for (int64_t J = 0; J < Given.Bag; ++J)
      Sum += Table[Given.Indices[blockIdx.x * Given.Bag + J] * Given.Width + D];
    Given.Out[blockIdx.x * Given.Width + D] = Sum / Given.Bag;
  }
}

CASE(embedding_bag) {
  constexpr int Width = 256, Bag = 22, Bags = 8192;
  RandomArray<float> Table(Size), Out(Bags * Width);
  RandomArray<int64_t> Indices(Bags * Bag, 0, Size / Width);
  measure(Out,
          [&] { sumBags<<<Bags, 128>>>({Table, Indices, Out, Width, Bag}); });
}

__global__ void crossEntropy(const half2 *Logits, const int *Labels,
                             float *Losses, int Pairs) {
  Logits += size_t(blockIdx.x) * Pairs;
  float Largest = -INFINITY, Sum = 0;
#pragma unroll 4
  for (int I = threadIdx.x; I < Pairs; I += 32) {
    float2 V = __half22float2(Logits[I]);
    float Next = fmaxf(Largest, fmaxf(V.x, V.y));
    Sum =
        Sum * __expf(Largest - Next) + __expf(V.x - Next) + __expf(V.y - Next);
    Largest = Next;
  }
  float Overall =
      acrossWarp(Largest, [](float A, float B) { return fmaxf(A, B); });
  Sum = acrossWarp(Sum * __expf(Largest - Overall),
                   [](float A, float B) { return A + B; });
  Losses[blockIdx.x] =
      logf(Sum) + Overall - __low2float(Logits[Labels[blockIdx.x]]);
}

CASE(cross_entropy_half2) {
  constexpr int Pairs = 4096, Rows = Size / Pairs;
  RandomArray<half> Logits(2 * Size, -5, 5);
  RandomArray<int> Labels(Rows, 0, Pairs);
  DeviceArray<float> Losses(Rows);
  measure(Losses, [&] {
    crossEntropy<<<Rows, 32>>>(reinterpret_cast<half2 *>(Logits.data()), Labels,
                               Losses, Pairs);
  });
}

__global__ void poolLargest(int N, const float *In, int Channels, int Side,
                            int Window, float *Out) {
  int Steps = Side / 2;
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += blockDim.x * gridDim.x) {
    int X = I % Steps * 2 - 1, Y = I / Steps % Steps * 2 - 1;
    const float *Plane =
        In + size_t(I / Steps / Steps % Channels) * Side * Side;
    float Largest = -INFINITY;
    for (int V = max(Y, 0); V < min(Y + Window, Side); ++V)
      for (int U = max(X, 0); U < min(X + Window, Side); ++U)
        Largest = fmaxf(Largest, Plane[V * Side + U]);
    Out[I] = Largest;
  }
}

CASE(max_pool) {
  constexpr int Side = 128, Channels = Size / Side / Side;
  RandomArray<float> In(Size), Out(Size / 4);
  measure(Out, [&] {
    poolLargest<<<Size / 1024, 256>>>(Size / 4, In, Channels, Side, 3, Out);
  });
}

/// Evaluates a Legendre series by its recurrence.
__global__ void legendre(const double *__restrict__ In,
                         const double *__restrict__ Terms,
                         double *__restrict__ Out, int Degree) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  double X = In[I], Before = 1, Now = X, Sum = Terms[0];
  for (int K = 1; K < Degree; ++K) {
    Sum += Terms[K] * Now;
    double Next = ((2 * K + 1) * X * Now - K * Before) / (K + 1);
    Before = Now;
    Now = Next;
  }
  Out[I] = tanh(Sum) + log1p(X * X);
}

CASE(legendre_double) {
  RandomArray<double> In(1 << 21), Terms(64), Out(1 << 21);
  measure(Out, [&] { legendre<<<1 << 13, 256>>>(In, Terms, Out, 64); });
}
