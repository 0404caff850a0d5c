// The fused and reshaping kernels around a served model's matrix products.

#include "speed.h"
#include <cfloat>
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

constexpr int Size = 1 << 24;

template <typename Combine>
static __device__ float acrossBlock(float Value, float None, Combine Join) {
  __shared__ float Warps[32];
  Value = acrossWarp(Value, Join);
  __syncthreads();
  if (threadIdx.x % 32 == 0)
    Warps[threadIdx.x / 32] = Value;
  __syncthreads();
  int Lane = threadIdx.x % 32;
  return acrossWarp(Lane < blockDim.x / 32 ? Warps[Lane] : None, Join);
}

static __device__ float blockSum(float Value) {
  return acrossBlock(Value, 0, [](float A, float B) { return A + B; });
}

static __device__ float blockMax(float Value) {
  return acrossBlock(Value, -FLT_MAX,
                     [](float A, float B) { return fmaxf(A, B); });
}

__global__ void addAndNormalise(half *__restrict__ In,
                                half *__restrict__ Residual,
                                const half *__restrict__ Weight, int Width) {
  float Squares = 0;
  for (int I = threadIdx.x; I < Width; I += blockDim.x) {
    half Sum = In[blockIdx.x * Width + I] + Residual[blockIdx.x * Width + I];
    Squares += float(Sum) * float(Sum);
    Residual[blockIdx.x * Width + I] = Sum;
  }
  float Scale = rsqrtf(blockSum(Squares) / Width + 1e-6f);
  for (int I = threadIdx.x; I < Width; I += blockDim.x)
    In[blockIdx.x * Width + I] =
        half(float(Residual[blockIdx.x * Width + I]) * Scale) * Weight[I];
}

CASE(residual_norm) {
  RandomArray<half> In(Size), Residual(Size), Weight(4096);
  measure(In,
          [&] { addAndNormalise<<<4096, 1024>>>(In, Residual, Weight, 4096); });
}

__global__ void softmaxOnline(const float *In, float *Out, int Width) {
  In += size_t(blockIdx.x) * Width;
  Out += size_t(blockIdx.x) * Width;
  float Largest = -FLT_MAX, Sum = 0;
  for (int I = threadIdx.x; I < Width; I += blockDim.x) {
    float X = In[I];
    if (X > Largest) {
      Sum *= expf(Largest - X);
      Largest = X;
    }
    Sum += expf(X - Largest);
  }
  float Top = blockMax(Largest);
  Sum = blockSum(Sum * expf(Largest - Top));
  for (int I = threadIdx.x; I < Width; I += blockDim.x)
    Out[I] = expf(In[I] - Top) / Sum;
}

CASE(softmax_online) {
  RandomArray<float> In(512 * 50257, -8, 8), Out(512 * 50257);
  measure(Out, [&] { softmaxOnline<<<512, 512>>>(In, Out, 50257); });
}

__global__ void softmaxBackward(const float *Soft, const float *Gradient,
                                float *Out, int Rows, int Width) {
  int Row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize;
  int Lane = threadIdx.x % warpSize;
  if (Row >= Rows)
    return;
  float Dot = 0;
  for (int I = Lane; I < Width; I += warpSize)
    Dot += Soft[Row * Width + I] * Gradient[Row * Width + I];
  for (int Step = warpSize / 2; Step > 0; Step /= 2)
    Dot += __shfl_xor_sync(~0U, Dot, Step);
  for (int I = Lane; I < Width; I += warpSize)
    Out[Row * Width + I] =
        Soft[Row * Width + I] * (Gradient[Row * Width + I] - Dot);
}

CASE(softmax_backward) {
  RandomArray<float> Soft(Size), Gradient(Size), Out(Size);
  measure(Out, [&] {
    softmaxBackward<<<Size / 512 / 4, 128>>>(Soft, Gradient, Out, Size / 512,
                                             512);
  });
}

__global__ void normaliseBatch(const float *In, float *Out, int Batch,
                               int Channels, int Area) {
  int C = blockIdx.x;
  float Sum = 0, Squares = 0;
  for (int I = threadIdx.x; I < Batch * Area; I += blockDim.x) {
    float X = In[(I / Area * Channels + C) * Area + I % Area];
    Sum += X;
    Squares += X * X;
  }
  float Mean = blockSum(Sum) / (Batch * Area);
  float Spread = sqrtf(blockSum(Squares) / (Batch * Area) - Mean * Mean + 1e-5);
  for (int B = 0; B < Batch; ++B)
    for (int I = threadIdx.x; I < Area; I += blockDim.x)
      Out[(B * Channels + C) * Area + I] =
          (In[(B * Channels + C) * Area + I] - Mean) / Spread;
}

CASE(batch_norm) {
  RandomArray<float> In(32 * 512 * 784), Out(32 * 512 * 784);
  measure(Out, [&] { normaliseBatch<<<512, 512>>>(In, Out, 32, 512, 784); });
}

__global__ void quantiseRows(const __nv_bfloat16 *In, int8_t *Out,
                             float *Scales, int Width) {
  int64_t First = int64_t(blockIdx.x) * Width;
  float Largest = 0;
  for (int I = threadIdx.x; I < Width; I += blockDim.x)
    Largest = fmaxf(Largest, fabsf(float(In[First + I])));
  Largest = blockMax(Largest);
  if (threadIdx.x == 0)
    Scales[blockIdx.x] = Largest / 127;
  for (int I = threadIdx.x; I < Width; I += blockDim.x)
    Out[First + I] = int8_t(fminf(
        fmaxf(nearbyintf(float(In[First + I]) * (127 / Largest)), -127), 127));
}

CASE(quantise_rows) {
  RandomArray<__nv_bfloat16> In(2 * Size);
  DeviceArray<int8_t> Out(2 * Size);
  DeviceArray<float> Scales(8192);
  measure(Out, [&] { quantiseRows<<<8192, 256>>>(In, Out, Scales, 4096); });
}

__global__ void storeInPages(const half *Keys, half *Pages, int Heads,
                             int Depth, int PageSize, int Pack) {
  int64_t Token = blockIdx.x, Slot = Token * 4099 % gridDim.x;
  int64_t Page = Slot / PageSize, Place = Slot % PageSize;
  for (int I = threadIdx.x; I < Heads * Depth; I += blockDim.x) {
    int Head = I / Depth, Offset = I % Depth;
    Pages[Page * Heads * Depth * PageSize + Head * Depth * PageSize +
          Offset / Pack * PageSize * Pack + Place * Pack + Offset % Pack] =
        Keys[Token * Heads * Depth + I];
  }
}

CASE(paged_store) {
  RandomArray<half> Keys(Size), Pages(Size);
  measure(Pages,
          [&] { storeInPages<<<4096, 512>>>(Keys, Pages, 32, 128, 16, 8); });
}

__global__ void attendOnce(const float *Query, const half *Keys,
                           const half *Values, float *Out, int Length,
                           int Depth) {
  extern __shared__ float Scores[];
  size_t Head = blockIdx.x;
  float Largest = -FLT_MAX, Sum = 0;
  for (int T = threadIdx.x / 32; T < Length; T += blockDim.x / 32) {
    float Dot = 0;
    for (int D = threadIdx.x % 32; D < Depth; D += 32)
      Dot += Query[Head * Depth + D] *
             float(Keys[(Head * Length + T) * Depth + D]);
    Dot = acrossWarp(Dot, [](float A, float B) { return A + B; });
    Scores[T] = Dot;
    Largest = fmaxf(Largest, Dot);
  }
  Largest = blockMax(Largest);
  for (int T = threadIdx.x; T < Length; T += blockDim.x)
    Sum += Scores[T] = __expf(Scores[T] - Largest);
  Sum = blockSum(Sum);
  for (int D = threadIdx.x; D < Depth; D += blockDim.x) {
    float Mixed = 0;
    for (int T = 0; T < Length; ++T)
      Mixed += Scores[T] * float(Values[(Head * Length + T) * Depth + D]);
    Out[Head * Depth + D] = Mixed / Sum;
  }
}

CASE(attention_decode) {
  RandomArray<float> Query(2048 * 128), Out(2048 * 128);
  RandomArray<half> Keys(2 * Size), Values(2 * Size);
  measure(Out, [&] {
    attendOnce<<<2048, 128, 512>>>(Query, Keys, Values, Out, 128, 128);
  });
}

template <typename T, int N> struct alignas(sizeof(T) * N) Pack {
  T Values[N];
};

template <typename T, int N>
__global__ void gateWithGelu(const T *In, T *Out, int64_t Rows, int64_t Width) {
  for (int64_t I = (blockIdx.x * int64_t(blockDim.x) + threadIdx.x) * N;
       I < Rows * Width; I += int64_t(gridDim.x) * blockDim.x * N) {
    const T *Row = In + I / Width * 2 * Width + I % Width;
    auto Gate = *reinterpret_cast<const Pack<T, N> *>(Row);
    auto Up = *reinterpret_cast<const Pack<T, N> *>(Row + Width);
#pragma unroll
    for (int K = 0; K < N; ++K) {
      float X = Gate.Values[K];
      Up.Values[K] *= T(0.5f * X * (1 + erff(X * 0.70710678f)));
    }
    *reinterpret_cast<Pack<T, N> *>(Out + I) = Up;
  }
}

CASE(gelu_gate_packed) {
  RandomArray<__nv_bfloat16> In(4 * Size), Out(2 * Size);
  measure(Out, [&] {
    gateWithGelu<__nv_bfloat16, 8><<<4224, 256>>>(In, Out, 4096, 8192);
  });
}

__global__ void shufflePixels(const float *In, float *Out, size_t Count,
                              size_t Channels, size_t Height, size_t Width,
                              size_t Factor) {
  size_t I = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (I >= Count)
    return;
  size_t X = I % Width, Y = I / Width % Height;
  size_t C = I / (Width * Height) % Channels;
  size_t B = I / (Width * Height * Channels);
  size_t From = (C * Factor + Y % Factor) * Factor + X % Factor;
  Out[I] = In[((B * Channels * Factor * Factor + From) * (Height / Factor) +
               Y / Factor) *
                  (Width / Factor) +
              X / Factor];
}

CASE(pixel_shuffle_int64) {
  RandomArray<float> In(Size), Out(Size);
  measure(Out, [&] {
    shufflePixels<<<Size / 256, 256>>>(In, Out, Size, 16, 512, 512, 2);
  });
}

struct Broadcast {
  int Rank;
  int64_t Sizes[6], Left[6], Right[6];
};

__global__ void addBroadcast(const float *A, const float *B, float *Out,
                             int64_t Count, Broadcast Shape) {
  for (int64_t I = blockIdx.x * blockDim.x + threadIdx.x; I < Count;
       I += blockDim.x * gridDim.x) {
    int64_t Rest = I, Left = 0, Right = 0;
#pragma unroll
    for (int D = 0; D < 6; ++D) {
      if (D == Shape.Rank)
        break;
      Left += Rest % Shape.Sizes[D] * Shape.Left[D];
      Right += Rest % Shape.Sizes[D] * Shape.Right[D];
      Rest /= Shape.Sizes[D];
    }
    Out[I] = A[Left] + B[Right];
  }
}

CASE(broadcast_int64) {
  RandomArray<float> A(Size), B(Size), Out(Size);
  Broadcast Shape = {3, {256, 256, 256}, {1, 256, 65536}, {1, 0, 256}};
  measure(Out, [&] { addBroadcast<<<16384, 256>>>(A, B, Out, Size, Shape); });
}

__global__ void convolveDepthwise(const half *In, const half *Filter, half *Out,
                                  int Channels, int Side, int Taps) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  int C = I % Channels, X = I / Channels % Side, Y = I / Channels / Side;
  float Sum = 0;
  for (int DY = 0; DY < Taps; ++DY)
    for (int DX = 0; DX < Taps; ++DX) {
      int U = X + DX - Taps / 2, V = Y + DY - Taps / 2;
      if (U >= 0 && U < Side && V >= 0 && V < Side)
        Sum += float(In[(V * Side + U) * Channels + C]) *
               float(Filter[(DY * Taps + DX) * Channels + C]);
    }
  Out[I] = Sum;
}

CASE(depthwise_half) {
  RandomArray<half> In(Size / 2), Filter(25 * 128), Out(Size / 2);
  measure(Out, [&] {
    convolveDepthwise<<<Size / 512, 256>>>(In, Filter, Out, 128, 256, 5);
  });
}

__global__ void addEmbeddingGradients(const float *Gradients,
                                      const int64_t *Tokens, float *Table,
                                      int64_t Count, int64_t Width) {
  for (int64_t Row = blockIdx.x * blockDim.y + threadIdx.y; Row < Count;
       Row += gridDim.x * blockDim.y)
    for (int64_t I = threadIdx.x; I < Width; I += blockDim.x)
      atomicAdd(&Table[Tokens[Row] * Width + I], Gradients[Row * Width + I]);
}

CASE(embedding_backward) {
  RandomArray<float> Gradients(Size), Table(8192 * 512);
  RandomArray<int64_t> Tokens(Size / 512, 0, 8192);
  measure(Table, [&] {
    addEmbeddingGradients<<<2048, dim3(64, 4)>>>(Gradients, Tokens, Table,
                                                 Size / 512, 512);
  });
}

__global__ void multiplyVectorHalf2(const half2 *Matrix, const half2 *Vector,
                                    float *Out, int Pairs) {
  int Row = blockIdx.x * blockDim.y + threadIdx.y;
  float2 Sum = {0, 0};
#pragma unroll 4
  for (int I = threadIdx.x; I < Pairs; I += 32) {
    float2 A = __half22float2(Matrix[Row * Pairs + I]);
    float2 B = __half22float2(Vector[I]);
    Sum.x += A.x * B.x;
    Sum.y += A.y * B.y;
  }
  float Total =
      acrossWarp(Sum.x + Sum.y, [](float A, float B) { return A + B; });
  if (threadIdx.x == 0)
    Out[Row] = Total;
}

CASE(matrix_vector_half2) {
  RandomArray<half> Matrix(4 * Size), Vector(4096);
  DeviceArray<float> Out(16384);
  measure(Out, [&] {
    multiplyVectorHalf2<<<4096, dim3(32, 4)>>>(
        reinterpret_cast<half2 *>(Matrix.data()),
        reinterpret_cast<half2 *>(Vector.data()), Out, 2048);
  });
}

__global__ void normaliseImage(const uint8_t *In, float *Out, int Width,
                               int Height, float3 Mean, float3 Spread) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  if (X >= Width || Y >= Height)
    return;
  const uint8_t *Pixel = In + (Y * Width + X) * 3;
  int Area = Width * Height;
  Out[Y * Width + X] = (Pixel[2] / 255.f - Mean.x) / Spread.x;
  Out[Area + Y * Width + X] = (Pixel[1] / 255.f - Mean.y) / Spread.y;
  Out[2 * Area + Y * Width + X] = (Pixel[0] / 255.f - Mean.z) / Spread.z;
}

CASE(image_to_planes) {
  RandomArray<uint8_t> In(3 * Size, 0, 256);
  DeviceArray<float> Out(3 * Size);
  measure(Out, [&] {
    normaliseImage<<<dim3(128, 512), dim3(32, 8)>>>(
        In, Out, 4096, 4096, {0.5f, 0.4f, 0.3f}, {0.2f, 0.3f, 0.4f});
  });
}
