// Loads that are made ahead of their place give what the host computes.
// REQUIRES: gpu
// RUN: %nvcc -arch=native -I%{kernels} %s -o %t && %t | FileCheck %s
// CHECK: PASS

#include "check.h"

constexpr int Side = 16;
using Numbers = std::vector<unsigned>;

static Numbers scrambled(size_t Size, unsigned Seed) {
  Numbers Values(Size);
  for (unsigned &Value : Values)
    Value = Seed = Seed * 1664525 + 1013904223;
  return Values;
}

__global__ void multiply(const unsigned *A, const unsigned *B, unsigned *C,
                         int N, int Depth) {
  __shared__ unsigned Left[Side][Side], Right[Side][Side];
  int X = threadIdx.x, Y = threadIdx.y;
  int Column = blockIdx.x * Side + X, Row = blockIdx.y * Side + Y;
  unsigned Sum = 0;
  for (int K = 0; K < Depth; K += Side) {
    Left[Y][X] = Row < N && K + X < Depth ? A[Row * Depth + K + X] : 0;
    Right[Y][X] = Column < N && K + Y < Depth ? B[(K + Y) * N + Column] : 0;
    __syncthreads();
    for (int J = 0; J < Side; ++J)
      Sum += Left[Y][J] * Right[J][X];
    __syncthreads();
  }
  if (Row < N && Column < N)
    C[Row * N + Column] = Sum;
}

static void checkProduct(int N, int Depth) {
  Numbers A = scrambled(N * Depth + 1, 1), B = scrambled(N * Depth + 1, 2),
          Wanted(N * N);
  for (int I = 0; I < N * N; ++I)
    for (int K = 0; K < Depth; ++K)
      Wanted[I] += A[I / N * Depth + K] * B[K * N + I % N];
  DeviceArray<unsigned> Left(A), Right(B), Product(N * N);
  unsigned Tiles = (N + Side - 1) / Side;
  multiply<<<dim3(Tiles, Tiles), dim3(Side, Side)>>>(Left, Right, Product, N,
                                                     Depth);
  expect("product", Product.read(), Wanted);
}

__global__ void addNeighbours(const unsigned *In, unsigned *Out, int N) {
  __shared__ unsigned Tile[258];
  int T = threadIdx.x, I = blockIdx.x * blockDim.x + T;
  Tile[T + 1] = I < N ? In[I] : 7;
  if (T == 0)
    Tile[0] = I > 0 && I <= N ? In[I - 1] : 5;
  if (T == 255)
    Tile[257] = I + 1 < N ? In[I + 1] : 7;
  __syncthreads();
  if (I < N)
    Out[I] = Tile[T] + 3 * Tile[T + 2];
}

static void checkNeighbours(int N) {
  Numbers Values = scrambled(N, 3), Wanted(N);
  for (int I = 0; I < N; ++I)
    Wanted[I] = (I ? Values[I - 1] : 5) + 3 * (I + 1 < N ? Values[I + 1] : 7);
  DeviceArray<unsigned> In(Values), Out(N);
  // The spare blocks make others prefetch past the array's end.
  addNeighbours<<<N / 128 + 1, 256>>>(In, Out, N);
  expect("neighbours", Out.read(), Wanted);
}

/// Blocks of over 96 threads copy some elements twice.
__global__ void weighTiles(const unsigned *In, unsigned *Out, int N) {
  __shared__ unsigned Tile[300];
  unsigned Sum = 0;
  for (int First = 0; First < N; First += 300) {
    for (int I = threadIdx.x; I < 300; I += 96)
      Tile[I] = First + I < N ? In[First + I] : 9;
    __syncthreads();
    Sum = 3 * Sum + Tile[threadIdx.x % 300] + Tile[299 - threadIdx.x % 300];
    __syncthreads();
  }
  Out[threadIdx.x] = Sum;
}

static void checkWeights(int N, int Threads) {
  Numbers Values = scrambled(N + 1, 4), Wanted(Threads);
  auto At = [&](int I) { return I < N ? Values[I] : 9; };
  for (int T = 0; T < Threads; ++T)
    for (int First = 0; First < N; First += 300)
      Wanted[T] =
          3 * Wanted[T] + At(First + T % 300) + At(First + 299 - T % 300);
  DeviceArray<unsigned> In(Values), Out(Threads);
  weighTiles<<<1, Threads>>>(In, Out, N);
  expect("weights", Out.read(), Wanted);
}

int main() {
  requireGpu();
  for (int N : {1, 16, 37})
    for (int Depth : {0, 1, 16, 17, 32, 75})
      checkProduct(N, Depth);
  for (int N : {1, 255, 256, 257, 1 << 23})
    checkNeighbours(N);
  for (int N : {0, 1, 300, 301, 1000})
    for (int Threads : {96, 128, 1024})
      checkWeights(N, Threads);
  return pass();
}
