// On Hopper, a kernel that builds a tile of sums from global memory is marked.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not="gains from" < %t
// RUN: %nvcc -arch=sm_90 -cubin %s -o %t -v 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: 'bounded' gains from more registers, so it is assembled with .maxnreg 128

#include <mma.h>

#define KERNEL(Name, Bounds, Loop, Factor)                                     \
  extern "C" __global__ void Bounds Name(const float *A, const float *B,       \
                                         float *C, const int *Ends, int K) {   \
    float Sums[4] = {};                                                        \
    Loop for (int Row = 0; Row < 4; ++Row) Sums[Row] +=                        \
        A[Row * K + I] * (Factor);                                             \
    for (int Row = 0; Row < 4; ++Row)                                          \
      C[Row * K + threadIdx.x] = Sums[Row];                                    \
  }
#define UP_TO(End, Step) for (int I = threadIdx.x; I < (End); I += (Step))

// A block of any size must still fit, unless the source gives a limit.
// CHECK-LABEL: .entry rows(
// CHECK:       gains from more registers: 64
KERNEL(rows, , UP_TO(K, 32), B[I])
// CHECK-LABEL: .entry large(
// CHECK:       gains from more registers: 64
KERNEL(large, __launch_bounds__(544), UP_TO(K, 32), B[I])
// CHECK-LABEL: .entry bounded(
// CHECK:       gains from more registers: 128
KERNEL(bounded, __launch_bounds__(512), UP_TO(K, 32), B[I])

// CHECK-LABEL: .entry bytes(
// CHECK:       gains from more registers: 64
extern "C" __global__ void bytes(const int *A, const int *B, int *C, int K) {
  int Sums[4] = {};
  for (int I = threadIdx.x % 32; I < K; I += 32)
    for (int Row = 0; Row < 4; ++Row)
      Sums[Row] = __dp4a(A[Row * K + I], B[I], Sums[Row]);
  for (int Row = 0; Row < 4; ++Row)
    C[Row * K + threadIdx.x] = Sums[Row];
}

// These share no factor, or may make but one trip.
// CHECK-LABEL: .entry apart(
KERNEL(apart, , UP_TO(K, 32), B[Row * K + I])
// CHECK-LABEL: .entry wholeGrid(
KERNEL(wholeGrid, , UP_TO(K, blockDim.x *gridDim.x), B[I])
// CHECK-LABEL: .entry lists(
KERNEL(lists, , UP_TO(Ends[blockIdx.x], 32), B[I])

template <int Products>
static __device__ void multiply(const unsigned *A, float *C, int K) {
  float Sums[4] = {};
  for (int I = 0; I < K; I += 8) {
    auto At = [&](int Row) { return A[size_t(threadIdx.x + 8 * Row) * K + I]; };
#pragma unroll
    for (int Next = 0; Next < Products; ++Next)
      asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, "
          "{%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
          : "+f"(Sums[0]), "+f"(Sums[1]), "+f"(Sums[2]), "+f"(Sums[3])
          : "r"(At(0)), "r"(At(1)), "r"(At(2)), "r"(At(3)), "r"(At(4)),
            "r"(At(5 + Next)));
  }
  C[threadIdx.x] = Sums[0] + Sums[1] + Sums[2] + Sums[3];
}

// The rows of an `mma` follow one pointer, and its copies are left to ptxas.
// CHECK-LABEL: .entry oneProduct(
// CHECK:       [[LOOP:\$L__BB[0-9_]+]]:
// CHECK-NEXT:  add.s64 [[SECOND:%rd[0-9]+]], %rd{{[0-9]+}}, [[APART:%rd[0-9]+]];
// CHECK-NEXT:  add.s64 %rd{{[0-9]+}}, [[SECOND]], [[APART]];
// CHECK-NOT:   {{mul|shl|mad|nounroll}}
// CHECK:       mma.sync
// CHECK-NOT:   mma.sync
// CHECK:       bra [[LOOP]]
extern "C" __global__ void oneProduct(const unsigned *A, float *C, int K) {
  multiply<1>(A, C, K);
}

// Only several are worth more registers.
// CHECK-LABEL: .entry twoProducts(
// CHECK:       gains from more registers: 64
extern "C" __global__ void twoProducts(const unsigned *A, float *C, int K) {
  multiply<2>(A, C, K);
}

// CHECK-LABEL: .entry wholeFragments(
// CHECK:       gains from more registers: 64
extern "C" __global__ void wholeFragments(const half *In, float *Out, int K) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> A;
  fragment<matrix_b, 16, 16, 16, half, col_major> B;
  fragment<accumulator, 16, 16, 16, float> Sums;
  fill_fragment(Sums, 0);
  for (int I = 0; I < K; I += 16) {
    load_matrix_sync(A, In + I, K);
    load_matrix_sync(B, In + 16 * K + I, K);
    mma_sync(Sums, A, B, Sums);
  }
  store_matrix_sync(Out, Sums, 16, mem_row_major);
}
