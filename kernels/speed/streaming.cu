// Kernels that mostly move memory: streaming, indexing, stencils and atomics.

#include "speed.h"
#include <cstdint>
#include <cuda_fp16.h>

constexpr int Size = 1 << 25, Grid = 2048;

__global__ void axpy(int N, float A, const float *X, const float *Y, float *Z) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += gridDim.x * blockDim.x)
    Z[I] = A * X[I] + Y[I];
}

CASE(axpy) {
  RandomArray<float> X(Size), Y(Size), Z(Size);
  measure(Z, [&] { axpy<<<Grid, 256>>>(Size, 2, X, Y, Z); });
}

__global__ void triad(const float4 *__restrict__ X,
                      const float4 *__restrict__ Y, float4 *__restrict__ Z) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  float4 A = X[I], B = Y[I];
  Z[I] = {A.x + 3 * B.x, A.y + 3 * B.y, A.z + 3 * B.z, A.w + 3 * B.w};
}

CASE(triad_float4) {
  RandomArray<float> X(Size), Y(Size), Z(Size);
  auto Vectors = [](float *P) { return reinterpret_cast<float4 *>(P); };
  measure(Z, [&] {
    triad<<<blocksFor(Size / 4), 256>>>(Vectors(X), Vectors(Y), Vectors(Z));
  });
}

__global__ void gelu(int64_t N, const half *__restrict__ X,
                     half *__restrict__ Y) {
  for (int64_t I = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; I < N;
       I += int64_t(gridDim.x) * blockDim.x) {
    float V = X[I];
    Y[I] = 0.5f * V * (1 + tanhf(0.79788456f * (V + 0.044715f * V * V * V)));
  }
}

CASE(gelu_half) {
  RandomArray<half> X(Size, -4, 4), Y(Size);
  measure(Y, [&] { gelu<<<Grid, 256>>>(Size, X, Y); });
}

__global__ void adam(int N, float *Weights, const float *Gradients, float *Mean,
                     float *Variance, float Rate) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I >= N)
    return;
  Mean[I] = 0.9f * Mean[I] + 0.1f * Gradients[I];
  Variance[I] = 0.999f * Variance[I] + 0.001f * Gradients[I] * Gradients[I];
  Weights[I] -= Rate * Mean[I] / (sqrtf(Variance[I]) + 1e-8f);
}

CASE(adam) {
  RandomArray<float> W(Size), G(Size), M(Size), V(Size, 0, 1);
  measure(W, [&] { adam<<<blocksFor(Size), 256>>>(Size, W, G, M, V, 0.1f); });
}

__global__ void transpose(const float *In, float *Out, int N) {
  __shared__ float Tile[32][33];
  for (int Y = threadIdx.y; Y < 32; Y += 8)
    Tile[Y][threadIdx.x] =
        In[(blockIdx.y * 32 + Y) * N + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  for (int Y = threadIdx.y; Y < 32; Y += 8)
    Out[(blockIdx.x * 32 + Y) * N + blockIdx.y * 32 + threadIdx.x] =
        Tile[threadIdx.x][Y];
}

CASE(transpose) {
  constexpr int N = 4096;
  RandomArray<float> In(N * N), Out(N * N);
  measure(Out, [&] {
    transpose<<<dim3(N / 32, N / 32), dim3(32, 8)>>>(In, Out, N);
  });
}

__global__ void upsample(int64_t N, int64_t Channels, int64_t Height,
                         int64_t Width, const float *In, float *Out) {
  for (int64_t I = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; I < N;
       I += int64_t(gridDim.x) * blockDim.x) {
    int64_t X = I % Width, Y = I / Width % Height;
    int64_t C = I / Width / Height % Channels;
    int64_t Batch = I / Width / Height / Channels;
    Out[I] = In[((Batch * Channels + C) * (Height / 2) + Y / 2) * (Width / 2) +
                X / 2];
  }
}

CASE(index_int64) {
  constexpr int N = 12 * 48 * 200 * 200;
  RandomArray<float> In(N / 4), Out(N);
  measure(Out, [&] { upsample<<<Grid, 256>>>(N, 48, 200, 200, In, Out); });
}

struct Layout {
  int Rank;
  int64_t Sizes[8], Strides[8];
};

__global__ void copyStrided(Layout From, const float *In, float *Out) {
  int64_t I = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  int64_t Rest = I, Offset = 0;
  for (int D = From.Rank - 1; D >= 0; --D) {
    Offset += Rest % From.Sizes[D] * From.Strides[D];
    Rest /= From.Sizes[D];
  }
  Out[I] = In[Offset];
}

CASE(struct_parameter) {
  constexpr int N = 24 * 40 * 96 * 128;
  RandomArray<float> In(N), Out(N);
  Layout From = {4, {24, 40, 96, 128}, {128, 24 * 96 * 128, 24 * 128, 1}};
  measure(Out, [&] { copyStrided<<<N / 256, 256>>>(From, In, Out); });
}

__global__ void multiplySparse(int Rows, const int *Starts, const int *Columns,
                               const float *Values, const float *X, float *Y) {
  int Row = blockIdx.x * blockDim.x + threadIdx.x;
  if (Row >= Rows)
    return;
  float Sum = 0;
  for (int I = Starts[Row]; I < Starts[Row + 1]; ++I)
    Sum += Values[I] * X[Columns[I]];
  Y[Row] = Sum;
}

CASE(sparse_matrix_vector) {
  constexpr int Rows = 1 << 19;
  std::vector<int> Starts = {0};
  for (int Length : randomValues<int>(Rows, 4, 32))
    Starts.push_back(Starts.back() + Length);
  DeviceArray<int> RowStarts(Starts);
  RandomArray<int> Columns(Starts.back(), 0, Rows);
  RandomArray<float> Values(Starts.back()), X(Rows), Y(Rows);
  measure(Y, [&] {
    multiplySparse<<<Rows / 256, 256>>>(Rows, RowStarts, Columns, Values, X, Y);
  });
}

__global__ void diffuse(const double *In, double *Out, int N) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  if (X == 0 || Y == 0 || X >= N - 1 || Y >= N - 1)
    return;
  for (int Z = 1; Z < N - 1; ++Z) {
    int I = (Z * N + Y) * N + X;
    Out[I] = 0.4 * In[I] + 0.1 * (In[I - 1] + In[I + 1] + In[I - N] +
                                  In[I + N] + In[I - N * N] + In[I + N * N]);
  }
}

CASE(stencil_3d) {
  constexpr int N = 320;
  RandomArray<double> In(N * N * N), Out(N * N * N);
  measure(Out,
          [&] { diffuse<<<dim3(N / 32, N / 8), dim3(32, 8)>>>(In, Out, N); });
}

__global__ void convolve(const float *__restrict__ In,
                         const float *__restrict__ Filter,
                         float *__restrict__ Out, int N, int Radius) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  float Sum = 0;
  for (int V = -Radius; V <= Radius; ++V)
    for (int U = -Radius; U <= Radius; ++U)
      Sum += In[min(max(Y + V, 0), N - 1) * N + min(max(X + U, 0), N - 1)] *
             Filter[(V + Radius) * (2 * Radius + 1) + U + Radius];
  Out[Y * N + X] = Sum;
}

CASE(convolution_2d) {
  constexpr int N = 2048;
  RandomArray<float> In(N * N), Filter(81), Out(N * N);
  measure(Out, [&] {
    convolve<<<dim3(N / 32, N / 8), dim3(32, 8)>>>(In, Filter, Out, N, 4);
  });
}

__global__ void histogram(int N, const unsigned char *Bytes, unsigned *Bins) {
  __shared__ unsigned Counts[256];
  Counts[threadIdx.x] = 0;
  __syncthreads();
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += gridDim.x * blockDim.x)
    atomicAdd(&Counts[Bytes[I]], 1);
  __syncthreads();
  atomicAdd(&Bins[threadIdx.x], Counts[threadIdx.x]);
}

CASE(histogram) {
  RandomArray<unsigned char> Bytes(4 * Size, 0, 256);
  DeviceArray<unsigned> Bins(256);
  measure(Bins, [&] { histogram<<<Grid, 256>>>(4 * Size, Bytes, Bins); });
}

__global__ void scatterAdd(int N, int Width, const int64_t *Rows,
                           const float *In, float *Out) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < N)
    atomicAdd(&Out[Rows[I / Width] * Width + I % Width], In[I]);
}

CASE(scatter_add) {
  constexpr int Width = 64, Targets = 10000;
  RandomArray<int64_t> Rows(Size / Width, 0, Targets);
  RandomArray<float> In(Size), Out(Targets * Width);
  measure(Out, [&] {
    scatterAdd<<<blocksFor(Size), 256>>>(Size, Width, Rows, In, Out);
  });
}
