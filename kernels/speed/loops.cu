// Loops that count in other ways than from zero up to a parameter.

#include "speed.h"

constexpr int Size = 1 << 25, Blocks = 1056;

/// A grid-stride loop whose step is signed, which lets nvcc unroll it.
#define EACH_SIGNED(I, N)                                                      \
  for (int I = blockIdx.x * blockDim.x + threadIdx.x,                          \
           Stride = blockDim.x * gridDim.x;                                    \
       I < (N); I += Stride)

static __device__ void storeWarpSum(float *Sums, float Value) {
  Value = warpSum(Value);
  if (threadIdx.x % 32 == 0)
    Sums[(blockIdx.x * blockDim.x + threadIdx.x) / 32] = Value;
}

__global__ void discountRewards(const float *__restrict__ Rewards,
                                float *__restrict__ Returns, int Steps,
                                int Agents) {
  int Agent = blockIdx.x * blockDim.x + threadIdx.x;
  float Return = 0;
  for (int Step = Steps - 1; Step >= 0; --Step) {
    Return = 0.99f * Return + Rewards[Step * Agents + Agent];
    Returns[Step * Agents + Agent] = Return;
  }
}

CASE(discounted_returns) {
  constexpr int Steps = 1024, Agents = Size / Steps;
  RandomArray<float> Rewards(Size);
  DeviceArray<float> Returns(Size);
  measure(Returns, [&] {
    discountRewards<<<blocksFor(Agents), 256>>>(Rewards, Returns, Steps,
                                                Agents);
  });
}

constexpr int Frames = 1000, Pixels = 1 << 15;

__global__ void averageFrames(const float *In, float *Out) {
  int Pixel = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int Frame = 0; Frame < Frames; ++Frame)
    Sum += In[Frame * Pixels + Pixel];
  Out[Pixel] = Sum / Frames;
}

CASE(frame_average) {
  RandomArray<float> In(Size);
  DeviceArray<float> Out(Pixels);
  measure(Out, [&] { averageFrames<<<blocksFor(Pixels), 256>>>(In, Out); });
}

__global__ void integrateArctangent(float *Sums, int Steps, float Width) {
  float Sum = 0;
  EACH_SIGNED(I, Steps) {
    float X = (I + 0.5f) * Width;
    Sum += 4 / (1 + X * X);
  }
  storeWarpSum(Sums, Sum * Width);
}

CASE(midpoint_rule) {
  constexpr int Steps = 1 << 28;
  DeviceArray<float> Sums(Blocks * 8);
  measure(Sums, [&] {
    integrateArctangent<<<Blocks, 256>>>(Sums, Steps, 1.0f / Steps);
  });
}

__global__ void sumInsideMargins(const float *In, float *Sums, int N,
                                 int Margin) {
  float Sum = 0;
  EACH_SIGNED(I, N) {
    if (int Column = I & 1023; Column >= Margin && Column < 1024 - Margin)
      Sum += In[I];
  }
  storeWarpSum(Sums, Sum);
}

CASE(sum_inside_margins) {
  RandomArray<float> In(Size);
  DeviceArray<float> Sums(Blocks * 8);
  measure(Sums, [&] { sumInsideMargins<<<Blocks, 256>>>(In, Sums, Size, 4); });
}

__global__ void sumUnderPragma(const float *In, float *Sums, int N) {
  float Sum = 0;
#pragma unroll 4
  EACH_SIGNED(I, N) { Sum += In[I]; }
  storeWarpSum(Sums, Sum);
}

CASE(sum_under_pragma) {
  RandomArray<float> In(Size);
  DeviceArray<float> Sums(Blocks * 8);
  measure(Sums, [&] { sumUnderPragma<<<Blocks, 256>>>(In, Sums, Size); });
}
