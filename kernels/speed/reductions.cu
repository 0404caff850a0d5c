// Reductions, softmax and normalisation.

#include "speed.h"
#include <cuda_bf16.h>

constexpr int Rows = 8192, Columns = 4000;

struct Add {
  __device__ float operator()(float A, float B) const { return A + B; }
};

struct Larger {
  __device__ float operator()(float A, float B) const { return fmaxf(A, B); }
};

/// For blocks of 256 threads. Every thread gets the result.
template <typename Combine>
__device__ float acrossBlock(float Value, Combine Operation) {
  __shared__ float Partial[8];
  Value = acrossWarp(Value, Operation);
  __syncthreads();
  if (threadIdx.x % 32 == 0)
    Partial[threadIdx.x / 32] = Value;
  __syncthreads();
  Value = Partial[0];
  for (int I = 1; I < 8; ++I)
    Value = Operation(Value, Partial[I]);
  return Value;
}

__global__ void sumTree(int N, const float *In, float *Out) {
  extern __shared__ float Partial[];
  float Sum = 0;
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += gridDim.x * blockDim.x)
    Sum += In[I];
  Partial[threadIdx.x] = Sum;
  for (unsigned Half = blockDim.x / 2; Half > 0; Half /= 2) {
    __syncthreads();
    if (threadIdx.x < Half)
      Partial[threadIdx.x] += Partial[threadIdx.x + Half];
  }
  if (threadIdx.x == 0)
    Out[blockIdx.x] = Partial[0];
}

CASE(sum) {
  RandomArray<float> In(Rows * Columns), Out(1024);
  measure(Out, [&] { sumTree<<<1024, 256, 1024>>>(Rows * Columns, In, Out); });
}

__global__ void multiplyVector(int N, const float *__restrict__ Matrix,
                               const float *__restrict__ X, float *Y) {
  int Row = blockIdx.x * 8 + threadIdx.x / 32;
  float Sum = 0;
  for (int I = threadIdx.x % 32; I < N; I += 32)
    Sum += Matrix[Row * N + I] * X[I];
  Sum = acrossWarp(Sum, Add());
  if (threadIdx.x % 32 == 0)
    Y[Row] = Sum;
}

CASE(matrix_vector) {
  RandomArray<float> Matrix(Rows * Columns), X(Columns), Y(Rows);
  measure(Y, [&] { multiplyVector<<<Rows / 8, 256>>>(Columns, Matrix, X, Y); });
}

__global__ void argmaxOfColumns(int Height, int Width, const float *In,
                                int *Out) {
  int Column = blockIdx.x * blockDim.x + threadIdx.x, Best = 0;
  float Largest = -INFINITY;
  for (int Row = 0; Row < Height; ++Row)
    if (float Value = In[size_t(Row) * Width + Column]; Value > Largest) {
      Largest = Value;
      Best = Row;
    }
  Out[Column] = Best;
}

CASE(argmax) {
  constexpr int Height = 500, Width = 1 << 16;
  RandomArray<float> In(Height * Width);
  DeviceArray<int> Out(Width);
  measure(Out, [&] {
    argmaxOfColumns<<<Width / 256, 256>>>(Height, Width, In, Out);
  });
}

__global__ void softmax(int N, const float *In, float *Out) {
  In += size_t(blockIdx.x) * N;
  Out += size_t(blockIdx.x) * N;
  float Largest = -INFINITY, Sum = 0;
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    Largest = fmaxf(Largest, In[I]);
  Largest = acrossBlock(Largest, Larger());
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    Sum += expf(In[I] - Largest);
  Sum = acrossBlock(Sum, Add());
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    Out[I] = expf(In[I] - Largest) / Sum;
}

CASE(softmax) {
  RandomArray<float> In(Rows * Columns, -5, 5), Out(Rows * Columns);
  measure(Out, [&] { softmax<<<Rows, 256>>>(Columns, In, Out); });
}

/// One warp per row, in one pass.
__global__ void logSumExp(int N, const float *__restrict__ In, float *Out) {
  int Row = blockIdx.x * 8 + threadIdx.x / 32;
  float Largest = -INFINITY, Sum = 0;
  for (int I = threadIdx.x % 32; I < N; I += 32) {
    float Value = In[Row * N + I], Next = fmaxf(Largest, Value);
    Sum = Sum * expf(Largest - Next) + expf(Value - Next);
    Largest = Next;
  }
  float Overall = acrossWarp(Largest, Larger());
  Out[Row] = Overall + logf(acrossWarp(Sum * expf(Largest - Overall), Add()));
}

CASE(log_sum_exp) {
  RandomArray<float> In(Rows * Columns, -5, 5), Out(Rows);
  measure(Out, [&] { logSumExp<<<Rows / 8, 256>>>(Columns, In, Out); });
}

__global__ void layerNorm(int N, const float *__restrict__ In,
                          const float *__restrict__ Scale,
                          const float *__restrict__ Shift,
                          float *__restrict__ Out) {
  size_t Start = size_t(blockIdx.x) * N;
  float Sum = 0, Squares = 0;
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    Sum += In[Start + I];
  float Mean = acrossBlock(Sum, Add()) / N;
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    Squares += (In[Start + I] - Mean) * (In[Start + I] - Mean);
  float Factor = rsqrtf(acrossBlock(Squares, Add()) / N + 1e-5f);
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    Out[Start + I] = (In[Start + I] - Mean) * Factor * Scale[I] + Shift[I];
}

CASE(layer_norm) {
  RandomArray<float> In(Rows * Columns), Scale(Columns), Shift(Columns),
      Out(Rows * Columns);
  measure(Out,
          [&] { layerNorm<<<Rows, 256>>>(Columns, In, Scale, Shift, Out); });
}

__global__ void rmsNorm(int N, const nv_bfloat16 *In, const nv_bfloat16 *Scale,
                        nv_bfloat16 *Out) {
  float Squares = 0;
  for (int I = threadIdx.x; I < N; I += blockDim.x) {
    float Value = In[blockIdx.x * N + I];
    Squares += Value * Value;
  }
  float Factor = rsqrtf(acrossBlock(Squares, Add()) / N + 1e-5f);
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    Out[blockIdx.x * N + I] =
        float(In[blockIdx.x * N + I]) * Factor * float(Scale[I]);
}

CASE(rms_norm_bf16) {
  RandomArray<nv_bfloat16> In(Rows * Columns), Scale(Columns),
      Out(Rows * Columns);
  measure(Out, [&] { rmsNorm<<<Rows, 256>>>(Columns, In, Scale, Out); });
}
