// Layers of neural networks, as extensions to frameworks write them.

#include "speed.h"
#include <cfloat>
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

constexpr int Size = 1 << 24;

__global__ void foldColumns(int N, const float *Columns, int Height, int Width,
                            int Taps, int Pad, int Stride, int Rows, int Across,
                            float *Image) {
  EACH(I, N) {
    int W = I % Width + Pad, H = I / Width % Height + Pad;
    int C = I / (Width * Height);
    int Left = W < Taps ? 0 : (W - Taps) / Stride + 1;
    int Right = min(W / Stride + 1, Across);
    int Top = H < Taps ? 0 : (H - Taps) / Stride + 1;
    int Bottom = min(H / Stride + 1, Rows);
    float Sum = 0;
    for (int Y = Top; Y < Bottom; ++Y)
      for (int X = Left; X < Right; ++X) {
        int Tap = (C * Taps + H - Y * Stride) * Taps + W - X * Stride;
        Sum += Columns[(Tap * Rows + Y) * Across + X];
      }
    Image[I] = Sum;
  }
}

CASE(col2im) {
  constexpr int N = Size / 4;
  RandomArray<float> Columns(9 * N), Image(N);
  measure(Image, [&] {
    foldColumns<<<N / 512, 512>>>(N, Columns, 128, 128, 3, 1, 1, 128, 128,
                                  Image);
  });
}

__global__ void normaliseAcross(int N, const float *In, float *Out,
                                int Channels, int Area, int Window, float Alpha,
                                float Beta) {
  EACH(I, N) {
    const float *From = In + I / Area * Channels * Area + I % Area;
    float *To = Out + (From - In), Sum = 0;
    for (int Head = 0; Head < Channels + Window / 2; ++Head) {
      if (Head < Channels)
        Sum += From[Head * Area] * From[Head * Area];
      if (Head >= Window)
        Sum -= From[(Head - Window) * Area] * From[(Head - Window) * Area];
      if (int C = Head - Window / 2; C >= 0)
        To[C * Area] = From[C * Area] * powf(1 + Alpha * Sum, -Beta);
    }
  }
}

CASE(response_norm) {
  RandomArray<float> In(Size), Out(Size);
  measure(Out, [&] {
    normaliseAcross<<<512, 512>>>(Size / 64, In, Out, 64, 4096, 5, 0.1f, 0.75f);
  });
}

__global__ void poolAdaptively(const float *In, float *Out, int64_t Height,
                               int64_t Width, int64_t Rows, int64_t Columns) {
  In += blockIdx.x * Height * Width;
  Out += blockIdx.x * Rows * Columns;
  for (int64_t R = threadIdx.y; R < Rows; R += blockDim.y)
    for (int64_t C = threadIdx.x; C < Columns; C += blockDim.x) {
      int64_t Top = R * Height / Rows, Left = C * Width / Columns;
      int64_t Bottom = ((R + 1) * Height + Rows - 1) / Rows;
      int64_t Right = ((C + 1) * Width + Columns - 1) / Columns;
      float Sum = 0;
      for (int64_t Y = Top; Y < Bottom; ++Y)
        for (int64_t X = Left; X < Right; ++X)
          Sum += In[Y * Width + X];
      Out[R * Columns + C] = Sum / (Bottom - Top) / (Right - Left);
    }
}

CASE(adaptive_pool_int64) {
  RandomArray<float> In(Size), Out(1024 * 48 * 48);
  measure(Out, [&] {
    poolAdaptively<<<1024, dim3(32, 8)>>>(In, Out, 128, 128, 48, 48);
  });
}

__global__ void padByReflection(const half *In, half *Out, int64_t Width,
                                int64_t Height, int Pad) {
  int64_t Place = threadIdx.x + blockIdx.x * blockDim.x;
  int64_t Wide = Width + 2 * Pad, High = Height + 2 * Pad;
  if (Place >= Wide * High)
    return;
  int64_t X = llabs(Place % Wide - Pad), Y = llabs(Place / Wide - Pad);
  X = min(X, 2 * (Width - 1) - X);
  Y = min(Y, 2 * (Height - 1) - Y);
  Out[blockIdx.y * Wide * High + Place] =
      In[(blockIdx.y * Height + Y) * Width + X];
}

CASE(reflect_int64) {
  RandomArray<half> In(Size), Out(256 * 260 * 260);
  measure(Out, [&] {
    padByReflection<<<dim3(265, 256), 256>>>(In, Out, 256, 256, 2);
  });
}

static __device__ float cubicWeight(float T) {
  T = fabsf(T);
  return T <= 1 ? (1.25f * T - 2.25f) * T * T + 1
                : ((-0.75f * T + 3.75f) * T - 6) * T + 3;
}

__global__ void resizeCubic(const float *In, float *Out, int Planes, int Side,
                            int NewSide, float Scale) {
  int I = threadIdx.x + blockIdx.x * blockDim.x;
  float X = (I % NewSide + 0.5f) * Scale - 0.5f;
  float Y = (I / NewSide + 0.5f) * Scale - 0.5f;
  int U = floorf(X), V = floorf(Y);
  for (int P = 0; P < Planes; ++P) {
    float Sum = 0;
    for (int J = V - 1; J <= V + 2; ++J)
      for (int K = U - 1; K <= U + 2; ++K)
        Sum += cubicWeight(X - K) * cubicWeight(Y - J) *
               In[(P * Side + max(min(J, Side - 1), 0)) * Side +
                  max(min(K, Side - 1), 0)];
    Out[P * NewSide * NewSide + I] = Sum;
  }
}

CASE(bicubic_resize) {
  RandomArray<float> In(Size / 4), Out(Size);
  measure(Out,
          [&] { resizeCubic<<<2048, 512>>>(In, Out, 16, 512, 1024, 0.5f); });
}

__global__ void normBackward(const float *Gradient, const float *In,
                             const float *Weight, float *Out, float *ForWeight,
                             int Rows, int Width) {
  extern __shared__ float Gathered[];
  for (int I = threadIdx.x; I < Width; I += blockDim.x)
    Gathered[I] = 0;
  __syncthreads();
  int Row = blockIdx.x * blockDim.x / 32 + threadIdx.x / 32;
  Gradient += Row * Width, In += Row * Width, Out += Row * Width;
  float Mean = 0, Along = 0;
  for (int I = threadIdx.x % 32; I < Width; I += 32) {
    Mean += Weight[I] * Gradient[I];
    Along += Weight[I] * Gradient[I] * In[I];
  }
  Mean = warpSum(Mean) / Width;
  Along = warpSum(Along) / Width;
  for (int I = threadIdx.x % 32; I < Width; I += 32) {
    atomicAdd(&Gathered[I], In[I] * Gradient[I]);
    Out[I] += Weight[I] * Gradient[I] - Mean - In[I] * Along;
  }
  __syncthreads();
  for (int I = threadIdx.x; I < Width; I += blockDim.x)
    atomicAdd(&ForWeight[I], Gathered[I]);
}

CASE(norm_backward_atomics) {
  constexpr int Rows = 16384, Width = 768;
  RandomArray<float> Gradient(Rows * Width), In(Rows * Width), Weight(Width),
      Out(Rows * Width), ForWeight(Width);
  measure(Out, [&] {
    normBackward<<<Rows / 16, 512, 4 * Width>>>(Gradient, In, Weight, Out,
                                                ForWeight, Rows, Width);
  });
}

template <int Each>
__global__ void softmaxMasked(const half *In, const uint8_t *Mask, half *Out,
                              float Scale, int Width) {
  long First = (long(blockIdx.x) * blockDim.y + threadIdx.y) * Width;
  float Values[Each], Largest = -FLT_MAX, Sum = 0;
#pragma unroll
  for (int K = 0; K < Each; ++K) {
    int I = threadIdx.x + 32 * K;
    Values[K] = I >= Width        ? -INFINITY
                : Mask[First + I] ? -10000.0
                                  : float(In[First + I]) * Scale;
    Largest = Largest > Values[K] ? Largest : Values[K];
  }
  Largest = acrossWarp(Largest, [](float A, float B) { return A < B ? B : A; });
#pragma unroll
  for (float &Value : Values)
    Sum += Value = std::exp(Value - Largest);
  Sum = warpSum(Sum);
#pragma unroll
  for (int K = 0; K < Each; ++K) {
    if (threadIdx.x + 32 * K >= Width)
      break;
    Out[First + threadIdx.x + 32 * K] = Values[K] / Sum;
  }
}

CASE(softmax_masked) {
  RandomArray<half> In(Size), Out(Size);
  RandomArray<uint8_t> Mask(Size, 0, 1.2);
  measure(Out, [&] {
    softmaxMasked<16><<<8192, dim3(32, 4)>>>(In, Mask, Out, 2, 500);
  });
}

__global__ void softmaxRowEach(float *Out, const float *In, int N, int C) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I >= N)
    return;
  float Largest = -INFINITY;
  for (int J = 0; J < C; J++)
    if (In[I * C + J] > Largest)
      Largest = In[I * C + J];
  double Sum = 0;
  for (int J = 0; J < C; J++) {
    Out[I * C + J] = expf(In[I * C + J] - Largest);
    Sum += Out[I * C + J];
  }
  for (int J = 0; J < C; J++)
    Out[I * C + J] /= float(Sum);
}

CASE(softmax_per_thread) {
  constexpr int N = 1 << 19;
  RandomArray<float> In(10 * N), Out(10 * N);
  measure(Out, [&] { softmaxRowEach<<<N / 256, 256>>>(Out, In, N, 10); });
}

__global__ void normaliseLength(const __nv_bfloat162 *In, __nv_bfloat162 *Out,
                                unsigned Rows, unsigned Pairs) {
  for (unsigned Row = blockIdx.x * 8 + threadIdx.x / 32; Row < Rows;
       Row += gridDim.x * 8) {
    float Sum = 0;
    for (unsigned I = threadIdx.x & 31; I < Pairs; I += 32) {
      float2 V = __bfloat1622float2(In[Row * Pairs + I]);
      Sum += V.x * V.x + V.y * V.y;
    }
    auto Scale = __float2bfloat162_rn(1 / fmaxf(sqrtf(warpSum(Sum)), 1e-12f));
    for (unsigned I = threadIdx.x & 31; I < Pairs; I += 32)
      Out[Row * Pairs + I] = __hmul2(In[Row * Pairs + I], Scale);
  }
}

CASE(unit_rows_bf16) {
  RandomArray<__nv_bfloat16> In(2 * Size), Out(2 * Size);
  measure(Out, [&] {
    normaliseLength<<<2048, 256>>>(
        reinterpret_cast<__nv_bfloat162 *>(In.data()),
        reinterpret_cast<__nv_bfloat162 *>(Out.data()), Size / 192, 192);
  });
}

__global__ void mishBackward(int N, const float *In, const float *Gradient,
                             float *Out) {
  EACH(I, N) {
    float X = In[I], Soft = X < 20 ? log1pf(expf(X)) : X, T = tanhf(Soft);
    Out[I] = Gradient[I] * (T + X * (1 - T * T) * (1 - expf(-Soft)));
  }
}

CASE(mish_backward) {
  RandomArray<float> In(Size, -5, 5), Gradient(Size), Out(Size);
  measure(Out,
          [&] { mishBackward<<<Size / 512, 512>>>(Size, In, Gradient, Out); });
}

__global__ void stepWithMomentum(float *Master, half *Weights, float *Velocity,
                                 const half *Gradients, size_t N, float Rate,
                                 float Decay, bool Nesterov) {
  for (size_t I = blockIdx.x * size_t(blockDim.x) + threadIdx.x; I < N;
       I += size_t(blockDim.x) * gridDim.x) {
    float G = __half2float(Gradients[I]);
    if (Decay != 0)
      G += Decay * Master[I];
    Velocity[I] = 0.9f * Velocity[I] + G;
    Master[I] -= Rate * (Nesterov ? G + 0.9f * Velocity[I] : Velocity[I]);
    Weights[I] = __float2half(Master[I]);
  }
}

CASE(momentum_mixed) {
  RandomArray<float> Master(Size), Velocity(Size);
  RandomArray<half> Weights(Size), Gradients(Size);
  measure(Master, [&] {
    stepWithMomentum<<<4096, 512>>>(Master, Weights, Velocity, Gradients, Size,
                                    0.01f, 0.01f, true);
  });
}

__global__ void splitHeads(const float *In, float *Q, float *K, float *V, int B,
                           int T, int Heads, int D) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I >= B * Heads * T * D)
    return;
  int Batch = I / (Heads * T * D), Rest = I % (Heads * T * D);
  int Head = Rest / (T * D);
  Rest %= T * D;
  int From = ((Batch * T + Rest / D) * 3 * Heads + Head) * D + Rest % D;
  Q[I] = __ldcs(&In[From]);
  K[I] = __ldcs(&In[From + Heads * D]);
  V[I] = __ldcs(&In[From + 2 * Heads * D]);
}

CASE(split_heads) {
  constexpr int N = Size / 2;
  RandomArray<float> In(3 * N), Q(N), K(N), V(N);
  measure(V,
          [&] { splitHeads<<<N / 256, 256>>>(In, Q, K, V, 8, 1024, 16, 64); });
}

__global__ void decayAndMix(int T, int C, const float *__restrict__ Decay,
                            const float *__restrict__ Keys,
                            const float *__restrict__ Values,
                            float *__restrict__ Out) {
  int I = blockIdx.x * blockDim.x + threadIdx.x, First = I / C * T * C + I % C;
  float W = Decay[I % C], Top = 0, Bottom = 0, Shift = -1e38f;
  for (int Step = 0; Step < T; Step++) {
    int At = First + Step * C;
    float Next = max(Shift + W, Keys[At]);
    float Old = exp(Shift + W - Next), New = exp(Keys[At] - Next);
    Top = Old * Top + New * Values[At];
    Bottom = Old * Bottom + New;
    Shift = Next;
    Out[At] = Top / Bottom;
  }
}

CASE(decaying_average) {
  RandomArray<float> Decay(2048, -1, 0), Keys(Size), Values(Size), Out(Size);
  measure(Out, [&] {
    decayAndMix<<<2048, 32>>>(256, 2048, Decay, Keys, Values, Out);
  });
}

__global__ void sampleFarthest(int N, int Count, const float *__restrict__ All,
                               float *__restrict__ Nearest, int *Chosen) {
  __shared__ float Distances[512];
  __shared__ int Indices[512];
  All += blockIdx.x * N * 3, Nearest += blockIdx.x * N;
  int Last = 0, T = threadIdx.x;
  for (int J = 0; J < Count; J++) {
    float Best = -1;
    int Which = 0;
    for (int K = T; K < N; K += 512) {
      float D = 0;
      for (int A = 0; A < 3; A++)
        D += fabsf(All[K * 3 + A] - All[Last * 3 + A]);
      Nearest[K] = D = J ? min(D, Nearest[K]) : D;
      Which = D > Best ? K : Which;
      Best = D > Best ? D : Best;
    }
    __syncthreads();
    Distances[T] = Best, Indices[T] = Which;
    __syncthreads();
    for (int Half = 256; Half >= 1; Half /= 2) {
      if (T < Half && Distances[T + Half] > Distances[T])
        Distances[T] = Distances[T + Half], Indices[T] = Indices[T + Half];
      __syncthreads();
    }
    Last = Indices[0];
    if (T == 0)
      Chosen[blockIdx.x * Count + J] = Last;
  }
}

CASE(farthest_points) {
  RandomArray<float> All(256 * 4096 * 3), Nearest(256 * 4096);
  DeviceArray<int> Chosen(256 * 64);
  measure(Chosen, [&] {
    sampleFarthest<<<256, 512>>>(4096, 64, All, Nearest, Chosen);
  });
}

__global__ void poolBackward(int N, const float *Gradient,
                             const int64_t *Picked, float *Out, int Area,
                             int Pooled) {
  EACH(I, N)
  atomicAdd(Out + int64_t(I / Pooled) * Area + I % Pooled * 4 + Picked[I],
            Gradient[I]);
}

CASE(unpool_atomics) {
  RandomArray<float> Gradient(Size / 2), Out(2 * Size);
  RandomArray<int64_t> Picked(Size / 2, 0, 4);
  measure(Out, [&] {
    poolBackward<<<4096, 256>>>(Size / 2, Gradient, Picked, Out, 4096, 1024);
  });
}

__global__ void gemmBytes(const signed char *A, const signed char *B, int *C,
                          int N) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) signed char Left[64][80], Right[64][80];
  int Warp = threadIdx.x / 32, Row = Warp / 2 * 32, Column = Warp % 2 * 32;
  fragment<accumulator, 16, 16, 16, int> Sums[2][2];
  for (int I = 0; I < 4; I++)
    fill_fragment(Sums[I / 2][I % 2], 0);
  for (int Start = 0; Start < N; Start += 64) {
    for (int I = threadIdx.x; I < 256; I += blockDim.x) {
      auto Copy = [&](signed char *To, const signed char *From) {
        reinterpret_cast<int4 *>(To)[I % 4] =
            reinterpret_cast<const int4 *>(From + I / 4 * N + Start)[I % 4];
      };
      Copy(Left[I / 4], A + blockIdx.y * 64 * N);
      Copy(Right[I / 4], B + blockIdx.x * 64 * N);
    }
    __syncthreads();
    for (int K = 0; K < 64; K += 16)
      for (int I = 0; I < 2; I++) {
        fragment<matrix_a, 16, 16, 16, signed char, row_major> X;
        load_matrix_sync(X, &Left[Row + 16 * I][K], 80);
        for (int J = 0; J < 2; J++) {
          fragment<matrix_b, 16, 16, 16, signed char, col_major> Y;
          load_matrix_sync(Y, &Right[Column + 16 * J][K], 80);
          mma_sync(Sums[I][J], X, Y, Sums[I][J]);
        }
      }
    __syncthreads();
  }
  C += (blockIdx.y * 64 + Row) * N + blockIdx.x * 64 + Column;
  for (int I = 0; I < 4; I++)
    store_matrix_sync(C + I / 2 * 16 * N + I % 2 * 16, Sums[I / 2][I % 2], N,
                      mem_row_major);
}

CASE(gemm_wmma_int8) {
  constexpr int N = 2048;
  RandomArray<signed char> A(N * N, -100, 100), B(N * N, -100, 100);
  DeviceArray<int> C(N * N);
  measure(C, [&] { gemmBytes<<<dim3(N / 64, N / 64), 128>>>(A, B, C, N); });
}

__global__ void convolveVolume(const float *In, const float *Filter, float *Out,
                               int Side, int Radius) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y, Z = blockIdx.z;
  float Sum = 0;
  for (int K = max(Z - Radius, 0); K <= min(Z + Radius, Side - 1); K++)
    for (int J = max(Y - Radius, 0); J <= min(Y + Radius, Side - 1); J++)
      for (int I = max(X - Radius, 0); I <= min(X + Radius, Side - 1); I++)
        Sum += In[(K * Side + J) * Side + I] *
               Filter[abs(K - Z) + abs(J - Y) + abs(I - X)];
  Out[(Z * Side + Y) * Side + X] = Sum;
}

CASE(convolution_3d) {
  RandomArray<float> In(Size / 8), Filter(16), Out(Size / 8);
  measure(Out, [&] {
    convolveVolume<<<dim3(4, 16, 128), dim3(32, 8)>>>(In, Filter, Out, 128, 2);
  });
}
