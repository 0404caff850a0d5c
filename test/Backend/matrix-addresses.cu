// Matrix fragments are loaded from the state space that they are known to be in.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

#include <mma.h>

// CHECK: wmma.load.c.sync.aligned.row.m16n16k16.global.f32
// CHECK: wmma.store.d.sync.aligned.row.m16n16k16.shared.f32
// CHECK: wmma.load.c.sync.aligned.row.m16n16k16.f32
__global__ void copy(float *Global, bool Either) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) float Shared[256];
  fragment<accumulator, 16, 16, 16, float> Sums;
  load_matrix_sync(Sums, Global, 16, mem_row_major);
  store_matrix_sync(Shared, Sums, 16, mem_row_major);
  load_matrix_sync(Sums, Either ? Global : Shared, 16, mem_row_major);
  store_matrix_sync(Global, Sums, 16, mem_row_major);
}

template <int Pairs, int Parts>
__device__ void multiply(const half *In, float *Out, int N) {
  using namespace nvcuda::wmma;
  fragment<accumulator, 16, 16, 16, float> Sums[Parts];
  for (int I = 0; I < Parts; ++I)
    fill_fragment(Sums[I], I);
  for (int K = 0; K < N; K += 16)
    for (int I = 0; I < Pairs; ++I) {
      fragment<matrix_a, 16, 16, 16, half, row_major> Left;
      fragment<matrix_b, 16, 16, 16, half, col_major> Right;
      load_matrix_sync(Left, In + 32 * I * N + K, N);
      load_matrix_sync(Right, In + (32 * I + 16) * N + K, N);
      for (auto &Sum : Sums)
        mma_sync(Sum, Left, Right, Sum);
    }
  for (int I = 0; I < Parts; ++I)
    store_matrix_sync(Out + 256 * I, Sums[I], 16, mem_row_major);
}

// Deep fragments from global memory are enough for one trip to wait for.
// CHECK-LABEL:   .entry twoLoads(
// CHECK-COUNT-2: wmma.load
// CHECK-NOT:     wmma.load
extern "C" __global__ void twoLoads(const half *In, float *Out, int N) {
  multiply<1, 1>(In, Out, N);
}

// CHECK-LABEL:   .entry fourLoads(
// CHECK-COUNT-4: wmma.load
// CHECK-NOT:     wmma.load
extern "C" __global__ void fourLoads(const half *In, float *Out, int N) {
  multiply<2, 1>(In, Out, N);
}

// CHECK-LABEL:   .entry eightLoads(
// CHECK-COUNT-8: wmma.load
// CHECK-NOT:     wmma.load
extern "C" __global__ void eightLoads(const half *In, float *Out, int N) {
  multiply<4, 1>(In, Out, N);
}

// A large tile has two copies, and a remainder.
// CHECK-LABEL:    .entry largeTile(
// CHECK-COUNT-6:  wmma.load
// CHECK-NOT:      wmma.load
extern "C" __global__ void largeTile(const half *In, float *Out, int N) {
  multiply<1, 16>(In, Out, N);
}
