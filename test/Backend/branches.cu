// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// Threads that take different arms wait for one load together.
// CHECK-LABEL: .entry arms(
// CHECK:       ld.global
// CHECK-NOT:   ld.global
// CHECK:       ret;
extern "C" __global__ void arms(float *Out, const int *In, int A, int B, int C,
                                float Scale) {
  int T = threadIdx.x;
  float Angle = 0;
  if (T < A)
    Angle = In[T] * __powf(Scale, T / 2.0f);
  else if (T >= A && T < B)
    Angle = In[T + A] * __powf(Scale, T / 2.0f);
  else if (T >= B && T < C)
    Angle = In[T + 2 * A] * __powf(Scale, T / 2.0f);
  else if (T >= C)
    Angle = In[T + 3 * A] * __powf(Scale, T / 2.0f);
  Out[T] = Angle;
}

// ptxas predicates a load under one branch, but not under two.
// CHECK-LABEL: .entry both(
// CHECK:       ld.global
// CHECK:       bra
// CHECK-NOT:   bra
// CHECK:       ld.global
extern "C" __global__ void both(float *Out, const float *In, int Rows,
                                int Column, int Columns) {
  bool Inside[2] = {Column < Columns, Column + 1 < Columns};
  float Values[2];
  for (int Row = threadIdx.x; Row < 999; Row += 9) {
#pragma unroll
    for (int I = 0; I < 2; ++I)
      Values[I] = Row < Rows && Inside[I] ? In[Row * Columns + Column * I] : 0;
    Out[Row] = Values[0] * Values[1];
    __syncthreads();
  }
}
