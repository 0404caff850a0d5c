// A load goes above the branches of a division or a math function, if every
// thread will make it and nothing between may change it.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Promise, ...)                                             \
  extern "C" __global__ void Name(float *Promise A, float *Promise B,          \
                                  double *Promise Out, float X) {              \
    int I = threadIdx.x;                                                       \
    __VA_ARGS__;                                                               \
  }

// CHECK-LABEL: .entry division(
// CHECK-COUNT-2: ld.global
// CHECK:       div.rn
KERNEL(division, , Out[I] = A[I] / X + B[I + 1])

// CHECK-LABEL: .entry sine(
// CHECK-NOT:   bra
// CHECK:       ld.global
// CHECK-NOT:   bra
// CHECK:       ld.global
KERNEL(sine, , Out[I] = sinf(A[I]) * B[I])

// CHECK-LABEL: .entry storeApart(
// CHECK-COUNT-2: ld.global
// CHECK:       sqrt.rn
KERNEL(storeApart, __restrict__, A[I] = sqrtf(A[I]); B[I] += X)

// CHECK-LABEL: .entry mayOverlap(
// CHECK:       sqrt.rn
// CHECK:       st.global
// CHECK:       ld.global
KERNEL(mayOverlap, , A[I] = sqrtf(X); B[I] += X)

// CHECK-LABEL: .entry guardedStore(
// CHECK:       sqrt.rn
// CHECK:       st.global
// CHECK:       ld.global
KERNEL(guardedStore, , if (X > 1) A[I] = sqrtf(X); B[I] += X)

// CHECK-LABEL: .entry barrier(
// CHECK:       sqrt.rn
// CHECK:       bar.sync
// CHECK:       ld.global
KERNEL(barrier, __restrict__, Out[I] = sqrtf(X); __syncthreads(); B[I] += X)

// CHECK-LABEL: .entry guarded(
// CHECK:       sqrt.rn
// CHECK:       bra
// CHECK:       ld.global
KERNEL(guarded, , if (sqrtf(X) > I) Out[I] = B[I])

// CHECK-LABEL: .entry mayTrap(
// CHECK:       sqrt.rn
// CHECK:       bra
// CHECK:       ld.global
KERNEL(mayTrap, , if (sqrtf(X) > I) __trap(); Out[I] = B[I])

// Only so many values wait in registers.
// CHECK-LABEL: .entry many(
// CHECK-COUNT-8: ld.global
// CHECK-NOT:   ld.global
// CHECK:       sqrt.rn
KERNEL(many, , X = sqrtf(X); for (int J = 0; J < 12; ++J) X += B[I + 32 * J];
       Out[I] = X)

// CHECK-LABEL: .entry otherField(
// CHECK:       ld.global
// CHECK:       sqrt.rn
KERNEL(otherField, , A += 3 * I; A[0] = sqrtf(X); A[2] += X)

// CHECK-LABEL: .entry partlyStored(
// CHECK:       sqrt.rn
// CHECK:       st.global
// CHECK:       ld.global
KERNEL(partlyStored, , A[1] = sqrtf(X); *Out = *(double *)A)

// Fewer wait in a loop, beside the routine for a double.
// CHECK-LABEL:   .entry fewer(
// CHECK:         "nounroll"
// CHECK-COUNT-4: ld.global
// CHECK-NOT:     ld.global
// CHECK:         sqrt.rn.f64
KERNEL(
    fewer, , double Y = X; _Pragma("unroll 1") for (int K = 0; K < I; ++K) {
      Y = sqrt(Y);
      for (int J = 0; J < 12; ++J)
        Y += B[K + 32 * J];
    } Out[I] = Y)

// A warp that shares out a walk over all bodies finds them in the cache.
// CHECK-LABEL: .entry sharedWalk(
// CHECK:       div.rn
// CHECK:       ld.global
// CHECK:       div.rn
extern "C" __global__ void sharedWalk(float *Out, const float *A,
                                      const float *B, int N) {
  float Sum = 0;
#pragma unroll 1
  for (int J = threadIdx.x; J < N; J += 32)
    Sum += Sum / A[J] + B[J] / Sum;
  Out[blockIdx.x] = Sum;
}
