// A computed index after a loop does not keep its array on the stack in it.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry laterIndex(
// CHECK:      [[LOOP:\$L__BB[0-9_]+]]:
// CHECK-NEXT: "nounroll"
// CHECK-NOT:  .local
// CHECK:      bra [[LOOP]];
// CHECK:      st.local
// CHECK:      ld.local
extern "C" __global__ void laterIndex(float *Data, int N) {
  float Sums[32] = {};
#pragma unroll 1
  for (int I = 0; I < N; ++I)
#pragma unroll
    for (int K = 0; K < 512; ++K)
      Sums[K % 32] += Data[I] * Data[K];
  Data[threadIdx.x] = Sums[threadIdx.x];
}

// CHECK-LABEL: .entry indexInside(
// CHECK:      [[LOOP:\$L__BB[0-9_]+]]:
// CHECK-NEXT: "nounroll"
// CHECK:      ld.local
// CHECK:      st.local
// CHECK:      bra [[LOOP]];
extern "C" __global__ void indexInside(int *Data, int N) {
  int Counts[32] = {};
#pragma unroll 1
  for (int I = 0; I < N; ++I)
    Counts[3] += Counts[Data[I]] + 1;
  *Data = Counts[3];
}
