// Kernels whose items are small structs, or come from a table or in vectors
// where the address allows; and one that draws its own.

#include "speed.h"
#include <cstdint>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cuda_fp16.h>

constexpr int Size = 1 << 24;

struct Ball {
  float Place[3], Speed[3], Mass, Radius;
};

__global__ void moveBalls(const Ball *In, Ball *Out, int N, float Step) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I >= N)
    return;
  Ball Own = In[I];
  for (int Axis = 0; Axis < 3; ++Axis) {
    Own.Speed[Axis] -= Step * Own.Place[Axis] / Own.Mass;
    Own.Place[Axis] += Step * Own.Speed[Axis];
    if (fabsf(Own.Place[Axis]) > 2 - Own.Radius)
      Own.Speed[Axis] *= -0.8f;
  }
  Out[I] = Own;
}

CASE(array_of_structs) {
  RandomArray<float> In(Size, 0.1, 1), Out(Size);
  measure(Out, [&] {
    moveBalls<<<blocksFor(Size / 8), 256>>>(
        reinterpret_cast<Ball *>(In.data()),
        reinterpret_cast<Ball *>(Out.data()), Size / 8, 0.01f);
  });
}

struct alignas(16) FourPairs {
  __half2 Pairs[4];
};

__global__ void gate(const FourPairs *A, const FourPairs *B, FourPairs *Out) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  FourPairs Left = A[I], Right = B[I];
  for (int Pair = 0; Pair < 4; ++Pair)
    Left.Pairs[Pair] =
        __hfma2_relu(Left.Pairs[Pair], Right.Pairs[Pair], Left.Pairs[Pair]);
  Out[I] = Left;
}

CASE(struct_of_half2) {
  RandomArray<__half> A(4 * Size), B(4 * Size), Out(4 * Size);
  auto Packed = [](__half *Data) {
    return reinterpret_cast<FourPairs *>(Data);
  };
  measure(Out, [&] {
    gate<<<Size / 2 / 256, 256>>>(Packed(A), Packed(B), Packed(Out));
  });
}

__global__ void countBytes(const uint8_t *In, unsigned *Counts, int Length) {
  __shared__ unsigned Bins[256];
  Bins[threadIdx.x] = 0;
  __syncthreads();
  for (int Start = 0; Start < Length; Start += 256 * 16) {
    alignas(16) uint8_t Items[16];
    cub::BlockLoad<uint8_t, 256, 16, cub::BLOCK_LOAD_VECTORIZE>().Load(
        In + size_t(blockIdx.x) * Length + Start, Items);
    for (uint8_t Item : Items)
      atomicAdd(&Bins[Item], 1);
  }
  __syncthreads();
  Counts[blockIdx.x * 256 + threadIdx.x] = Bins[threadIdx.x];
}

CASE(cub_vector_load) {
  RandomArray<uint8_t> In(8 * Size, 0, 256);
  DeviceArray<unsigned> Counts(2048 * 256);
  measure(Counts,
          [&] { countBytes<<<2048, 256>>>(In, Counts, 8 * Size / 2048); });
}

struct Link {
  int From, To;
};

__global__ void __launch_bounds__(128) sortLinks(const Link *In, int *Out) {
  using Sort = cub::BlockMergeSort<Link, 128, 5>;
  __shared__ Sort::TempStorage Storage;
  int First = (blockIdx.x * 128 + threadIdx.x) * 5;
  Link Own[5];
  for (int Item = 0; Item < 5; ++Item)
    Own[Item] = In[First + Item];
  Sort(Storage).Sort(Own, [](const Link &A, const Link &B) {
    return A.From != B.From ? A.From < B.From : A.To < B.To;
  });
  for (int Item = 0; Item < 5; ++Item)
    Out[First + Item] = Own[Item].To;
}

CASE(cub_sort_structs) {
  constexpr int Tiles = 8192;
  RandomArray<int> In(Tiles * 640 * 2, 0, 100), Out(Tiles * 640);
  measure(Out, [&] {
    sortLinks<<<Tiles, 128>>>(reinterpret_cast<Link *>(In.data()), Out);
  });
}

constexpr int MaxSources = 256;
static __constant__ float4 Sources[MaxSources];

__global__ void addSources(float *Out, int Count, float Spacing) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  float X = I % 1024 * Spacing, Y = I / 1024 * Spacing, Sum = 0;
  for (int Next = 0; Next < Count; ++Next) {
    float Across = X - Sources[Next].x, Down = Y - Sources[Next].y;
    Sum += Sources[Next].w *
           rsqrtf(Across * Across + Down * Down + Sources[Next].z);
  }
  Out[I] = Sum;
}

CASE(constant_table) {
  auto Table = randomValues<float>(4 * MaxSources, 1, 10);
  CHECK(cudaMemcpyToSymbol(Sources, Table.data(), sizeof(Sources)));
  DeviceArray<float> Out(1 << 20);
  measure(Out, [&] { addSources<<<4096, 256>>>(Out, 100, 0.01f); });
}

__global__ void throwDarts(int *Hits, int Darts) {
  int I = blockIdx.x * blockDim.x + threadIdx.x, Inside = 0;
  unsigned State = scramble(I);
  auto Draw = [&] {
    State = State * 1664525 + 1013904223;
    return (State >> 8) * 0x1p-24f;
  };
  for (int Dart = 0; Dart < Darts; ++Dart) {
    float X = Draw(), Y = Draw();
    Inside += fmaf(X, X, Y * Y) <= 1;
  }
  Hits[I] = Inside;
}

CASE(linear_generator) {
  DeviceArray<int> Hits(1 << 18);
  measure(Hits, [&] { throwDarts<<<1024, 256>>>(Hits, 600); });
}
