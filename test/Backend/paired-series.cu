// Two calls of exp in double overlap, if the second does not need the first.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, ...)                                                      \
  extern "C" __global__ void Name(double *P, double X, double Y) {             \
    double First = exp(X);                                                     \
    __VA_ARGS__;                                                               \
  }

// Each series has the term 1/6 once.
// CHECK-LABEL: .entry apart(
// CHECK:       0d3FC5555555555511
// CHECK-NOT:   bra
// CHECK:       0d3FC5555555555511
KERNEL(apart, *P = First + exp(Y))

// CHECK-LABEL: .entry loaded(
// CHECK:       0d3FC5555555555511
// CHECK-NOT:   bra
// CHECK:       0d3FC5555555555511
KERNEL(loaded, *P = First + exp(P[1]))

// More than two take too many registers.
// CHECK-LABEL:   .entry three(
// CHECK-COUNT-2: 0d3FC5555555555511
// CHECK:         bra
// CHECK:         0d3FC5555555555511
KERNEL(three, *P = First + exp(Y) + exp(X - Y))

// CHECK-LABEL: .entry nested(
// CHECK:       0d3FC5555555555511
// CHECK:       bra
// CHECK:       0d3FC5555555555511
KERNEL(nested, *P = exp(First))

// CHECK-LABEL: .entry overwritten(
// CHECK:       0d3FC5555555555511
// CHECK:       st.global
// CHECK:       ld.global
// CHECK:       0d3FC5555555555511
KERNEL(overwritten, P[threadIdx.x] = First; *P = exp(P[1]))
