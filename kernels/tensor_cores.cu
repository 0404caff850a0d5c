// A half-precision matrix product on the tensor cores of Volta and later.

#include "check.h"
#include <cuda_fp16.h>
#include <mma.h>

constexpr int N = 64;

__global__ void toHalf(const float *Values, half *Halves) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Halves[I] = __float2half(Values[I]);
}

/// One warp computes one 16 by 16 tile of A * A.
__global__ void square(const half *A, float *C) {
#if __CUDA_ARCH__ >= 700
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> Left;
  fragment<matrix_b, 16, 16, 16, half, row_major> Right;
  fragment<accumulator, 16, 16, 16, float> Sum;
  fill_fragment(Sum, 0.0f);
  int Row = blockIdx.y * 16, Column = blockIdx.x * 16;
  for (int K = 0; K < N; K += 16) {
    load_matrix_sync(Left, A + Row * N + K, N);
    load_matrix_sync(Right, A + K * N + Column, N);
    mma_sync(Sum, Left, Right, Sum);
  }
  store_matrix_sync(C + Row * N + Column, Sum, N, mem_row_major);
#endif
}

int main() {
  requireGpu(7);
  // Small whole numbers are exact in half precision.
  auto Whole = randomValues<int>(N * N, -8, 8);
  std::vector<float> A(Whole.begin(), Whole.end()), Product(N * N);
  for (int I = 0; I < N * N; ++I)
    for (int K = 0; K < N; ++K)
      Product[I] += A[I / N * N + K] * A[K * N + I % N];

  DeviceArray<float> Floats(A), Output(N * N);
  DeviceArray<half> Halves(N * N);
  toHalf<<<N, N>>>(Floats, Halves);
  square<<<dim3(N / 16, N / 16), 32>>>(Halves, Output);
  expect("product", Output.read(), Product);
  return pass();
}
