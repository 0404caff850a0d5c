// Kernels that give each short row a warp or a block, or that write several
// arrays at once.

#include "speed.h"
#include <cfloat>
#include <cstdint>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

constexpr int Size = 1 << 24;

static __device__ float blockSum(float Value) {
  __shared__ float Parts[32];
  Value = warpSum(Value);
  __syncthreads();
  if (threadIdx.x % 32 == 0)
    Parts[threadIdx.x / 32] = Value;
  __syncthreads();
  return warpSum(threadIdx.x % 32 < blockDim.x / 32 ? Parts[threadIdx.x % 32]
                                                    : 0);
}

__global__ void addAndNormalise(const float *In, const float *Skip,
                                const float *Gain, float *Sum, float *Out,
                                int Width) {
  size_t Row = size_t(blockIdx.x) * Width;
  float Squares = 0;
  for (int I = threadIdx.x; I < Width; I += blockDim.x) {
    float X = Sum[Row + I] = In[Row + I] + Skip[Row + I];
    Squares += X * X;
  }
  float Scale = rsqrtf(blockSum(Squares) / Width + 1e-6f);
  for (int I = threadIdx.x; I < Width; I += blockDim.x)
    Out[Row + I] = Sum[Row + I] * Scale * Gain[I];
}

CASE(skip_norm) {
  RandomArray<float> In(Size), Skip(Size), Gain(768), Sum(Size), Out(Size);
  measure(Out, [&] {
    addAndNormalise<<<Size / 768, 256>>>(In, Skip, Gain, Sum, Out, 768);
  });
}

__global__ void compareDirections(const float *A, const float *B, float *Out,
                                  int Width) {
  float Dot = 0, Left = 0, Right = 0;
  for (int I = threadIdx.x; I < Width; I += blockDim.x) {
    float X = A[blockIdx.x * Width + I], Y = B[blockIdx.x * Width + I];
    Dot += X * Y;
    Left += X * X;
    Right += Y * Y;
  }
  Dot = blockSum(Dot) / sqrtf(blockSum(Left) * blockSum(Right));
  if (threadIdx.x == 0)
    Out[blockIdx.x] = Dot;
}

CASE(cosine_rows) {
  RandomArray<float> A(Size), B(Size), Out(Size / 384);
  measure(Out, [&] { compareDirections<<<Size / 384, 128>>>(A, B, Out, 384); });
}

__global__ void centreRows(const float *In, float *Out, int Width) {
  In += blockIdx.x * Width;
  Out += blockIdx.x * Width;
  float Sum = 0;
  for (int I = threadIdx.x; I < Width; I += blockDim.x)
    Sum += In[I];
  float Mean = blockSum(Sum) / Width;
  for (int I = threadIdx.x; I < Width; I += blockDim.x)
    Out[I] = In[I] - Mean;
}

CASE(centre_one_trip) {
  RandomArray<float> In(Size), Out(Size);
  measure(Out, [&] { centreRows<<<Size / 256, 256>>>(In, Out, 256); });
}

__global__ void logSoftmaxInWarp(const float *In, float *Out, int Width) {
  int Row = blockIdx.x * 4 + threadIdx.y;
  float Largest = -FLT_MAX, Sum = 0;
  for (int I = threadIdx.x; I < Width; I += warpSize)
    Largest = fmaxf(Largest, In[Row * Width + I]);
  Largest = warpMax(Largest);
  for (int I = threadIdx.x; I < Width; I += warpSize)
    Sum += expf(In[Row * Width + I] - Largest);
  Largest += logf(warpSum(Sum));
  for (int I = threadIdx.x; I < Width; I += warpSize)
    Out[Row * Width + I] = In[Row * Width + I] - Largest;
}

CASE(log_softmax_short) {
  RandomArray<float> In(Size), Out(Size);
  measure(Out,
          [&] { logSoftmaxInWarp<<<Size / 800, dim3(32, 4)>>>(In, Out, 200); });
}

template <int Each>
__global__ void normaliseInRegisters(const half *In, const half *Gain,
                                     const half *Bias, half *Out, int Width) {
  int64_t Row = (int64_t(blockIdx.x) * 4 + threadIdx.y) * Width;
  float Values[Each], Mean = 0, Spread = 0;
#pragma unroll
  for (int K = 0; K < Each; ++K) {
    int I = K * 32 + threadIdx.x;
    Mean += Values[K] = I < Width ? float(In[Row + I]) : 0;
  }
  Mean = warpSum(Mean) / Width;
#pragma unroll
  for (int K = 0; K < Each; ++K)
    if (K * 32 + threadIdx.x < Width)
      Spread += (Values[K] - Mean) * (Values[K] - Mean);
  Spread = rsqrtf(warpSum(Spread) / Width + 1e-5f);
#pragma unroll
  for (int K = 0; K < Each; ++K)
    if (int I = K * 32 + threadIdx.x; I < Width)
      Out[Row + I] =
          (Values[K] - Mean) * Spread * float(Gain[I]) + float(Bias[I]);
}

CASE(layer_norm_guarded) {
  RandomArray<half> In(2 * Size), Gain(640), Bias(640), Out(2 * Size);
  measure(Out, [&] {
    normaliseInRegisters<24>
        <<<Size / 1280, dim3(32, 4)>>>(In, Gain, Bias, Out, 640);
  });
}

__global__ void chooseInTiles(const bool *Mask, const float *A, const float *B,
                              float *Out, int64_t N) {
  int64_t Start = int64_t(blockIdx.x) * 1024 + threadIdx.x;
#pragma unroll
  for (int K = 0; K < 8; ++K)
    if (int64_t I = Start + K * 128; I < N)
      Out[I] = Mask[I] ? A[I] : B[I];
}

CASE(where_tiles) {
  RandomArray<uint8_t> Mask(Size, 0, 2);
  RandomArray<float> A(Size), B(Size), Out(Size);
  measure(Out, [&] {
    chooseInTiles<<<Size / 1024, 128>>>(reinterpret_cast<bool *>(Mask.data()),
                                        A, B, Out, Size - 5);
  });
}

__global__ void stepWithMomentum(float *Weights, float *Velocity,
                                 const float *Gradient, float *Average,
                                 float Rate, int N) {
  EACH(I, N) {
    Velocity[I] = 0.9f * Velocity[I] + Gradient[I];
    Weights[I] -= Rate * Velocity[I];
    Average[I] += 0.01f * (Weights[I] - Average[I]);
  }
}

CASE(momentum_average) {
  RandomArray<float> W(Size), V(Size), G(Size), A(Size);
  measure(A, [&] { stepWithMomentum<<<1024, 256>>>(W, V, G, A, 1e-3f, Size); });
}

__global__ void splitProduct(const float *Gradient, const float *A,
                             const float *B, float *ForA, float *ForB, int N) {
  EACH(I, N) {
    ForA[I] = Gradient[I] * B[I];
    ForB[I] = Gradient[I] * A[I];
  }
}

CASE(product_backward) {
  RandomArray<float> G(Size), A(Size), B(Size), X(Size), Y(Size);
  measure(Y, [&] { splitProduct<<<4096, 256>>>(G, A, B, X, Y, Size); });
}

__global__ void leapfrog(double *Place, double *Speed, const double *Force,
                         double Step, int N) {
  EACH(I, N) {
    Speed[I] += Step * Force[I];
    Place[I] += Step * Speed[I];
  }
}

CASE(leapfrog_double) {
  constexpr int N = Size / 2;
  RandomArray<double> X(N), V(N), F(N);
  measure(X, [&] { leapfrog<<<N / 256, 256>>>(X, V, F, 1e-3, N); });
}

__global__ void multiplySparseRows(const int *Lengths, const int *Columns,
                                   const float *Values, const float *X,
                                   float *Y) {
  int Row = blockIdx.x * 8 + threadIdx.x / 32;
  float Sum = 0;
  for (int I = Row * 160 + threadIdx.x % 32; I < Row * 160 + Lengths[Row];
       I += 32)
    Sum += Values[I] * X[Columns[I]];
  Sum = warpSum(Sum);
  if (threadIdx.x % 32 == 0)
    Y[Row] = Sum;
}

CASE(sparse_warp_rows) {
  constexpr int Rows = 1 << 17;
  RandomArray<int> Lengths(Rows, 20, 160), Columns(160 * Rows, 0, 4096);
  RandomArray<float> Values(160 * Rows), X(4096), Y(Rows);
  measure(Y, [&] {
    multiplySparseRows<<<Rows / 8, 256>>>(Lengths, Columns, Values, X, Y);
  });
}

__global__ void selectRows(const half *Table, const int64_t *Rows, half *Out,
                           int64_t Width) {
  const half *From = Table + Rows[blockIdx.x] * Width;
  for (int64_t I = threadIdx.x; I < Width; I += blockDim.x)
    Out[blockIdx.x * Width + I] = From[I];
}

CASE(select_rows_int64) {
  RandomArray<half> Table(Size), Out(2 * Size);
  RandomArray<int64_t> Rows(Size / 384, 0, Size / 768);
  measure(Out, [&] { selectRows<<<Size / 384, 128>>>(Table, Rows, Out, 768); });
}

__global__ void __launch_bounds__(128)
    multiplyCopiedTiles(const half *A, const half *B, float *C, int Side) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) half Left[64][72], Right[64][72];
  int Top = threadIdx.x / 64 * 32, First = threadIdx.x / 32 % 2 * 32;
  fragment<accumulator, 16, 16, 16, float> Sums[2][2];
  for (int I = 0; I < 4; ++I)
    fill_fragment(Sums[I / 2][I % 2], 0);
  for (int Start = 0; Start < Side; Start += 64) {
    for (int I = threadIdx.x; I < 512; I += 128) {
      int Row = I / 8, K = I % 8 * 8;
      __pipeline_memcpy_async(
          &Left[Row][K], A + (blockIdx.y * 64 + Row) * Side + Start + K, 16);
      __pipeline_memcpy_async(
          &Right[Row][K], B + (Start + Row) * Side + blockIdx.x * 64 + K, 16);
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    for (int K = 0; K < 64; K += 16)
      for (int I = 0; I < 2; ++I) {
        fragment<matrix_a, 16, 16, 16, half, row_major> X;
        load_matrix_sync(X, &Left[Top + 16 * I][K], 72);
        for (int J = 0; J < 2; ++J) {
          fragment<matrix_b, 16, 16, 16, half, row_major> Y;
          load_matrix_sync(Y, &Right[K][First + 16 * J], 72);
          mma_sync(Sums[I][J], X, Y, Sums[I][J]);
        }
      }
    __syncthreads();
  }
  C += (blockIdx.y * 64 + Top) * Side + blockIdx.x * 64 + First;
  for (int I = 0; I < 4; ++I)
    store_matrix_sync(C + I / 2 * 16 * Side + I % 2 * 16, Sums[I / 2][I % 2],
                      Side, mem_row_major);
}

CASE(gemm_wmma_copies) {
  RandomArray<half> A(Size / 4), B(Size / 4);
  DeviceArray<float> C(Size / 4);
  measure(C,
          [&] { multiplyCopiedTiles<<<dim3(32, 32), 128>>>(A, B, C, 2048); });
}

__global__ void blurColumns(const float *In, float *Out, int Width,
                            int Height) {
  int X = blockIdx.x * blockDim.x + threadIdx.x, Y = blockIdx.y;
  float Sum = 0;
  int Count = 0;
#pragma unroll
  for (int DY = -1; DY <= 1; ++DY)
#pragma unroll
    for (int DX = -3; DX <= 3; ++DX)
      if (Y + DY >= 0 && Y + DY < Height && X + DX >= 0 && X + DX < Width) {
        Sum += In[(Y + DY) * Width + X + DX];
        ++Count;
      }
  Out[Y * Width + X] = Sum / Count;
}

CASE(box_guarded) {
  RandomArray<float> In(Size), Out(Size);
  measure(Out,
          [&] { blurColumns<<<dim3(16, 4096), 256>>>(In, Out, 4096, 4096); });
}

__global__ void divergeInRows(const double *P, const double *Q, double *Out,
                              int Width) {
  int Row = blockIdx.x * 8 + threadIdx.x / 32;
  double Sum = 0;
  for (int I = threadIdx.x % 32; I < Width; I += 32)
    Sum += P[Row * Width + I] * log(P[Row * Width + I] / Q[Row * Width + I]);
  Sum = acrossWarp(Sum, [](double A, double B) { return A + B; });
  if (threadIdx.x % 32 == 0)
    Out[Row] = Sum;
}

CASE(divergence_double) {
  RandomArray<double> P(Size, 0.1, 1), Q(Size, 0.1, 1), Out(1 << 16);
  measure(Out, [&] { divergeInRows<<<1 << 13, 256>>>(P, Q, Out, 250); });
}

__global__ void addToNodes(const float *Messages, const int64_t *Targets,
                           float *Nodes, int Width) {
  int64_t Edge = blockIdx.x * blockDim.y + threadIdx.y;
  for (int I = threadIdx.x; I < Width; I += blockDim.x)
    atomicAdd(Nodes + Targets[Edge] * Width + I, Messages[Edge * Width + I]);
}

CASE(messages_atomics) {
  constexpr int Edges = 1 << 17;
  RandomArray<float> Messages(Edges * 96), Nodes(Edges / 4 * 96);
  RandomArray<int64_t> Targets(Edges, 0, Edges / 4);
  measure(Nodes, [&] {
    addToNodes<<<Edges / 8, dim3(32, 8)>>>(Messages, Targets, Nodes, 96);
  });
}

__global__ void __launch_bounds__(256)
    transposeBatches(const half *In, half *Out, int Rows, int Columns) {
  __shared__ half Tile[64][66];
  size_t Batch = size_t(blockIdx.z) * Rows * Columns;
  int Top = blockIdx.y * 64, Left = blockIdx.x * 64;
  for (int I = threadIdx.x; I < 4096; I += 256)
    if (Top + I / 64 < Rows && Left + I % 64 < Columns)
      Tile[I / 64][I % 64] =
          In[Batch + (Top + I / 64) * Columns + Left + I % 64];
  __syncthreads();
  for (int I = threadIdx.x; I < 4096; I += 256)
    if (Top + I % 64 < Rows && Left + I / 64 < Columns)
      Out[Batch + (Left + I / 64) * Rows + Top + I % 64] = Tile[I % 64][I / 64];
}

CASE(transpose_batches) {
  RandomArray<half> In(2 * Size), Out(2 * Size);
  measure(Out, [&] {
    transposeBatches<<<dim3(16, 8, 64), 256>>>(In, Out, 500, 1000);
  });
}
