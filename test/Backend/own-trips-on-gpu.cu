// Loops that skip a thread's own trip make all the others, in order.
// REQUIRES: gpu
// RUN: %nvcc -arch=native -I%{kernels} %s -o %t && %t | FileCheck %s
// CHECK: PASS

#include "check.h"
#include <climits>

constexpr int Blocks = 5, Threads = 72, TileSize = 64;

template <typename Index, typename Other>
__host__ __device__ unsigned visit(Index First, Index End, Other Own) {
  unsigned Sum = 1, Before = 0;
  Index J = First;
  do {
    if (J != Own) {
      unsigned Next = 31 * Sum + Before + unsigned(J);
      Before = Sum;
      Sum = Next;
    }
  } while (++J < End);
  return Sum + Before;
}

template <typename Index, typename Other>
__global__ void all(unsigned *Out, Index First, Index End, Other Base) {
  unsigned Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = visit(First, End, Other(Base + Thread));
}

template <typename Index, typename Other>
__global__ void tiles(unsigned *Out, Index First, Index End, Other Base,
                      int Tiles) {
  unsigned Thread = blockIdx.x * blockDim.x + threadIdx.x, Sum = 0;
  for (int Tile = 0; Tile < Tiles; ++Tile) {
    __syncthreads();
    Sum = 7 * Sum + visit(First, End, Other(Base + Thread - Tile * TileSize));
  }
  Out[Thread] = Sum;
}

template <typename Index, typename Other>
void check(Index First, Index End, Other Base) {
  constexpr int Tiles = 3;
  DeviceArray<unsigned> Whole(Blocks * Threads), Tiled(Blocks * Threads);
  all<<<Blocks, Threads>>>(Whole.data(), First, End, Base);
  tiles<<<Blocks, Threads>>>(Tiled.data(), First, End, Base, Tiles);
  std::vector<unsigned> WantedWhole, WantedTiled;
  for (unsigned Thread = 0; Thread < Blocks * Threads; ++Thread) {
    WantedWhole.push_back(visit(First, End, Other(Base + Thread)));
    unsigned &Sum = WantedTiled.emplace_back();
    for (int Tile = 0; Tile < Tiles; ++Tile)
      Sum = 7 * Sum + visit(First, End, Other(Base + Thread - Tile * TileSize));
  }
  expect("all", Whole.read(), WantedWhole);
  expect("tiles", Tiled.read(), WantedTiled);
}

int main() {
  for (int First : {0, 5, -70})
    for (int Trips : {-3, 0, 1, 2, 31, 32, 33, 64, 257, 500})
      for (int Base : {0, -100, 37}) {
        int End = First + Trips, High = INT_MAX - 506;
        check<int, int>(First, End, Base);
        check<int, long>(First, End, Base);
        check<int, long>(First, End, Base + (1L << 32));
        check<long, long>(First, End, Base);
        check<int, int>(High + First, High + End, High + Base);
        check<unsigned, unsigned>(100 + First, 100 + End, Base);
        check<unsigned, unsigned>(First - 506, End - 506, Base - 300);
        check<unsigned, unsigned>(UINT_MAX, 100 + End, Base);
      }
  return pass();
}
