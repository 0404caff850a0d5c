// One unsigned comparison tests both ends of a range.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry inside(
// CHECK:     max.s32 [[BOUND:%r[0-9]+]], %r{{[0-9]+}}, 0;
// CHECK:     setp.{{lt|ge}}.u32 %p{{[0-9]+}}, %r{{[0-9]+}}, [[BOUND]];
// CHECK-NOT: setp
extern "C" __global__ void inside(int *Data, int N) {
  int X = Data[threadIdx.x];
  if (X >= 0 && X < N)
    Data[X] = 1;
}

// CHECK-LABEL: .entry outside(
// CHECK:     max.s64
// CHECK:     setp.{{lt|ge}}.u64
// CHECK-NOT: setp
extern "C" __global__ void outside(long *Data, long N) {
  long X = Data[threadIdx.x];
  if (X >= N || X < 0)
    return;
  Data[X] = 1;
}

// CHECK-LABEL: .entry different(
// CHECK-NOT:     max
// CHECK-COUNT-2: setp.{{..}}.s32
extern "C" __global__ void different(int *Data, int N) {
  int X = Data[threadIdx.x], Y = Data[threadIdx.y];
  if (X >= 0 && Y < N)
    Data[X] = 1;
}
