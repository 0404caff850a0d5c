// On Hopper, a short-lived block has the cache fetch what a later one reads.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not=prefetch < %t
// RUN: %nvcc -arch=sm_90 -cubin %s -o %t

// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s --check-prefix=NONE < %t
// RUN: %nvcc -arch=sm_90 -G -ptx %s -o %t
// RUN: FileCheck %s --check-prefix=NONE < %t
// NONE:     .entry
// NONE-NOT: prefetch

#define KERNEL(Name, Type, ...)                                                \
  extern "C" __global__ void Name(const Type *A, const Type *B, Type *Out,     \
                                  int N) {                                     \
    int I = blockIdx.x * blockDim.x + threadIdx.x;                             \
    __VA_ARGS__;                                                               \
  }

// 2^19 threads ahead, if the grid reads over 24 MB and the array goes on.
// CHECK-LABEL: .entry scale(
// CHECK:       ld.global
// CHECK:       %nctaid.x
// CHECK:       setp.gt.u32 {{.*}}, 6291456;
// CHECK:       add.s32 [[LATER:%r[0-9]+]], {{.*}}, 524288;
// CHECK:       setp.lt.s32 {{.*}}, [[LATER]],
// CHECK:       @%p{{[0-9]+}} prefetch.global.L2 [%rd{{[0-9]+}}+2097152];
KERNEL(scale, float, if (I < N) Out[I] = 2 * A[I])

// Without a test of its own, it ends where the grid does.
// CHECK-LABEL: .entry add(
// CHECK-COUNT-2: ld.global
// CHECK:       add.s32 [[LATER:%r[0-9]+]], {{.*}}, 524288;
// CHECK:       setp.le.u32 {{.*}}, [[LATER]],
// CHECK-COUNT-2: prefetch.global.L2 [%rd{{[0-9]+}}+1048576];
KERNEL(add, short, Out[I] = A[I] + B[I])

// CHECK-LABEL: .entry stencil(
// CHECK-COUNT-3: ld.global
// CHECK:       %nctaid.y
// CHECK:       prefetch
KERNEL(stencil, float, I += blockIdx.y * N; Out[I] = A[I - 1] + A[I] + A[I + N])

// All rows share B.
// CHECK-LABEL: .entry weighted(
// CHECK:       prefetch
KERNEL(weighted, float, Out[blockIdx.y * N + I] = A[blockIdx.y * N + I] * B[I])

// CHECK-LABEL: .entry otherPitch(
// CHECK:       prefetch
KERNEL(otherPitch, float, Out[I] = A[blockIdx.x * N + threadIdx.x] + B[I])

// CHECK-LABEL: .entry repeating(
// CHECK:       prefetch
KERNEL(repeating, float, Out[I] = A[I] + B[I % N] + B[I & 1023])

// Both guarded loads stay short enough for ptxas to predicate.
// CHECK-LABEL: .entry guarded(
// CHECK-COUNT-2: ld.global
// CHECK:       prefetch
KERNEL(guarded, float, float First = I < N ? A[I] : 0;
       Out[I] = First + (I + 1 < N ? A[I + 1] : 0))

// Of the loop's copies, only the one for single trips.
// CHECK-LABEL: .entry row(
// CHECK:       prefetch
KERNEL(row, float, float Sum = 0;
       for (int J = threadIdx.x; J < N; J += blockDim.x) Sum +=
       A[blockIdx.x * N + J];
       Out[I] = Sum)

// CHECK-LABEL: .entry wide(
KERNEL(wide, double, Out[I] = A[I] + B[I])

// CHECK-LABEL: .entry column(
KERNEL(column, float, Out[I] = A[I * N])

// CHECK-LABEL: .entry slice(
KERNEL(slice, float, Out[I] = A[I / 8 * N + I % 8])

// CHECK-LABEL: .entry busy(
KERNEL(busy, int, int V = A[I]; _Pragma("unroll") for (int J = 0; J < 30; ++J)
                                    V = max(min(V * 3, N), J *N);
       Out[I] = V)

// CHECK-LABEL: .entry busyWithByte(
KERNEL(busyWithByte, char, int V = A[I];
       _Pragma("unroll") for (int J = 0; J < 20; ++J) V = (V * N ^ V >> 3) + J;
       Out[I] = V)

// A stencil of many points is bound by its instructions.
// CHECK-LABEL: .entry manyPoints(
KERNEL(manyPoints, float, float Sum = 0;
       _Pragma("unroll") for (int J = -12; J <= 12; ++J) Sum +=
       A[min(max(I + J, 0), N)] * J;
       Out[I] = Sum)

// CHECK-LABEL: .entry manyItems(
KERNEL(manyItems, float, const float *Row = A + blockIdx.x * N + threadIdx.x;
       Out[I] = Row[0] + Row[256] + Row[512] + Row[768])

// CHECK-LABEL: .entry scatters(
KERNEL(scatters, float,
       for (unsigned J = I; J < N; J += blockDim.x * gridDim.x)
           Out[J % (N / 64) * (N / 128) + J / (N / 64)] = A[J])

// In the arm, it would keep ptxas from predicating that.
// CHECK-LABEL: .entry longArms(
// CHECK-COUNT-2: ex2.approx
// CHECK:       prefetch
KERNEL(longArms, float, float Sum = 0; I += blockIdx.x * blockDim.x;
       if (I < N) Sum += expf(A[I]);
       if (I + blockDim.x < N) Sum += expf(A[I + blockDim.x]);
       Out[I] = __shfl_xor_sync(~0U, Sum, 1))

// It comes after the last of the loads that overlap.
// CHECK-LABEL:   .entry transpose(
// CHECK-COUNT-4: ld.global
// CHECK:         prefetch
extern "C" __global__ void transpose(const float *In, float *Out, size_t Rows,
                                     size_t Columns) {
  __shared__ float Tile[32][33];
  size_t X = blockIdx.x * 32 + threadIdx.x, Y = blockIdx.y * 32 + threadIdx.y;
  for (int J = 0; J < 32; J += 8)
    if (X < Columns && Y + J < Rows)
      Tile[threadIdx.y + J][threadIdx.x] = In[(Y + J) * Columns + X];
  __syncthreads();
  Out[X * Rows + Y] = Tile[threadIdx.x][threadIdx.y];
}

// CHECK-LABEL: .entry gather(
KERNEL(gather, int, Out[I] = B[A[I]])

// CHECK-LABEL: .entry scatter(
KERNEL(scatter, int, atomicAdd(Out + A[I], 1))

// CHECK-LABEL: .entry dividing(
KERNEL(dividing, float,
       _Pragma("unroll 1") for (; I < N; I += gridDim.x * blockDim.x)
           Out[I] = sqrtf(1 / A[I] + 1) / sqrtf(B[I]))

// CHECK-LABEL: .entry iterating(
KERNEL(iterating, float, float V = A[I];
       for (int J = 0; J < N; ++J) V = sinf(V) + logf(V) + expf(V); Out[I] = V)

// CHECK-LABEL: .entry iteratingBriefly(
KERNEL(iteratingBriefly, float, float V = A[I];
       for (int J = 0; J < N; ++J) V = V * V + 1; Out[I] = V)

// CHECK-LABEL: .entry longLived(
KERNEL(longLived, float, float Sum = 0;
       for (int J = 0; J < N; ++J) Sum += A[J * N + I]; Out[I] = Sum + B[I])

// ptxas unrolls this loop, and would copy the prefetch's test with it.
// CHECK-LABEL: .entry pointers(
KERNEL(pointers, float, float Sum = 0;
       for (const float *At = A + I; At < A + N; At += 32) Sum += *At;
       Out[I] = Sum)

// The cache has no time to spare for these two.
// CHECK-LABEL: .entry doubleStar(
KERNEL(doubleStar, double,
       Out[I] = A[I] + A[I - 1] + A[I + 1] + A[I - N] + A[I + N])

// CHECK-LABEL: .entry inTurns(
KERNEL(inTurns, float, Out[2 * I] = A[2 * I] + 1;
       Out[2 * I + 1] = A[2 * I + 1] + 1)

// A warp's row is long, though its first item has an address of its own.
// CHECK-LABEL: .entry rowInRegisters(
extern "C" __global__ void rowInRegisters(float *Out, const float *In) {
  int Row = blockIdx.x * blockDim.y + threadIdx.y, Lane = threadIdx.x;
  float Sum = 0;
#pragma unroll
  for (int K = 0; K < 16; ++K)
    if (int Column = K * 32 + Lane; Column <= Row % 512)
      Sum += In[Row * 512 + Column];
  Out[Row * 32 + Lane] = Sum;
}
