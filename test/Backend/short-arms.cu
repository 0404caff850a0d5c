// A switch or branch with short arms becomes choices, and none has a way out
// that the source lacks.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not=exit < %t

#define KERNEL(Name, Kind, ...)                                                \
  extern "C" __global__ void Name(float *Data, const int *Kinds, int Mode) {   \
    int K = (Kind) & 3;                                                        \
    float X = Data[0], Y = Data[1];                                            \
    __VA_ARGS__;                                                               \
    Data[2] = X;                                                               \
  }

// CHECK-LABEL:   .entry chain(
// CHECK-NOT:     bra
// CHECK-COUNT-3: selp
// CHECK-NOT:     bra
KERNEL(chain, Kinds[threadIdx.x],
       X = K == 0   ? X
           : K == 1 ? Y
           : K == 2 ? X * Y
                    : X - Y)

// CHECK-LABEL: .entry uniform(
// CHECK:       bra
KERNEL(uniform, Mode, X = K == 0 ? X : K == 1 ? Y : K == 2 ? X * Y : X - Y)

// CHECK-LABEL: .entry divides(
// CHECK:       bra
// CHECK:       div.rn
KERNEL(divides, Kinds[threadIdx.x],
       X = K == 0   ? X
           : K == 1 ? Y
           : K == 2 ? X / Y
                    : X - Y)

// CHECK-LABEL: .entry loads(
// CHECK:       bra
// CHECK:       ld.global{{.*}}+36]
KERNEL(loads, Kinds[threadIdx.x],
       X = K == 0   ? X
           : K == 1 ? Y
           : K == 2 ? X * Data[9]
                    : X - Y)

// CHECK-LABEL: .entry activation(
// CHECK-NOT:   bra
// CHECK:       selp
KERNEL(activation, 0, X = Data[threadIdx.x], X = X > 0 ? 2 * X : expf(X) - 1)

// A new record is rare.
// CHECK-LABEL: .entry record(
// CHECK:       bra
KERNEL(record, 0, X = Data[threadIdx.x], X = X > Y ? 2 * X : expf(X) - 1)

// So is an argument of erff past one.
// CHECK-LABEL: .entry magnitude(
// CHECK:       bra
// CHECK:       ex2
KERNEL(magnitude, 0, X = erff(Data[threadIdx.x]))
