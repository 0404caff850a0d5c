// The tests of an unrolled index compare one margin with constants.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

template <int Each, typename Index>
__device__ void clear(int *Out, Index First, Index Bound) {
#pragma unroll
  for (int K = 1; K <= Each; ++K)
    if (First + 32 * K < Bound)
      Out[32 * K] = 0;
}

// CHECK-LABEL: .entry ints(
// CHECK:         max.s32
// CHECK:         sub.s32 [[MARGIN:%r[0-9]+]],
// CHECK-COUNT-4: setp.{{..}}.u32 {{%p[0-9]+}}, [[MARGIN]], {{[0-9]+}};
extern "C" __global__ void ints(int *Out, int First, int Bound) {
  clear<4>(Out, First, Bound);
}

// CHECK-LABEL: .entry longs(
// CHECK:         max.s64
// CHECK:         min.u64 {{.*}}, 4294967295;
// CHECK-COUNT-4: setp.{{..}}.u32
extern "C" __global__ void longs(int *Out, long First, long Bound) {
  clear<4>(Out, First, Bound);
}

// CHECK-LABEL: .entry mayWrap(
// CHECK-NOT:   max.
extern "C" __global__ void mayWrap(int *Out, unsigned First, unsigned Bound) {
  clear<4>(Out, First, Bound);
}

// CHECK-LABEL: .entry few(
// CHECK-NOT:   max.
extern "C" __global__ void few(int *Out, int First, int Bound) {
  clear<3>(Out, First, Bound);
}

// The answers of the first round are not held for the second.
// CHECK-LABEL: .entry twice(
// CHECK:         bar.sync
// CHECK:         // copy
// CHECK-COUNT-8: setp.{{..}}.u32
extern "C" __global__ void twice(int *Out, int First, int Bound) {
  clear<8>(Out, First, Bound);
  __syncthreads();
  clear<8>(Out + 1, First, Bound);
}

// An unsigned row's start does not keep each index in use.
// CHECK-LABEL: .entry unsignedRow(
// CHECK:         max.s32
// CHECK-COUNT-5: setp.{{..}}.u32 {{.*}}, {{[0-9]+}};
extern "C" __global__ void unsignedRow(int *Out, int Width) {
#pragma unroll
  for (int K = 0; K < 6; ++K)
    if (int I = threadIdx.x + 256 * K; I < Width)
      Out[blockIdx.x * Width + I] = 0;
}

// The lane also makes an address, for which it is widened.
// CHECK-LABEL: .entry widened(
// CHECK:         sub.s32 [[MARGIN:%r[0-9]+]],
// CHECK-COUNT-4: setp.{{..}}.u32 {{%p[0-9]+}}, [[MARGIN]], {{[0-9]+}};
extern "C" __global__ void widened(int *Out, const int *In, int Bound) {
  int Lane = threadIdx.x, Sum = 0;
#pragma unroll
  for (int K = 0; K < 6; ++K)
    if (int I = Lane + 512 * K; I < Bound)
      Sum += In[I];
  __syncthreads();
  if (Sum)
    Out[Lane] = Sum;
}

// CHECK-LABEL: .entry intsInLong(
// CHECK:         max.s64
// CHECK-COUNT-4: setp.{{..}}.u32
extern "C" __global__ void intsInLong(int *Out, int First, long Bound) {
#pragma unroll
  for (int K = 1; K <= 4; ++K)
    if (First + 32 * K < Bound)
      Out[32 * K] = 0;
}

// A negative index is a huge one here.
// CHECK-LABEL: .entry intsInSize(
// CHECK-COUNT-4: setp.{{..}}.u64
extern "C" __global__ void intsInSize(int *Out, int First, size_t Bound) {
#pragma unroll
  for (int K = 1; K <= 4; ++K)
    if (First + 32 * K < Bound)
      Out[32 * K] = 0;
}

// Two passes share their few tests, unless the threads meet in between.
template <bool Meets>
__device__ void twoPasses(int *Out, int First, int Bound) {
  clear<5>(Out, First, Bound);
  if (Meets)
    __syncthreads();
  clear<5>(Out + 1, First, Bound);
}

// CHECK-LABEL:   .entry held(
// CHECK-COUNT-5: setp.{{..}}.u32
// CHECK-NOT:     prmt
// CHECK-NOT:     setp.{{..}}.u32
// CHECK:         ret;
extern "C" __global__ void held(int *Out, int First, int Bound) {
  twoPasses<false>(Out, First, Bound);
}

// CHECK-LABEL:   .entry retested(
// CHECK:         bar.sync
// CHECK-COUNT-5: setp.{{..}}.u32
extern "C" __global__ void retested(int *Out, int First, int Bound) {
  twoPasses<true>(Out, First, Bound);
}
