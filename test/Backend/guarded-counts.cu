// A count stays under its guard, where it is one predicated instruction.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL:   .entry mean(
// CHECK-COUNT-3: ld.global
// CHECK-NEXT:    add.f32
// CHECK-NEXT:    add.s32 [[COUNT:%r[0-9]+]], [[COUNT]], 1;
extern "C" __global__ void mean(const float *In, float *Out, int N, int Rows) {
  int X = threadIdx.x, Y = blockIdx.x, Count = 0;
  float Sum = 0;
  for (int Step = -2; Step <= 2; ++Step)
    if (Y < Rows && X + Step >= 0 && X + Step < N) {
      Sum += In[Y * N + X + Step];
      ++Count;
    }
  Out[Y * N + X] = Sum / Count;
}
