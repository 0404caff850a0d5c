// Kernels whose threads each hold a few items in registers, with a test of each
// item's index.

#include "speed.h"
#include <cfloat>
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

constexpr int Size = 1 << 24;

template <int Each>
__global__ void differentiateSoftmax(const half *Gradient, const half *Y,
                                     half *Out, int Stride, int Width) {
  int Offset = (blockIdx.x * blockDim.y + threadIdx.y) * Stride + threadIdx.x;
  Gradient += Offset;
  Y += Offset;
  Out += Offset;
  float Products[Each], Shares[Each], Sum = 0;
#pragma unroll
  for (int K = 0; K < Each; ++K) {
    bool IsInside = int(threadIdx.x) + 32 * K < Width;
    Shares[K] = IsInside ? float(Y[32 * K]) : 0;
    Sum += Products[K] = IsInside ? float(Gradient[32 * K]) * Shares[K] : 0;
  }
  Sum = warpSum(Sum);
#pragma unroll
  for (int K = 0; K < Each; ++K)
    if (int(threadIdx.x) + 32 * K < Width)
      Out[32 * K] = Products[K] - Shares[K] * Sum;
}

CASE(softmax_backward_warp) {
  RandomArray<half> G(Size), Y(Size), Out(Size);
  measure(Out, [&] {
    differentiateSoftmax<16><<<Size / 2048, dim3(32, 4)>>>(G, Y, Out, 512, 500);
  });
}

template <int Each>
__global__ void scaleToBytes(const __nv_bfloat16 *In, int8_t *Out,
                             float *Scales, int Width) {
  size_t Row = blockIdx.x * 4 + threadIdx.x / 32;
  int Lane = threadIdx.x % 32;
  float Values[Each], Largest = 0;
#pragma unroll
  for (int K = 0; K < Each; ++K)
    if (int I = Lane + 32 * K; I < Width) {
      Values[K] = In[Row * Width + I];
      Largest = fmaxf(Largest, fabsf(Values[K]));
    }
  Largest = warpMax(Largest);
  if (Lane == 0)
    Scales[Row] = Largest;
  float Scale = 127 / Largest;
#pragma unroll
  for (int K = 0; K < Each; ++K)
    if (int I = Lane + 32 * K; I < Width)
      Out[Row * Width + I] = __float2int_rn(Values[K] * Scale);
}

CASE(quantise_guarded) {
  RandomArray<__nv_bfloat16> In(2 * Size);
  DeviceArray<int8_t> Out(2 * Size);
  DeviceArray<float> Scales(Size / 256);
  measure(Out, [&] {
    scaleToBytes<32><<<Size / 2000, 128>>>(In, Out, Scales, 1000);
  });
}

template <int Each>
__global__ void __launch_bounds__(256)
    normaliseByBlock(const float *In, const float *Gain, float *Out,
                     int Width) {
  __shared__ float Parts[8];
  float Values[Each], Squares = 0;
#pragma unroll
  for (int K = 0; K < Each; ++K) {
    int I = threadIdx.x + 256 * K;
    Values[K] = I < Width ? In[blockIdx.x * Width + I] : 0;
    Squares += Values[K] * Values[K];
  }
  Parts[threadIdx.x / 32] = warpSum(Squares);
  __syncthreads();
  Squares = 0;
  for (float Part : Parts)
    Squares += Part;
  float Scale = rsqrtf(Squares / Width + 1e-6f);
#pragma unroll
  for (int K = 0; K < Each; ++K)
    if (int I = threadIdx.x + 256 * K; I < Width)
      Out[blockIdx.x * Width + I] = Values[K] * Scale * Gain[I];
}

CASE(rms_norm_guarded) {
  RandomArray<float> In(Size), Gain(5000), Out(Size);
  measure(Out, [&] {
    normaliseByBlock<20><<<Size / 5000, 256>>>(In, Gain, Out, 5000);
  });
}

template <int Rows, int Each>
__global__ void logSoftmaxOfPairs(const float *In, float *Out, int Count,
                                  int Width) {
  int First = (blockIdx.x * blockDim.y + threadIdx.y) * Rows;
  float Values[Rows][Each], Shifts[Rows];
#pragma unroll
  for (int Row = 0; Row < Rows; ++Row) {
    int Limit = First + Row < Count ? Width : 0;
    float Largest = -FLT_MAX, Sum = 0;
#pragma unroll
    for (int K = 0; K < Each; ++K) {
      int I = threadIdx.x + 32 * K;
      Values[Row][K] = I < Limit ? In[(First + Row) * Width + I] : -INFINITY;
      Largest = fmaxf(Largest, Values[Row][K]);
    }
    Largest = warpMax(Largest);
#pragma unroll
    for (float Value : Values[Row])
      Sum += expf(Value - Largest);
    Shifts[Row] = Largest + logf(warpSum(Sum));
  }
#pragma unroll
  for (int Row = 0; Row < Rows && First + Row < Count; ++Row)
#pragma unroll
    for (int K = 0; K < Each; ++K)
      if (int I = threadIdx.x + 32 * K; I < Width)
        Out[(First + Row) * Width + I] = Values[Row][K] - Shifts[Row];
}

CASE(log_softmax_pairs) {
  RandomArray<float> In(Size), Out(Size);
  measure(Out, [&] {
    logSoftmaxOfPairs<2, 8>
        <<<Size / 2048, dim3(32, 4)>>>(In, Out, Size / 256, 250);
  });
}

template <int Each>
__global__ void accumulateStripes(const int *In, int *Out, int64_t N) {
  int64_t Start = (int64_t(blockIdx.x) * blockDim.y + threadIdx.y) * 32 * Each +
                  threadIdx.x;
  int Values[Each], Total = 0;
#pragma unroll
  for (int K = 0; K < Each; ++K)
    Values[K] = Start + 32 * K < N ? In[Start + 32 * K] : 0;
#pragma unroll
  for (int &Value : Values) {
    for (int Step = 1; Step < 32; Step *= 2)
      if (int Before = __shfl_up_sync(~0u, Value, Step); threadIdx.x >= Step)
        Value += Before;
    Value += Total;
    Total = __shfl_sync(~0u, Value, 31);
  }
#pragma unroll
  for (int K = 0; K < Each; ++K)
    if (Start + 32 * K < N)
      Out[Start + 32 * K] = Values[K];
}

CASE(scan_stripes) {
  RandomArray<int> In(Size, 0, 100), Out(Size);
  measure(Out, [&] {
    accumulateStripes<16><<<Size / 2048, dim3(32, 4)>>>(In, Out, Size - 3);
  });
}

template <int Each>
__global__ void centreDoubles(const double *In, double *Out, unsigned Width) {
  unsigned Row = (blockIdx.x * blockDim.y + threadIdx.y) * Width;
  double Values[Each], Sum = 0;
#pragma unroll
  for (unsigned K = 0; K < Each; ++K) {
    unsigned I = threadIdx.x + 32 * K;
    Sum += Values[K] = I < Width ? In[Row + I] : 0;
  }
  Sum = acrossWarp(Sum, [](double A, double B) { return A + B; }) / Width;
#pragma unroll
  for (unsigned K = 0; K < Each; ++K)
    if (unsigned I = threadIdx.x + 32 * K; I < Width)
      Out[Row + I] = Values[K] - Sum;
}

CASE(centre_double) {
  RandomArray<double> In(Size), Out(Size);
  measure(Out, [&] {
    centreDoubles<12><<<Size / 1500, dim3(32, 4)>>>(In, Out, 375);
  });
}
