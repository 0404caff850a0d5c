// Batches for loops with a constant step, which an unroller would serve worse.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t -DPRAGMA='_Pragma("unroll 4")'
// RUN: FileCheck %s < %t

#ifndef PRAGMA
#define PRAGMA
#endif

// CHECK-LABEL: .entry column(
// CHECK:       ld.global
// CHECK-NOT:   st.global
// CHECK:       ld.global
// CHECK-NOT:   st.global
// CHECK:       ld.global
// CHECK-NOT:   st.global
// CHECK:       ld.global
// CHECK:       st.global
extern "C" __global__ void column(const float *In, float *Out, int N,
                                  int Pitch) {
  int First = threadIdx.x;
  PRAGMA for (int I = 0; I < N; ++I) Out[First + I * Pitch] =
      2 * In[First + I * Pitch];
}

// A batch goes straight back, so that all threads leave the batches together.
// CHECK-LABEL:   .entry list(
// CHECK:         [[BATCH:\$L__BB[0-9_]+]]:{{[[:space:]]+}}.pragma "nounroll"
// CHECK-COUNT-4: ld.global
// CHECK-COUNT-4: rcp.rn
// CHECK-NOT:     bra
// CHECK:         bra{{(.uni)?[[:space:]]+}}[[BATCH]]
extern "C" __global__ void list(const float *In, const int *Ends, float *Out) {
  float Sum = 0;
  for (int I = Ends[threadIdx.x]; I < Ends[threadIdx.x + 1]; ++I)
    Sum += 1 / In[I];
  Out[threadIdx.x] = Sum;
}
