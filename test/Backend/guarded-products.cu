// A product is fused with its sum, though that waits for a guarded load.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not=mul.f32 < %t

template <int Terms> __device__ void evaluate(float *X, float *In, int N) {
  float Sum = X[1], Point = X[0];
#pragma unroll
  for (int I = 0; I < Terms; ++I)
    if (I < N)
      Sum = Sum * Point + In[I];
  *X = Sum;
}

// CHECK-LABEL:   .entry few(
// CHECK-COUNT-3: fma.rn.f32
extern "C" __global__ void few(float *X, float *In, int N) {
  evaluate<3>(X, In, N);
}

// Here each load has a guard of its own.
// CHECK-LABEL:    .entry many(
// CHECK-COUNT-12: fma.rn.f32
extern "C" __global__ void many(float *X, float *In, int N) {
  evaluate<12>(X, In, N - threadIdx.x);
}
