// What a trip stores reaches the next one in a register, if nothing else may
// have been written there.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Promise, ...)                                             \
  extern "C" __global__ void Name(short *Promise Y, char *X, int N,            \
                                  int Step) {                                  \
    _Pragma("unroll 1") for (int I = 1; I < N; ++I) { __VA_ARGS__; }           \
  }

// CHECK-LABEL: .entry scan(
// CHECK:       ld.global.{{.}}16
// CHECK:       "nounroll"
// CHECK-NOT:   ld.global.{{.}}16
KERNEL(scan, , Y[I] = Y[I - 1] + X[I])

// CHECK-LABEL: .entry column(
// CHECK:       "nounroll"
// CHECK-NOT:   ld.global.{{.}}16
KERNEL(column, , Y[I * Step] = Y[(I - 1) * Step] + X[I])

// CHECK-LABEL: .entry storedLast(
// CHECK:       "nounroll"
// CHECK-NOT:   ld.global.{{.}}16
KERNEL(storedLast, , Y[I] = X[I] += Y[I - 1])

// CHECK-LABEL: .entry apart(
// CHECK:       "nounroll"
// CHECK-NOT:   ld.global.{{.}}16
KERNEL(apart, __restrict__, X[I] = Y[I] = Y[I - 1] + 3)

// CHECK-LABEL: .entry mayOverlap(
// CHECK:       "nounroll"
// CHECK:       ld.global.{{.}}16
KERNEL(mayOverlap, , X[I] = Y[I] = Y[I - 1] + 3)

// CHECK-LABEL: .entry maySkip(
// CHECK:       "nounroll"
// CHECK:       ld.global.{{.}}16
KERNEL(maySkip, , if (int Sum = Y[I - 1] + X[I]) Y[I] = Sum)

// CHECK-LABEL: .entry twoBack(
// CHECK:       "nounroll"
// CHECK:       ld.global.{{.}}16
KERNEL(twoBack, , Y[I + 1] = Y[I - 1] + X[I])

// CHECK-LABEL: .entry barrier(
// CHECK:       "nounroll"
// CHECK:       ld.global.{{.}}16
KERNEL(barrier, , Y[I] = Y[I - 1] + X[I]; __syncthreads())
