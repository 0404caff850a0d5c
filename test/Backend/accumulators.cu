// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// One loop stores in each trip, for when the sum lies in what is read. The
// other has no store between its loads.
// CHECK-LABEL: .entry product(
// CHECK:       .pragma "nounroll";
// CHECK:       fma.rn.f32
// CHECK-NEXT:  st.global
// CHECK:       fma.rn.f32
// CHECK-NOT:   st.global
// CHECK:       fma.rn.f32
// CHECK-NOT:   st.global
// CHECK:       fma.rn.f32
extern "C" __global__ void product(float *Y, const float *A, const float *X,
                                   int Size) {
  int I = threadIdx.x;
  for (int J = 0; J < Size; ++J)
    Y[I] += A[J * Size + I] * X[J];
}

// Other threads may look at the sum after each barrier.
// CHECK-LABEL: .entry watched(
// CHECK:       bar.sync
// CHECK-NOT:   bar.sync
// CHECK:       ret;
extern "C" __global__ void watched(float *Y, const float *X, int Size) {
#pragma unroll 1
  for (int J = 0; J < Size; ++J) {
    Y[threadIdx.x] += X[J];
    __syncthreads();
  }
}

// A sum in the array that is read would seldom pass the test.
// CHECK-LABEL: .entry inPlace(
// CHECK:       add.f32
// CHECK-NOT:   add.f32
// CHECK:       ret;
extern "C" __global__ void inPlace(float *Y, int Size) {
#pragma unroll 1
  for (int J = 0; J < Size; ++J)
    Y[threadIdx.x] += Y[J];
}
