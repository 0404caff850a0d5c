// Statistics, gradients and recurrences, as training loops need them.

#include "speed.h"
#include <cfloat>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

constexpr int Size = 1 << 24;

__device__ float sumOverBlock(float Value) {
  __shared__ float Parts[32];
  for (int Step = warpSize / 2; Step > 0; Step /= 2)
    Value += __shfl_down_sync(0xffffffff, Value, Step);
  __syncthreads();
  if (threadIdx.x % warpSize == 0)
    Parts[threadIdx.x / warpSize] = Value;
  __syncthreads();
  float Sum = 0;
  for (int I = 0; I < blockDim.x / warpSize; ++I)
    Sum += Parts[I];
  return Sum;
}

__global__ void normaliseGroups(const float *In, const float *Scales,
                                float *Out, int Channels, int Area,
                                int Groups) {
  int Count = Channels / Groups * Area;
  In += size_t(blockIdx.x) * Count;
  Out += size_t(blockIdx.x) * Count;
  float Sum = 0, Squares = 0;
  for (int I = threadIdx.x; I < Count; I += blockDim.x) {
    Sum += In[I];
    Squares += In[I] * In[I];
  }
  float Mean = sumOverBlock(Sum) / Count;
  float Factor = rsqrtf(sumOverBlock(Squares) / Count - Mean * Mean + 1e-5f);
  for (int I = threadIdx.x; I < Count; I += blockDim.x)
    Out[I] = (In[I] - Mean) * Factor *
             Scales[blockIdx.x % Groups * (Channels / Groups) + I / Area];
}

CASE(group_norm) {
  RandomArray<float> In(Size), Scales(256), Out(Size);
  measure(Out, [&] {
    normaliseGroups<<<Size / 2048, 256>>>(In, Scales, Out, 256, 256, 32);
  });
}

__global__ void normBackward(const nv_bfloat16 *Above, const nv_bfloat16 *In,
                             const nv_bfloat16 *Weights, nv_bfloat16 *Out,
                             int Width) {
  auto Warp = cg::tiled_partition<32>(cg::this_thread_block());
  int Row = blockIdx.x * Warp.meta_group_size() + Warp.meta_group_rank();
  float Mean = 0, Slope = 0;
  for (int I = Warp.thread_rank(); I < Width; I += Warp.size()) {
    float Gradient = float(Above[Row * Width + I]) * float(Weights[I]);
    Mean += Gradient;
    Slope += Gradient * float(In[Row * Width + I]);
  }
  Mean = cg::reduce(Warp, Mean, cg::plus<float>()) / Width;
  Slope = cg::reduce(Warp, Slope, cg::plus<float>()) / Width;
  for (int I = Warp.thread_rank(); I < Width; I += Warp.size())
    Out[Row * Width + I] = float(Above[Row * Width + I]) * float(Weights[I]) -
                           Mean - float(In[Row * Width + I]) * Slope;
}

CASE(norm_backward_bf16) {
  RandomArray<nv_bfloat16> Above(Size), In(Size), Weights(1024), Out(Size);
  measure(Out, [&] {
    normBackward<<<Size / 1024 / 8, 256>>>(Above, In, Weights, Out, 1024);
  });
}

__global__ void causalSoftmax(const float *In, float *Out, int Length,
                              float Scale) {
  int Row = blockIdx.x * blockDim.y + threadIdx.y, Last = Row % Length;
  const float *Scores = In + size_t(Row) * Length;
  float Largest = -FLT_MAX, Sum = 0;
  for (int I = threadIdx.x; I <= Last; I += 32) {
    float Before = Largest;
    Largest = fmaxf(Largest, Scores[I]);
    Sum = Sum * expf(Scale * (Before - Largest)) +
          expf(Scale * (Scores[I] - Largest));
  }
  float Top = acrossWarp(Largest, [](float A, float B) { return fmaxf(A, B); });
  Sum = acrossWarp(Sum * expf(Scale * (Largest - Top)),
                   [](float A, float B) { return A + B; });
  for (int I = threadIdx.x; I < Length; I += 32)
    Out[size_t(Row) * Length + I] =
        I <= Last ? expf(Scale * (Scores[I] - Top)) / Sum : 0;
}

CASE(softmax_causal) {
  RandomArray<float> In(Size, -5, 5), Out(Size);
  measure(Out, [&] {
    causalSoftmax<<<Size / 1024 / 4, dim3(32, 4)>>>(In, Out, 1024, 0.125f);
  });
}

__global__ void softmaxChannels(const float *In, float *Out, int64_t Channels,
                                int64_t Area) {
  int64_t I = blockIdx.x * int64_t(blockDim.x) + threadIdx.x;
  int64_t First = I / Area * Channels * Area + I % Area;
  float Largest = -INFINITY, Sum = 0;
  for (int64_t C = 0; C < Channels; ++C)
    Largest = max(Largest, In[First + C * Area]);
  for (int64_t C = 0; C < Channels; ++C)
    Sum += expf(In[First + C * Area] - Largest);
  for (int64_t C = 0; C < Channels; ++C)
    Out[First + C * Area] = In[First + C * Area] - Largest - logf(Sum);
}

CASE(softmax_channels) {
  RandomArray<float> In(21 << 20), Out(21 << 20);
  measure(Out, [&] { softmaxChannels<<<4096, 256>>>(In, Out, 21, 4096); });
}

__global__ void sumInTree(const float *In, float *Out, unsigned N) {
  extern __shared__ float Sums[];
  unsigned T = threadIdx.x, I = blockIdx.x * blockDim.x * 2 + T;
  Sums[T] = (I < N ? In[I] : 0) + (I + blockDim.x < N ? In[I + blockDim.x] : 0);
  __syncthreads();
  for (unsigned Step = blockDim.x / 2; Step > 0; Step >>= 1) {
    if (T < Step)
      Sums[T] += Sums[T + Step];
    __syncthreads();
  }
  if (T == 0)
    Out[blockIdx.x] = Sums[0];
}

CASE(sum_tree) {
  RandomArray<float> In(2 * Size), Out(Size / 256);
  measure(Out,
          [&] { sumInTree<<<Size / 256, 256, 1024>>>(In, Out, 2 * Size); });
}

__global__ void columnMoments(const float *In, double *Out, int Rows,
                              int Columns) {
  int Column = blockIdx.x * blockDim.x + threadIdx.x;
  double Sum = 0, Squares = 0;
  for (int Row = blockIdx.y; Row < Rows; Row += gridDim.y) {
    float Value = In[Row * Columns + Column];
    if (!isnan(Value)) {
      Sum += Value;
      Squares += double(Value) * Value;
    }
  }
  atomicAdd(&Out[Column], Sum);
  atomicAdd(&Out[Columns + Column], Squares);
}

CASE(column_moments) {
  RandomArray<float> In(2 * Size);
  DeviceArray<double> Out(2048);
  measure(Out, [&] {
    columnMoments<<<dim3(4, 256), 256>>>(In, Out, 2 * Size / 1024, 1024);
  });
}

__device__ float logistic(float X) { return 1 / (1 + expf(-X)); }

__global__ void stepMemory(const half *Gates, const half *Cells, half *Out,
                           int Width, int N) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += blockDim.x * gridDim.x) {
    const half *Mine = Gates + I / Width * 4 * Width + I % Width;
    float Cell = logistic(Mine[Width]) * float(Cells[I]) +
                 logistic(Mine[0]) * tanhf(Mine[2 * Width]);
    Out[I] = logistic(Mine[3 * Width]) * tanhf(Cell);
    Out[N + I] = Cell;
  }
}

CASE(lstm_cell) {
  constexpr int N = Size / 2;
  RandomArray<half> Gates(4 * N, -3, 3), Cells(N), Out(2 * N);
  measure(Out, [&] { stepMemory<<<4096, 256>>>(Gates, Cells, Out, 512, N); });
}

__global__ void scanStates(const float *__restrict__ In,
                           const float *__restrict__ Decays,
                           const float *__restrict__ Mix,
                           float *__restrict__ Out, int Length, int Width) {
  constexpr int States = 16;
  int Channel = blockIdx.x * blockDim.x + threadIdx.x;
  float State[States] = {};
  for (int T = 0; T < Length; ++T) {
    float X = In[T * Width + Channel], Step = log1pf(__expf(X)), Sum = 0;
    for (int S = 0; S < States; ++S) {
      State[S] = State[S] * __expf(Step * Decays[Channel * States + S]) +
                 Step * Mix[T * 2 * States + S] * X;
      Sum += State[S] * Mix[(T * 2 + 1) * States + S];
    }
    Out[T * Width + Channel] = Sum;
  }
}

CASE(selective_scan) {
  constexpr int Width = 1 << 17, Length = Size / Width;
  RandomArray<float> In(Size), Decays(16 * Width, -2, -1), Mix(32 * Length),
      Out(Size);
  measure(Out, [&] {
    scanStates<<<Width / 128, 128>>>(In, Decays, Mix, Out, Length, Width);
  });
}

template <typename T>
__global__ void focalLoss(int N, const T *Scores, const int64_t *Labels, T *Out,
                          int Classes, T Power, T Balance) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += blockDim.x * gridDim.x) {
    T Chance = 1. / (1. + exp(-Scores[I]));
    if (Labels[I / Classes] == I % Classes)
      Out[I] = -Balance * pow(1 - Chance, Power) * log(max(Chance, FLT_MIN));
    else
      Out[I] =
          (Balance - 1) * pow(Chance, Power) * log(max(1 - Chance, FLT_MIN));
  }
}

CASE(focal_loss) {
  RandomArray<float> Scores(Size, -4, 4), Out(Size);
  RandomArray<int64_t> Labels(Size / 64, 0, 64);
  measure(Out, [&] {
    focalLoss<float><<<4096, 512>>>(Size, Scores, Labels, Out, 64, 2, 0.25f);
  });
}

__global__ void sampleBackward(const float *Above, const float2 *Places,
                               float *Out, int Channels, int Side, int N) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  float X = (Places[I].x + 1) * Side / 2, Y = (Places[I].y + 1) * Side / 2;
  int Left = floorf(X), Top = floorf(Y);
  for (int C = 0; C < Channels; ++C)
    for (int V = Top; V <= Top + 1; ++V)
      for (int U = Left; U <= Left + 1; ++U)
        if (U >= 0 && U < Side && V >= 0 && V < Side)
          atomicAdd(&Out[(C * Side + V) * Side + U],
                    Above[C * N + I] * (1 - fabsf(X - U)) * (1 - fabsf(Y - V)));
}

CASE(grid_sample_backward) {
  constexpr int N = 1 << 18;
  RandomArray<float> Above(16 * N), Places(2 * N), Out(16 * 256 * 256);
  measure(Out, [&] {
    sampleBackward<<<N / 256, 256>>>(Above, (float2 *)Places.data(), Out, 16,
                                     256, N);
  });
}
