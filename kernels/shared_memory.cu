// A tiled matrix product in static shared memory, and a reversal in dynamic.

#include "check.h"

constexpr int Tile = 16;

__global__ void multiply(const float *A, const float *B, float *C, int N) {
  __shared__ float TileA[Tile][Tile], TileB[Tile][Tile];
  int Row = blockIdx.y * Tile + threadIdx.y;
  int Column = blockIdx.x * Tile + threadIdx.x;
  float Sum = 0;
  for (int Start = 0; Start < N; Start += Tile) {
    TileA[threadIdx.y][threadIdx.x] = A[Row * N + Start + threadIdx.x];
    TileB[threadIdx.y][threadIdx.x] = B[(Start + threadIdx.y) * N + Column];
    __syncthreads();
#pragma unroll
    for (int K = 0; K < Tile; ++K)
      Sum += TileA[threadIdx.y][K] * TileB[K][threadIdx.x];
    __syncthreads();
  }
  C[Row * N + Column] = Sum;
}

__global__ void reverse(float *Values) {
  extern __shared__ float Staged[];
  Staged[threadIdx.x] = Values[threadIdx.x];
  __syncthreads();
  Values[threadIdx.x] = Staged[blockDim.x - 1 - threadIdx.x];
}

int main() {
  requireGpu();
  constexpr int N = 128;
  auto A = randomValues<float>(N * N, -1, 1, 1);
  auto B = randomValues<float>(N * N, -1, 1, 2);
  std::vector<float> Product(N * N);
  for (int I = 0; I < N * N; ++I)
    for (int K = 0; K < N; ++K)
      Product[I] += A[I / N * N + K] * B[K * N + I % N];

  DeviceArray<float> DeviceA(A), DeviceB(B), DeviceC(N * N);
  multiply<<<dim3(N / Tile, N / Tile), dim3(Tile, Tile)>>>(DeviceA, DeviceB,
                                                           DeviceC, N);
  expect("product", DeviceC.read(), Product, 1e-5);

  reverse<<<1, N, N * sizeof(float)>>>(DeviceA);
  expect("reversed", DeviceA.read(), {A.rend() - N, A.rend()});
  return pass();
}
