// Kernels built from CUB's block-wide algorithms.

#include "speed.h"
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

constexpr int Size = 1 << 23, Threads = 256, Each = 8, Tile = Threads * Each;

template <typename T>
using Load = cub::BlockLoad<T, Threads, Each, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
template <typename T>
using Store =
    cub::BlockStore<T, Threads, Each, cub::BLOCK_STORE_WARP_TRANSPOSE>;

__global__ void __launch_bounds__(Threads)
    sortIndices(const float *In, int *Out) {
  using Sort = cub::BlockRadixSort<float, Threads, Each, int>;
  __shared__ union {
    Load<float>::TempStorage Loading;
    Sort::TempStorage Sorting;
  } Shared;
  float Keys[Each];
  int Indices[Each];
  Load<float>(Shared.Loading).Load(In + blockIdx.x * Tile, Keys);
  for (int I = 0; I < Each; ++I)
    Indices[I] = threadIdx.x * Each + I;
  __syncthreads();
  Sort(Shared.Sorting).SortDescendingBlockedToStriped(Keys, Indices);
  cub::StoreDirectStriped<Threads>(threadIdx.x, Out + blockIdx.x * Tile,
                                   Indices);
}

CASE(cub_block_radix_sort) {
  RandomArray<float> In(Size);
  DeviceArray<int> Out(Size);
  measure(Out, [&] { sortIndices<<<Size / Tile, Threads>>>(In, Out); });
}

__global__ void __launch_bounds__(Threads)
    mergeTiles(const double *In, double *Out) {
  using Sort = cub::BlockMergeSort<double, Threads, Each>;
  __shared__ Sort::TempStorage Shared;
  double Keys[Each];
  cub::LoadDirectBlocked(threadIdx.x, In + blockIdx.x * Tile, Keys);
  Sort(Shared).Sort(Keys, [](double A, double B) { return A < B; });
  cub::StoreDirectBlocked(threadIdx.x, Out + blockIdx.x * Tile, Keys);
}

CASE(cub_block_merge_sort) {
  RandomArray<double> In(Size), Out(Size);
  measure(Out, [&] { mergeTiles<<<Size / Tile, Threads>>>(In, Out); });
}

struct RunningTotal {
  float Total;
  __device__ float operator()(float OfTile) {
    float Before = Total;
    Total += OfTile;
    return Before;
  }
};

__global__ void __launch_bounds__(Threads)
    accumulateRows(const float *In, float *Out, int Width) {
  using Scan = cub::BlockScan<float, Threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ union {
    Load<float>::TempStorage Loading;
    Scan::TempStorage Scanning;
    Store<float>::TempStorage Storing;
  } Shared;
  RunningTotal Carry = {0};
  size_t Row = size_t(blockIdx.x) * Width;
  for (int Start = 0; Start < Width; Start += Tile) {
    float Values[Each];
    Load<float>(Shared.Loading)
        .Load(In + Row + Start, Values, Width - Start, 0);
    __syncthreads();
    Scan(Shared.Scanning).InclusiveSum(Values, Values, Carry);
    __syncthreads();
    Store<float>(Shared.Storing)
        .Store(Out + Row + Start, Values, Width - Start);
    __syncthreads();
  }
}

CASE(cub_block_scan) {
  constexpr int Width = 8000, Rows = 4096;
  RandomArray<float> In(Rows * Width), Out(Rows * Width);
  measure(Out, [&] { accumulateRows<<<Rows, Threads>>>(In, Out, Width); });
}
