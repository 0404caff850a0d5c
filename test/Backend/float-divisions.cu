// Exact divisions share their divisor's reciprocal.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t
// RUN: %nvcc -arch=sm_80 --prec-div=false -ptx %s -o - \
// RUN:   | FileCheck %s --check-prefix=ROUGH
// RUN: %nvcc -arch=sm_80 -ftz=true -ptx %s -o - | FileCheck %s --check-prefix=FTZ
// RUN: %nvcc -arch=sm_80 --prec-sqrt=false -ptx %s -o - \
// RUN:   | FileCheck %s --check-prefix=ROOT

#define KERNEL(Name, Type, ...)                                                \
  extern "C" __global__ void Name(Type *P, Type X, Type Y, Type Z, int N) {    \
    __VA_ARGS__;                                                               \
  }

// CHECK-LABEL: .entry sixth(
// CHECK-NOT:   rcp
// CHECK:       mul.f64 {{.*}} 0d3FC5555555555555;
// CHECK-COUNT-2: fma.rn.f64
// CHECK:       bra
// CHECK:       div.rn.f64
KERNEL(sixth, double, *P = X / 6)

// CHECK-LABEL: .entry tooLarge(
// CHECK-NOT:   fma
// CHECK:       div.rn.f64
KERNEL(tooLarge, double, *P = X / 1e200)

// CHECK-LABEL: .entry once(
// CHECK-NOT:   rcp
// CHECK:       div.rn.f64
KERNEL(once, double, *P = X / Y)

// One test serves both.
// CHECK-LABEL: .entry twice(
// CHECK:       rcp.approx.ftz.f64
// CHECK-NOT:   bra
// CHECK-COUNT-9: fma.rn.f64
// CHECK:       bra
// CHECK-NEXT:  div.rn.f64
// CHECK-NEXT:  div.rn.f64
KERNEL(twice, double, *P = (X / Z + 1) * (Y / Z))

// A dividend must be over 2^-99, or over 2^-76 if subnormals are flushed.
// FTZ-LABEL:   .entry inLoop(
// FTZ:         mul.ftz.f32 {{.*}} 0f19800000;
// CHECK-LABEL: .entry inLoop(
// CHECK:       rcp.approx.ftz.f32
// CHECK-COUNT-2: fma.rn.f32
// CHECK:       mul.f32 {{.*}} 0f0E000000;
// CHECK:       "nounroll"
// CHECK:       bra
// CHECK-NEXT:  div.rn.f32
// ROUGH-LABEL: .entry inLoop(
// ROUGH-NOT:   fma
// ROUGH:       ret;
KERNEL(inLoop, float, _Pragma("unroll 1") for (int I = 0; I < N; ++I) P[I] /= X)

// An inner loop keeps the registers.
// CHECK-LABEL: .entry besideLoop(
// CHECK-NOT:   rcp
// CHECK:       div.rn.f32
KERNEL(
    besideLoop, float, for (int I = 0; I < N; ++I) {
      for (int J = 0; J < I; ++J)
        Y += P[J];
      P[I] = Y / X;
    })

// The branch does not part a product from its sum.
// CHECK-LABEL: .entry stillFused(
// CHECK:       div.rn.f64
// CHECK:       fma.rn.f64
// CHECK-NEXT:  st.global
KERNEL(stillFused, double, *P = X * Y + Z / 6)

// A kernel that is short of registers holds no reciprocal.
// CHECK-LABEL: .entry crowded(
// CHECK-NOT:   rcp
// CHECK:       ret;
extern "C" __global__ void crowded(volatile double *P, double X) {
  double Held[32];
#pragma unroll
  for (double &Each : Held)
    Each = *P;
#pragma unroll
  for (double Each : Held)
    *P = Each / X;
}

// CHECK-LABEL: .entry veryMany(
// CHECK-NOT:   rcp
// CHECK:       ret;
KERNEL(veryMany, float,
       _Pragma("unroll") for (int I = 0; I < 128; ++I) P[I] /= X)

// The reciprocal must be exact, even of a root that is not.
// ROOT-LABEL: .entry byRoot(
// ROOT-NOT:   rsqrt
// ROOT:       rcp.approx.ftz.f32
KERNEL(byRoot, float, X = sqrtf(X); for (int I = 0; I < 4; ++I) P[I] /= X)

// A stream with a 64-bit index needs the registers.
// CHECK-LABEL: .entry wideStream(
// CHECK-NOT:   fma
// CHECK:       ret;
KERNEL(wideStream, float,
       for (size_t I = threadIdx.x; I < size_t(N) * N; I += blockDim.x) P[I] /=
       X)

// CHECK-LABEL: .entry acrossBarrier(
// CHECK-NOT:   fma
// CHECK:       ret;
KERNEL(acrossBarrier, double, P[0] = X / Z; __syncthreads(); P[1] = Y / Z)
