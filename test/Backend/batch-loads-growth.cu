// Batching makes a file grow only so far, and takes the shortest loops first.
// RUN: %nvcc -arch=sm_90 -ptx -DCOUNT=10 %s -o %t && FileCheck %s --check-prefixes=CHECK,FEW < %t
// RUN: %nvcc -arch=sm_90 -ptx -DCOUNT=150 %s -o %t && FileCheck %s --check-prefixes=CHECK,MANY < %t

#include <utility>

#define GRID_LOOP for (int I = threadIdx.x; I < N; I += blockDim.x)

// CHECK-LABEL: .entry longest(
// FEW-COUNT-5: ex2.approx
// MANY:        ex2.approx
// CHECK-NOT:   ex2.approx
// CHECK:       ret;
extern "C" __global__ void longest(float *Data, int N) {
  GRID_LOOP Data[I] = expf(Data[I]);
}

// nvcc unrolls this one, as its index cannot overflow.
// CHECK-LABEL: .entry counted(
// CHECK-COUNT-5: ex2.approx
extern "C" __global__ void counted(float *Data, int N, int Step) {
  for (int I = threadIdx.x; I < N; I += Step)
    Data[I] = expf(Data[I]);
}

// CHECK-LABEL: .entry shortest(
// CHECK-COUNT-5: ld.global
// CHECK:         ret;
extern "C" __global__ void shortest(int *Data, int N) { GRID_LOOP++ Data[I]; }

// One load cannot move, so copies of the division would gain little.
// CHECK-LABEL: .entry waits(
// CHECK:     div.rn
// CHECK-NOT: div.rn
// CHECK:     ret;
extern "C" __global__ void waits(float *Data, const int *Rows, int N) {
  GRID_LOOP Data[I] /= Data[Rows[I]];
}

template <int Factor> __global__ void filler(float *Data, int N) {
  GRID_LOOP Data[I] = fabsf(Data[I] * (Factor + 2) + 1) + 3;
}

template <int... Factors> void launch(std::integer_sequence<int, Factors...>) {
  (filler<Factors><<<1, 1>>>(nullptr, 0), ...);
}

void launchAll() { launch(std::make_integer_sequence<int, COUNT>()); }
