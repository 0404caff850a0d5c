// A load that a loop repeats under a guard comes before the loop, if the guard
// tells there whether it is ever made.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Guard, ...)                                               \
  extern "C" __global__ void Name(short *Own, int *Others, int *Out, int N) {  \
    int I = threadIdx.x, Sum = 0;                                              \
    _Pragma("unroll 1") for (int J = 0; J < N; ++J) if (Guard) {               \
      Sum ^= Others[J] * Own[I];                                               \
      __VA_ARGS__;                                                             \
    }                                                                          \
    Out[I] = Sum;                                                              \
  }

// It stays guarded: thread 0 makes no load in a loop of one trip.
// CHECK-LABEL: .entry allButOne(
// CHECK-COUNT-2: bra
// CHECK:       ld.global.{{.}}16
// CHECK:       "nounroll"
// CHECK-NOT:   ld.global.{{.}}16
KERNEL(allButOne, J != I)

// CHECK-LABEL: .entry onlyOne(
// CHECK:       "nounroll"
// CHECK:       ld.global.{{.}}16
KERNEL(onlyOne, J == I)

// CHECK-LABEL: .entry byData(
// CHECK:       "nounroll"
// CHECK:       ld.global.{{.}}16
KERNEL(byData, Others[J] != I)

// CHECK-LABEL: .entry mayChange(
// CHECK:       "nounroll"
// CHECK:       ld.global.{{.}}16
KERNEL(mayChange, J != I, Others[J] = Sum)

// CHECK-LABEL: .entry mayEnd(
// CHECK:       "nounroll"
// CHECK:       ld.global.{{.}}16
KERNEL(mayEnd, J != I, if (Sum == 7) break)

// So does a division, by one where the loop would not have made it.
// CHECK-LABEL: .entry divides(
// CHECK:       selp.b32 [[DIVISOR:%r[0-9]+]], 1,
// CHECK:       div.s32 {{.*}}, [[DIVISOR]];
// CHECK:       nounroll
// CHECK-NOT:   div.
// CHECK:       ret;
extern "C" __global__ void divides(int *Data, int N) {
  int Whole = Data[-1], Divisor = Data[-2];
#pragma unroll 1
  for (int J = 0; J < N; ++J)
    if (Data[J] > 0)
      Data[J] = Whole / Divisor;
}

// A grid may leave each thread one trip, so what an option guards stays there.
// CHECK-LABEL: .entry dividesIfAsked(
// CHECK-NOT:   div.
// CHECK:       nounroll
// CHECK:       div.s32
extern "C" __global__ void dividesIfAsked(int *Data, int N) {
  int Whole = Data[-1], Divisor = Data[N + threadIdx.x];
#pragma unroll 1
  for (int J = threadIdx.x; J < N; J += blockDim.x * gridDim.x)
    Data[J] += Divisor == 1 ? Whole : Whole / Divisor;
}

// The first item of a row tells whether a thread has any.
#define ROW(Name, Guard)                                                       \
  extern "C" __global__ void Name(const short *Scale, int *Data, int N) {      \
    int Sum = 0;                                                               \
    _Pragma("unroll") for (int Item = 0; Item < 4; ++Item) {                   \
      int Place = 32 * Item + threadIdx.x;                                     \
      if (Guard)                                                               \
        Sum ^= Data[Place] * Scale[blockIdx.x];                                \
    }                                                                          \
    Data[threadIdx.x] = Sum;                                                   \
  }

// CHECK-LABEL: .entry beforeEnd(
// CHECK:       bra
// CHECK:       ld.global.{{.}}16
// CHECK-NOT:   ld.global.{{.}}16
ROW(beforeEnd, Place < N)

// CHECK-LABEL: .entry afterStart(
// CHECK-COUNT-4: ld.global.{{.}}16
ROW(afterStart, Place > N)
