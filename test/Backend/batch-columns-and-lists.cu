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

// The sum has one register, whether a batch or the rest made its last trip. The
// pass for the test behind the loop drops the phi that joins the two.
// CHECK-LABEL: .entry testedAfter(
// CHECK-COUNT-4: ld.global
// CHECK-COUNT-3: add{{.*}}.f32
// CHECK:       add{{.*}}.f32 [[SUM:%r[0-9]+]],
// CHECK:       st.global.b32 [%rd{{[0-9]+}}], [[SUM]];
extern "C" __global__ void testedAfter(const float *In, float *Out, int N,
                                       int Shift) {
  float Sum = 0;
  unsigned I = threadIdx.x;
  do
    Sum += In[I];
  while ((I += blockDim.x) < N);
  if (int Place = int(threadIdx.x) - Shift; Place >= 0 && Place < N)
    Out[Place] = Sum;
}

// A multiple of the counter gives the copies one address.
// CHECK-LABEL: .entry scaled(
// CHECK:       ld.global.b32 {{.*}}, {{\[}}[[AT:%rd[0-9]+]]];
// CHECK-NEXT:  ld.global.b32 {{.*}}, {{\[}}[[AT]]+32];
// CHECK-NEXT:  ld.global.b32 {{.*}}, {{\[}}[[AT]]+64];
extern "C" __global__ void scaled(float *Out, const float *In, int N) {
  float Sum = 0;
  for (int Row = 0; Row < N; ++Row)
    if (float X = In[int(threadIdx.x) + 8 * Row]; X > Sum)
      Sum = Sum * expf(Sum - X) + 1;
  *Out = Sum;
}
