// Matrix products in other types, layouts and semirings.

#include "speed.h"
#include <cstdint>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

constexpr int N = 1024;

template <typename T, int Tile>
__global__ void multiplyGuarded(const T *A, const T *B, T *C, int Rows,
                                int Columns, int Depth, T Alpha) {
  __shared__ T Left[Tile][Tile], Right[Tile][Tile];
  int X = threadIdx.x, Y = threadIdx.y;
  int Row = blockIdx.y * Tile + Y, Column = blockIdx.x * Tile + X;
  T Sum = 0;
  for (int Part = 0; Part < (Depth + Tile - 1) / Tile; ++Part) {
    int K = Part * Tile;
    Left[Y][X] = Row < Rows && K + X < Depth ? A[Row * Depth + K + X] : 0;
    Right[Y][X] =
        Column < Columns && K + Y < Depth ? B[(K + Y) * Columns + Column] : 0;
    __syncthreads();
    for (int J = 0; J < Tile; ++J)
      Sum += Left[Y][J] * Right[J][X];
    __syncthreads();
  }
  if (Row < Rows && Column < Columns)
    C[Row * Columns + Column] = Alpha * Sum;
}

CASE(gemm_guarded_double) {
  RandomArray<double> A(N * N), B(N * N), C(N * N);
  measure(C, [&] {
    multiplyGuarded<double, 32>
        <<<dim3(32, 32), dim3(32, 32)>>>(A, B, C, 1000, 1000, 1000, 2);
  });
}

/// Each thread has a column of results, and the pointers move along.
template <int Tile, int Depth, int Per>
__global__ void multiplyColumns(const float *A, const float *B, float *C,
                                int Side) {
  __shared__ float Left[Tile * Depth], Right[Depth * Tile];
  const unsigned X = threadIdx.x % Tile, Y = threadIdx.x / Tile;
  A += blockIdx.y * Tile * Side;
  B += blockIdx.x * Tile;
  C += blockIdx.y * Tile * Side + blockIdx.x * Tile;
  float Sums[Per] = {};
  for (unsigned Start = 0; Start < Side; Start += Depth) {
    Left[threadIdx.x] = A[threadIdx.x / Depth * Side + threadIdx.x % Depth];
    Right[threadIdx.x] = B[Y * Side + X];
    __syncthreads();
    A += Depth;
    B += Depth * Side;
    for (unsigned K = 0; K < Depth; ++K) {
      float Factor = Right[K * Tile + X];
      for (unsigned I = 0; I < Per; ++I)
        Sums[I] += Left[(Y * Per + I) * Depth + K] * Factor;
    }
    __syncthreads();
  }
  for (unsigned I = 0; I < Per; ++I)
    C[(Y * Per + I) * Side + X] = Sums[I];
}

CASE(gemm_columns) {
  RandomArray<float> A(4 * N * N), B(4 * N * N), C(4 * N * N);
  measure(C, [&] {
    multiplyColumns<64, 8, 8><<<dim3(32, 32), 512>>>(A, B, C, 2 * N);
  });
}

__global__ void multiplyBytes(const int *A, const int *B, int *C, int Side,
                              int Words) {
  __shared__ int Left[64][17], Right[64][17];
  int X = threadIdx.x, Y = threadIdx.y, Sums[4][4] = {};
  for (int Start = 0; Start < Words; Start += 16) {
    for (int R = Y; R < 64; R += 16) {
      Left[R][X] = A[(blockIdx.y * 64 + R) * Words + Start + X];
      Right[R][X] = B[(blockIdx.x * 64 + R) * Words + Start + X];
    }
    __syncthreads();
#pragma unroll
    for (int K = 0; K < 16; ++K)
      for (int I = 0; I < 4; ++I)
        for (int J = 0; J < 4; ++J)
          Sums[I][J] =
              __dp4a(Left[Y + 16 * I][K], Right[X + 16 * J][K], Sums[I][J]);
    __syncthreads();
  }
  for (int I = 0; I < 4; ++I)
    for (int J = 0; J < 4; ++J)
      C[(blockIdx.y * 64 + Y + 16 * I) * Side + blockIdx.x * 64 + X + 16 * J] =
          Sums[I][J];
}

CASE(gemm_dp4a) {
  RandomArray<int> A(N * N, -2e9, 2e9), B(N * N, -2e9, 2e9), C(4 * N * N);
  measure(C, [&] {
    multiplyBytes<<<dim3(32, 32), dim3(16, 16)>>>(A, B, C, 2 * N, N / 2);
  });
}

__device__ void loadFragment(uint32_t (&To)[4], const half *From) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(To[0]), "=r"(To[1]), "=r"(To[2]), "=r"(To[3])
               : "r"(uint32_t(__cvta_generic_to_shared(From))));
}

__device__ void multiplyFragments(float (&C)[4], const uint32_t (&A)[4],
                                  uint32_t Low, uint32_t High) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
               "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
               : "+f"(C[0]), "+f"(C[1]), "+f"(C[2]), "+f"(C[3])
               : "r"(A[0]), "r"(A[1]), "r"(A[2]), "r"(A[3]), "r"(Low),
                 "r"(High));
}

/// Eight warps with 64 by 32 results each, and two stages of copies.
__global__ void __launch_bounds__(256)
    multiplyInStages(const half *A, const half *B, float *C, int Side) {
  __shared__ __align__(16) half Left[2][128][40], Right[2][128][40];
  int Lane = threadIdx.x % 32, Warp = threadIdx.x / 32;
  int Top = Warp / 4 * 64, First = Warp % 4 * 32;
  auto Fetch = [&](int Stage, int Start) {
    for (int I = threadIdx.x; I < 512; I += 256) {
      int Row = I / 4, K = I % 4 * 8;
      __pipeline_memcpy_async(&Left[Stage][Row][K],
                              &A[(blockIdx.y * 128 + Row) * Side + Start + K],
                              16);
      __pipeline_memcpy_async(&Right[Stage][Row][K],
                              &B[(blockIdx.x * 128 + Row) * Side + Start + K],
                              16);
    }
    __pipeline_commit();
  };
  float Sums[4][4][4] = {};
  Fetch(0, 0);
  for (int Step = 0; Step < Side / 32; ++Step) {
    __pipeline_wait_prior(0);
    __syncthreads();
    if (Step + 1 < Side / 32)
      Fetch((Step + 1) % 2, (Step + 1) * 32);
#pragma unroll
    for (int K = Lane / 16 * 8, Half = 0; Half < 2; ++Half, K += 16) {
      uint32_t Rows[4][4], Columns[2][4];
      for (int I = 0; I < 4; ++I)
        loadFragment(Rows[I], &Left[Step % 2][Top + 16 * I + Lane % 16][K]);
      for (int J = 0; J < 2; ++J)
        loadFragment(Columns[J],
                     &Right[Step % 2][First + 16 * J + Lane % 16][K]);
      for (int I = 0; I < 4; ++I)
        for (int J = 0; J < 4; ++J)
          multiplyFragments(Sums[I][J], Rows[I], Columns[J / 2][J % 2],
                            Columns[J / 2][J % 2 + 2]);
    }
  }
  C += (blockIdx.y * 128 + Top + Lane / 4) * Side + blockIdx.x * 128 + First;
  for (int I = 0; I < 4; ++I)
    for (int J = 0; J < 4; ++J)
      for (int E = 0; E < 4; ++E)
        C[(16 * I + E / 2 * 8) * Side + 8 * J + Lane % 4 * 2 + E % 2] =
            Sums[I][J][E];
}

CASE(gemm_mma_stages) {
  RandomArray<half> A(16 * N * N), B(16 * N * N);
  DeviceArray<float> C(16 * N * N);
  measure(C, [&] { multiplyInStages<<<dim3(32, 32), 256>>>(A, B, C, 4 * N); });
}

__global__ void multiplyTensorFloat(const float *A, const float *B, float *C,
                                    int Side, float Alpha) {
  using namespace nvcuda::wmma;
  int Row = (blockIdx.y * blockDim.y + threadIdx.y) * 16;
  int Column = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize * 16;
  fragment<matrix_a, 16, 16, 8, precision::tf32, row_major> Left;
  fragment<matrix_b, 16, 16, 8, precision::tf32, row_major> Right;
  fragment<accumulator, 16, 16, 8, float> Sum;
  fill_fragment(Sum, 0.0f);
  for (int K = 0; K < Side; K += 8) {
    load_matrix_sync(Left, A + Row * Side + K, Side);
    load_matrix_sync(Right, B + K * Side + Column, Side);
    for (int I = 0; I < Left.num_elements; ++I)
      Left.x[I] = __float_to_tf32(Left.x[I]);
    for (int I = 0; I < Right.num_elements; ++I)
      Right.x[I] = __float_to_tf32(Right.x[I]);
    mma_sync(Sum, Left, Right, Sum);
  }
  for (int I = 0; I < Sum.num_elements; ++I)
    Sum.x[I] *= Alpha;
  store_matrix_sync(C + Row * Side + Column, Sum, Side, mem_row_major);
}

CASE(gemm_tf32) {
  RandomArray<float> A(N * N), B(N * N), C(N * N);
  measure(C, [&] {
    multiplyTensorFloat<<<dim3(16, 16), dim3(128, 4)>>>(A, B, C, N, 2);
  });
}

__global__ void shortenPaths(const int *In, int *Out, int Side) {
  int Row = blockIdx.y * blockDim.y + threadIdx.y;
  int Column = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Row * Side + Column] = In[Row * Side + Column];
  for (int K = 0; K < Side; ++K)
    if (In[Row * Side + K] + In[K * Side + Column] < Out[Row * Side + Column])
      Out[Row * Side + Column] = In[Row * Side + K] + In[K * Side + Column];
}

CASE(min_plus) {
  RandomArray<int> In(N * N / 4, 1, 1000), Out(N * N / 4);
  measure(Out,
          [&] { shortenPaths<<<dim3(16, 64), dim3(32, 8)>>>(In, Out, N / 2); });
}

struct Quantised {
  half Scale;
  int8_t Values[32];
};

__global__ void multiplyQuantised(const Quantised *Rows, const half2 *X,
                                  float *Y, int Parts) {
  int Row = blockIdx.x * blockDim.y + threadIdx.y;
  float Sum = 0;
  for (int P = threadIdx.x / 4; P < Parts; P += 8) {
    const Quantised &Part = Rows[Row * Parts + P];
    float Dot = 0;
    for (int I = threadIdx.x % 4 * 4, K = 0; K < 4; ++I, ++K) {
      float2 Pair = __half22float2(X[P * 16 + I]);
      Dot += Pair.x * Part.Values[2 * I] + Pair.y * Part.Values[2 * I + 1];
    }
    Sum += Dot * __half2float(Part.Scale);
  }
  Sum = acrossWarp(Sum, [](float A, float B) { return A + B; });
  if (threadIdx.x == 0)
    Y[Row] = Sum;
}

CASE(matrix_vector_int8) {
  RandomArray<half> Rows(16 * N * 128 * 17), X(4096);
  DeviceArray<float> Y(16 * N);
  measure(Y, [&] {
    multiplyQuantised<<<4 * N, dim3(32, 4)>>>((Quantised *)Rows.data(),
                                              (half2 *)X.data(), Y, 128);
  });
}

__global__ void multiplyBatches(const float *A, const float *B, float *C,
                                int Side) {
  size_t Start = size_t(blockIdx.x) * Side * Side;
  for (int I = threadIdx.x; I < Side * Side; I += blockDim.x) {
    C[Start + I] = 0;
    for (int K = 0; K < Side; ++K)
      C[Start + I] +=
          A[Start + I / Side * Side + K] * B[Start + K * Side + I % Side];
  }
}

CASE(gemm_batched) {
  constexpr int Total = 8192 * 24 * 24;
  RandomArray<float> A(Total), B(Total), C(Total);
  measure(C, [&] { multiplyBatches<<<8192, 192>>>(A, B, C, 24); });
}

/// Tiles of 64 by 16 as they lie in memory, and 4 by 4 results for a thread.
__global__ void __launch_bounds__(256)
    multiplyRowTiles(const float *A, const float *B, float *C, int Side) {
  __shared__ float Left[64 * 16], Right[16 * 64];
  int T = threadIdx.x, X = T % 16 * 4, Y = T / 16 * 4;
  A += blockIdx.y * 64 * Side, B += blockIdx.x * 64;
  float Sums[4][4] = {};
  for (int Start = 0; Start < Side; Start += 16) {
    for (int I = T; I < 1024; I += 256) {
      Left[I] = A[I / 16 * Side + Start + I % 16];
      Right[I] = B[(Start + I / 64) * Side + I % 64];
    }
    __syncthreads();
    for (int K = 0; K < 16; ++K)
      for (int I = 0; I < 4; ++I)
        for (int J = 0; J < 4; ++J)
          Sums[I][J] += Left[(Y + I) * 16 + K] * Right[K * 64 + X + J];
    __syncthreads();
  }
  C += (blockIdx.y * 64 + Y) * Side + blockIdx.x * 64 + X;
  for (int I = 0; I < 4; ++I)
    for (int J = 0; J < 4; ++J)
      C[I * Side + J] = Sums[I][J];
}

CASE(gemm_row_tiles) {
  RandomArray<float> A(4 * N * N), B(4 * N * N), C(4 * N * N);
  measure(C, [&] { multiplyRowTiles<<<dim3(32, 32), 256>>>(A, B, C, 2 * N); });
}
