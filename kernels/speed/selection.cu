// Kernels that sort, select and search, many of them in local arrays.

#include "speed.h"
#include <cstdint>
#include <cuda_fp16.h>

constexpr int Size = 1 << 24;

template <int K>
__global__ void keepNearest(const float3 *Points, int Count,
                            const float3 *Queries, int *Out) {
  int Me = blockIdx.x * blockDim.x + threadIdx.x, Nearest[K];
  float Distances[K];
  for (int I = 0; I < K; ++I) {
    Distances[I] = INFINITY;
    Nearest[I] = -1;
  }
  float3 Q = Queries[Me];
  for (int J = 0; J < Count; ++J) {
    float X = Points[J].x - Q.x, Y = Points[J].y - Q.y, Z = Points[J].z - Q.z;
    float Distance = fabsf(X) + fabsf(Y) + fabsf(Z);
    if (Distance >= Distances[K - 1])
      continue;
    int I = K - 1;
    for (; I > 0 && Distances[I - 1] > Distance; --I) {
      Distances[I] = Distances[I - 1];
      Nearest[I] = Nearest[I - 1];
    }
    Distances[I] = Distance;
    Nearest[I] = J;
  }
  for (int I = 0; I < K; ++I)
    Out[Me * K + I] = Nearest[I];
}

CASE(nearest_neighbours) {
  constexpr int Count = 512, Queries = 1 << 17;
  RandomArray<float> Points(3 * Count), Centres(3 * Queries);
  DeviceArray<int> Out(8 * Queries);
  auto Triples = [](float *P) { return reinterpret_cast<float3 *>(P); };
  measure(Out, [&] {
    keepNearest<8>
        <<<Queries / 128, 128>>>(Triples(Points), Count, Triples(Centres), Out);
  });
}

__global__ void filterMedian(const uint8_t *In, uint8_t *Out, int N) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  uint8_t Window[9];
  int Count = 0;
  for (int V = -1; V <= 1; ++V)
    for (int U = -1; U <= 1; ++U)
      Window[Count++] =
          In[min(max(Y + V, 0), N - 1) * N + min(max(X + U, 0), N - 1)];
  for (int I = 0; I < 5; ++I)
    for (int J = I + 1; J < 9; ++J)
      if (Window[J] < Window[I]) {
        uint8_t Smaller = Window[J];
        Window[J] = Window[I];
        Window[I] = Smaller;
      }
  Out[Y * N + X] = Window[4];
}

CASE(median_filter) {
  constexpr int N = 4096;
  RandomArray<uint8_t> In(N * N, 0, 256), Out(N * N);
  measure(Out, [&] {
    filterMedian<<<dim3(N / 32, N / 8), dim3(32, 8)>>>(In, Out, N);
  });
}

/// Sums the leaves of a complete binary tree of intervals that meet a query.
__global__ void searchTree(const float2 *Bounds, int Leaves,
                           const float *Queries, int *Out) {
  int Me = blockIdx.x * blockDim.x + threadIdx.x;
  int Stack[32], Depth = 0, Hits = 0;
  float Query = Queries[Me];
  Stack[Depth++] = 1;
  while (Depth) {
    int Node = Stack[--Depth];
    float2 Range = Bounds[Node];
    if (Query < Range.x || Query > Range.y)
      continue;
    if (Node >= Leaves) {
      Hits += Node;
    } else {
      Stack[Depth++] = 2 * Node;
      Stack[Depth++] = 2 * Node + 1;
    }
  }
  Out[Me] = Hits;
}

CASE(tree_search) {
  constexpr int Leaves = 1 << 14, Count = 1 << 20;
  std::vector<float2> Bounds(2 * Leaves);
  for (int I = 0; I < Leaves; ++I)
    Bounds[Leaves + I] = {float(I), I + 3.0f};
  for (int I = Leaves - 1; I > 0; --I)
    Bounds[I] = {Bounds[2 * I].x, Bounds[2 * I + 1].y};
  DeviceArray<float2> Tree(Bounds);
  RandomArray<float> Queries(Count, 0, Leaves);
  DeviceArray<int> Out(Count);
  measure(Out, [&] {
    searchTree<<<Count / 128, 128>>>(Tree, Leaves, Queries, Out);
  });
}

/// One warp picks a token's best experts from the softmax of their scores.
template <int Per>
__global__ void route(const half *Scores, float *Weights, int Chosen) {
  int Token = blockIdx.x * blockDim.y + threadIdx.y;
  float Values[Per], Largest = -INFINITY, Sum = 0;
  for (int I = 0; I < Per; ++I) {
    Values[I] = __half2float(Scores[(Token * Per + I) * 32 + threadIdx.x]);
    Largest = fmaxf(Largest, Values[I]);
  }
  Largest = acrossWarp(Largest, [](float A, float B) { return fmaxf(A, B); });
  for (float &Value : Values)
    Sum += Value = expf(Value - Largest);
  Sum = acrossWarp(Sum, [](float A, float B) { return A + B; });
  for (int K = 0; K < Chosen; ++K) {
    float Best = Values[0];
    int Expert = threadIdx.x;
    for (int I = 1; I < Per; ++I)
      if (Values[I] > Best) {
        Best = Values[I];
        Expert = I * 32 + threadIdx.x;
      }
    for (int Step = 16; Step > 0; Step /= 2) {
      float Other = __shfl_xor_sync(0xffffffff, Best, Step);
      int Its = __shfl_xor_sync(0xffffffff, Expert, Step);
      if (Other > Best || (Other == Best && Its < Expert)) {
        Best = Other;
        Expert = Its;
      }
    }
    if (Expert % 32 == threadIdx.x) {
      Values[Expert / 32] = -1;
      Weights[Token * Chosen + K] = Best / Sum;
    }
  }
}

CASE(top_k_softmax) {
  constexpr int Tokens = 1 << 17;
  RandomArray<half> Scores(Tokens * 128, -4, 4);
  DeviceArray<float> Weights(Tokens * 6);
  measure(Weights,
          [&] { route<4><<<Tokens / 4, dim3(32, 4)>>>(Scores, Weights, 6); });
}

__global__ void lookUp(const uint64_t *Slots, uint32_t Capacity,
                       const uint64_t *Keys, int *Out) {
  int Me = blockIdx.x * blockDim.x + threadIdx.x, Probes = 0;
  uint64_t Key = Keys[Me];
  uint32_t Slot = scramble(Key) % Capacity;
  for (; Slots[Slot] != Key && Slots[Slot] % 4 != 0; ++Probes)
    Slot = (Slot + 1) % Capacity;
  Out[Me] = Probes;
}

CASE(hash_probe) {
  constexpr int Capacity = 1000003;
  RandomArray<uint64_t> Slots(Capacity, 0, 1e9), Keys(Size / 4, 0, 1e9);
  DeviceArray<int> Out(Size / 4);
  measure(Out,
          [&] { lookUp<<<Size / 4 / 256, 256>>>(Slots, Capacity, Keys, Out); });
}

/// Scales each row to 8 bits by its largest magnitude.
__global__ void quantise(const half *__restrict__ In, int8_t *__restrict__ Out,
                         int Width) {
  size_t Start = size_t(blockIdx.x * blockDim.y + threadIdx.y) * Width;
  float Largest = 0;
  for (int I = threadIdx.x; I < Width; I += 32)
    Largest = fmaxf(Largest, fabsf(__half2float(In[Start + I])));
  Largest = acrossWarp(Largest, [](float A, float B) { return fmaxf(A, B); });
  for (int I = threadIdx.x; I < Width; I += 32)
    Out[Start + I] =
        int8_t(roundf(__half2float(In[Start + I]) * (127 / Largest)));
}

CASE(quantise_int8) {
  RandomArray<half> In(2 * Size);
  DeviceArray<int8_t> Out(2 * Size);
  measure(Out, [&] {
    quantise<<<2 * Size / 1024 / 4, dim3(32, 4)>>>(In, Out, 1024);
  });
}

/// Each thread solves its own small system by elimination.
template <int N>
__global__ void solve(const double *In, double *Out, int Count) {
  int Me = blockIdx.x * blockDim.x + threadIdx.x;
  double A[N][N + 1];
  for (int I = 0; I < N; ++I)
    for (int J = 0; J <= N; ++J)
      A[I][J] = In[(I * (N + 1) + J) * Count + Me] + (I == J ? N + 1 : 0);
  for (int K = 0; K < N; ++K)
    for (int I = K + 1; I < N; ++I) {
      double Factor = A[I][K] / A[K][K];
      for (int J = K; J <= N; ++J)
        A[I][J] -= Factor * A[K][J];
    }
  for (int I = N - 1; I >= 0; --I) {
    for (int J = I + 1; J < N; ++J)
      A[I][N] -= A[I][J] * A[J][N];
    Out[I * Count + Me] = A[I][N] /= A[I][I];
  }
}

CASE(small_systems) {
  constexpr int Count = 1 << 19;
  RandomArray<double> In(30 * Count), Out(5 * Count);
  measure(Out, [&] { solve<5><<<Count / 128, 128>>>(In, Out, Count); });
}
