// Kernels from applications: vision, search, compression and simulation.

#include "speed.h"
#include <cstdint>
#include <cuda_fp16.h>

constexpr int Size = 1 << 22;

__global__ void averagePool(const float *In, float *Out, int Side, int Window,
                            int Total) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < Total;
       I += blockDim.x * gridDim.x) {
    int X = I % Side, Y = I / Side % Side, Plane = I / Side / Side;
    int Left = max(X - Window / 2, 0), Right = min(X + Window / 2 + 1, Side);
    int Top = max(Y - Window / 2, 0), Bottom = min(Y + Window / 2 + 1, Side);
    const float *Image = In + Plane * Side * Side;
    float Sum = 0;
    for (int V = Top; V < Bottom; ++V)
      for (int U = Left; U < Right; ++U)
        Sum += Image[V * Side + U];
    Out[I] = Sum / ((Right - Left) * (Bottom - Top));
  }
}

CASE(average_pool) {
  RandomArray<float> In(2 * Size), Out(2 * Size);
  measure(Out, [&] { averagePool<<<4096, 512>>>(In, Out, 128, 5, 2 * Size); });
}

__global__ void convolveCausal(const half *In, const float *Taps, half *Out,
                               int Length, int Width) {
  int T = blockIdx.x * blockDim.x + threadIdx.x, Channel = blockIdx.y;
  float Sum = 0;
  for (int K = 0; K < Width; ++K)
    if (T - K >= 0)
      Sum += Taps[Channel * Width + K] * float(In[Channel * Length + T - K]);
  Out[Channel * Length + T] = Sum / (1 + expf(-Sum));
}

CASE(convolution_causal) {
  RandomArray<half> In(4 * Size), Out(4 * Size);
  RandomArray<float> Taps(4096 * 7);
  measure(Out, [&] {
    convolveCausal<<<dim3(16, 4096), 256>>>(In, Taps, Out, 4096, 7);
  });
}

__global__ void findNearby(const float *Points, int *Out, int Count, int Most,
                           float Radius) {
  int I = blockIdx.x * blockDim.x + threadIdx.x, Found = 0;
  float X = Points[3 * I], Y = Points[3 * I + 1], Z = Points[3 * I + 2];
  for (int J = 0; J < Count && Found < Most; ++J) {
    float U = Points[3 * J] - X, V = Points[3 * J + 1] - Y;
    float W = Points[3 * J + 2] - Z;
    if (fmaf(U, U, fmaf(V, V, W * W)) < Radius * Radius)
      Out[I * Most + Found++] = J;
  }
}

CASE(ball_query) {
  RandomArray<float> Points(3 << 18);
  DeviceArray<int> Out(8 << 18);
  measure(Out, [&] { findNearby<<<1024, 256>>>(Points, Out, 512, 8, 0.2f); });
}

__global__ void blend(const float4 *Splats, const float *Colours, float *Out,
                      int Count) {
  __shared__ float4 Near[256];
  int T = threadIdx.y * 16 + threadIdx.x;
  float X = threadIdx.x / 16.0f, Y = threadIdx.y / 16.0f, Light = 1,
        Sum[3] = {};
  for (int Start = 0; Start < Count; Start += 256) {
    __syncthreads();
    Near[T] = Splats[Start + T + blockIdx.x];
    __syncthreads();
    for (int K = 0; K < min(256, Count - Start); ++K) {
      float U = Near[K].x - X, V = Near[K].y - Y;
      float Cover = min(0.99f, Near[K].w * __expf(-30 * (U * U + V * V)));
      if (Cover < 1 / 255.0f)
        continue;
      for (int C = 0; C < 3; ++C)
        Sum[C] += Colours[(Start + K) * 3 + C] * Cover * Light;
      Light *= 1 - Cover;
    }
  }
  for (int C = 0; C < 3; ++C)
    Out[(blockIdx.x * 256 + T) * 3 + C] = Sum[C];
}

CASE(splat_blend) {
  RandomArray<float> Splats(4 * 4096, 0, 1), Colours(3 * 512), Out(3 << 19);
  measure(Out, [&] {
    blend<<<2048, dim3(16, 16)>>>((float4 *)Splats.data(), Colours, Out, 500);
  });
}

__global__ void sumSegments(const float *In, const int64_t *Starts, float *Out,
                            size_t Rows, size_t Width) {
  size_t I = blockIdx.x * blockDim.x + threadIdx.x, Row = I / Width;
  if (Row >= Rows)
    return;
  float Sum = 0;
  for (int64_t K = Starts[Row]; K < Starts[Row + 1]; ++K)
    Sum += In[K * Width + I % Width];
  Out[I] = Sum;
}

CASE(segment_sum_int64) {
  constexpr int Rows = 1 << 15;
  std::vector<int64_t> Starts = {0};
  for (int Length : randomValues<int>(Rows, 1, 40))
    Starts.push_back(Starts.back() + Length);
  DeviceArray<int64_t> Bounds(Starts);
  RandomArray<float> In(Starts.back() * 64), Out(Rows * 64);
  measure(Out,
          [&] { sumSegments<<<Rows / 4, 256>>>(In, Bounds, Out, Rows, 64); });
}

__global__ void keepPositive(const int *In, int *Out, int *Counts, int N) {
  __shared__ int Kept;
  if (threadIdx.x == 0)
    Kept = 0;
  __syncthreads();
  for (int I = threadIdx.x; I < N; I += blockDim.x) {
    int Value = In[blockIdx.x * N + I], Lane = threadIdx.x & 31, Base;
    unsigned Votes = __ballot_sync(~0U, Value > 0);
    if (Lane == 0)
      Base = atomicAdd(&Kept, __popc(Votes));
    Base = __shfl_sync(~0U, Base, 0);
    if (Value > 0)
      Out[blockIdx.x * N + Base + __popc(Votes & ((1U << Lane) - 1))] = Value;
  }
  __syncthreads();
  if (threadIdx.x == 0)
    Counts[blockIdx.x] = Kept;
}

CASE(compaction) {
  RandomArray<int> In(4 * Size, -100, 100), Out(4 * Size), Counts(4096);
  measure(Counts, [&] { keepPositive<<<4096, 256>>>(In, Out, Counts, 4096); });
}

__global__ void transformBlocks(const float *In, const float *Basis, float *Out,
                                int Width) {
  __shared__ float Block[8][33], Half[8][33];
  int X = threadIdx.x, Y = threadIdx.y;
  int I = (blockIdx.y * 8 + Y) * Width + blockIdx.x * 32 + X;
  Block[Y][X] = In[I];
  __syncthreads();
  float Sum = 0;
  for (int K = 0; K < 8; ++K)
    Sum += Basis[Y * 8 + K] * Block[K][X];
  Half[Y][X] = Sum;
  __syncthreads();
  Sum = 0;
  for (int K = 0; K < 8; ++K)
    Sum += Half[Y][X / 8 * 8 + K] * Basis[X % 8 * 8 + K];
  Out[I] = Sum;
}

CASE(cosine_transform) {
  RandomArray<float> In(4 * Size), Basis(64), Out(4 * Size);
  measure(Out, [&] {
    transformBlocks<<<dim3(128, 512), dim3(32, 8)>>>(In, Basis, Out, 4096);
  });
}

struct Field {
  double *Values;
  int Pitch;
  __device__ double &operator()(int X, int Y) const {
    return Values[Y * Pitch + X];
  }
};

__device__ double limited(double A, double B) {
  return A * B <= 0 ? 0 : fabs(A) < fabs(B) ? A : B;
}

__global__ void advect(Field In, Field Out, int N, double Step) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  if (X < 2 || Y < 2 || X >= N - 2 || Y >= N - 2)
    return;
  auto Flux = [&](int U, int V, int Right, int Up) {
    double Edge = In(U, V) + limited(In(U + Right, V + Up) - In(U, V),
                                     In(U, V) - In(U - Right, V - Up)) /
                                 2;
    return Edge * sqrt(fabs(Edge));
  };
  Out(X, Y) = In(X, Y) - Step * (Flux(X, Y, 1, 0) - Flux(X - 1, Y, 1, 0) +
                                 Flux(X, Y, 0, 1) - Flux(X, Y - 1, 0, 1));
}

CASE(advection_double) {
  RandomArray<double> In(4 * Size), Out(4 * Size);
  measure(Out, [&] {
    advect<<<dim3(128, 512), dim3(32, 8)>>>({In, 4096}, {Out, 4096}, 4096, 0.1);
  });
}

__global__ void sumHarmonics(const float *Angles, const float *Weights,
                             float *Out, int Degree) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  float X = cosf(Angles[I]), Sine = sinf(Angles[I]), Diagonal = 1, Sum = 0;
  for (int M = 0; M <= Degree; ++M) {
    float Before = 0, Value = Diagonal;
    for (int L = M; L <= Degree; ++L) {
      Sum += Weights[L * (L + 1) / 2 + M] * Value;
      float Next = ((2 * L + 1) * X * Value - (L + M) * Before) / (L - M + 1);
      Before = Value;
      Value = Next;
    }
    Diagonal *= -Sine / 4;
  }
  Out[I] = Sum;
}

CASE(harmonics) {
  RandomArray<float> Angles(Size, 0, 3), Weights(66), Out(Size);
  measure(Out,
          [&] { sumHarmonics<<<Size / 256, 256>>>(Angles, Weights, Out, 8); });
}

__global__ void commonDivisor(const unsigned *In, unsigned *Out, int N) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned A = In[I], B = In[N + I];
  while (B) {
    unsigned Rest = A % B;
    A = B;
    B = Rest;
  }
  Out[I] = A;
}

CASE(euclid) {
  RandomArray<unsigned> In(2 * Size, 1, 4e9), Out(Size, 0, 1);
  measure(Out, [&] { commonDivisor<<<Size / 256, 256>>>(In, Out, Size); });
}

__global__ void unpackWeights(const uint32_t *Packed, const half *Scales,
                              half *Out, int Columns) {
  int Column = blockIdx.x * blockDim.x + threadIdx.x, Row = blockIdx.y * 8;
  uint32_t Word = Packed[blockIdx.y * Columns + Column];
  half Scale = Scales[Row / 128 * Columns + Column];
  for (int K = 0; K < 8; ++K)
    Out[(Row + K) * Columns + Column] =
        __int2half_rn(int(Word >> 4 * K & 15) - 8) * Scale;
}

CASE(dequantise_int4) {
  RandomArray<uint32_t> Packed(2 * Size, 0, 4e9);
  RandomArray<half> Scales(Size / 8), Out(16 * Size);
  measure(Out, [&] {
    unpackWeights<<<dim3(32, 1024), 256>>>(Packed, Scales, Out, 8192);
  });
}

__global__ void findPattern(const char *Text, const char *Pattern, int Length,
                            size_t N, unsigned *Count) {
  for (size_t I = blockIdx.x * blockDim.x + threadIdx.x; I + Length <= N;
       I += gridDim.x * blockDim.x) {
    int K = 0;
    while (K < Length && Text[I + K] == Pattern[K])
      ++K;
    if (K == Length)
      atomicAdd(Count + I % 64, 1);
  }
}

CASE(pattern_search) {
  RandomArray<char> Text(4 * Size, 65, 69), Pattern(8, 65, 69);
  DeviceArray<unsigned> Count(64);
  measure(Count, [&] {
    findPattern<<<2048, 256>>>(Text, Pattern, 8, 4 * Size, Count);
  });
}

__global__ void decodePaths(const float *Emissions, const float *Moves,
                            float *Out, int States, int Steps) {
  extern __shared__ float Scores[];
  int S = threadIdx.x;
  Scores[S] = 0;
  for (int T = 0; T < Steps; ++T) {
    __syncthreads();
    const float *Before = Scores + T % 2 * States;
    float Best = -1e30f;
    for (int From = 0; From < States; ++From)
      Best = fmaxf(Best, Before[From] + Moves[From * States + S]);
    Scores[(T + 1) % 2 * States + S] =
        Best + Emissions[(blockIdx.x * Steps + T) * States + S];
  }
  Out[blockIdx.x * States + S] = Scores[Steps % 2 * States + S];
}

CASE(viterbi) {
  RandomArray<float> Emissions(4096 * 32 * 64), Moves(64 * 64), Out(4096 * 64);
  measure(Out, [&] {
    decodePaths<<<4096, 64, 512>>>(Emissions, Moves, Out, 64, 32);
  });
}

__global__ void poolRows(const half2 *In, const bool *Mask, float2 *Out,
                         int Length, int Width) {
  int Column = threadIdx.x, Count = 0;
  float2 Sum = {};
  for (int T = 0; T < Length; ++T)
    if (Mask[blockIdx.x * Length + T]) {
      float2 Pair =
          __half22float2(In[(blockIdx.x * Length + T) * Width + Column]);
      Sum.x += Pair.x;
      Sum.y += Pair.y;
      ++Count;
    }
  Out[blockIdx.x * Width + Column] = {Sum.x / Count, Sum.y / Count};
}

CASE(masked_mean) {
  RandomArray<half> In(16 * Size);
  RandomArray<char> Mask(2048 * 64, 0.8, 2);
  DeviceArray<float> Out(2048 * 512);
  measure(Out, [&] {
    poolRows<<<2048, 256>>>((half2 *)In.data(), (bool *)Mask.data(),
                            (float2 *)Out.data(), 64, 256);
  });
}

__global__ void normalQuantiles(const double *In, double *Out, int N) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I >= N)
    return;
  double X = 0;
  for (int Step = 0; Step < 20; ++Step) {
    double Miss = 0.5 * (1 + erf(X / sqrt(2.0))) - In[I];
    if (fabs(Miss) < 1e-12)
      break;
    X -= Miss / (exp(-X * X / 2) / sqrt(2 * M_PI));
  }
  Out[I] = X;
}

CASE(newton_double) {
  RandomArray<double> In(Size, 0.01, 0.99), Out(Size);
  measure(Out, [&] { normalQuantiles<<<Size / 256, 256>>>(In, Out, Size); });
}

__global__ void correlate(const float *First, const float *Second, float *Out,
                          int Channels, int Side, int Reach) {
  int X = threadIdx.x, Y = blockIdx.x, Plane = 0;
  for (int V = -Reach; V <= Reach; ++V)
    for (int U = -Reach; U <= Reach; ++U, ++Plane) {
      float Sum = 0;
      if (0 <= X + U && X + U < Side && 0 <= Y + V && Y + V < Side)
        for (int C = 0; C < Channels; ++C)
          Sum += First[(C * Side + Y) * Side + X] *
                 Second[(C * Side + Y + V) * Side + X + U];
      Out[(Plane * Side + Y) * Side + X] = Sum / Channels;
    }
}

CASE(cost_volume) {
  RandomArray<float> First(Size), Second(Size), Out(25 << 18);
  measure(Out,
          [&] { correlate<<<512, 512>>>(First, Second, Out, 16, 512, 2); });
}
