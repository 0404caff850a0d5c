// The last element of an aligned run is reached as the others are.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry row(
// CHECK:         ld.global.b32 {{.*}}, [[[ROW:%rd[0-9]+]]];
// CHECK-COUNT-7: ld.global.b32 {{.*}}, [[[ROW]]+{{[0-9]+}}];
extern "C" __global__ void row(const float *In, float *Out) {
  int First = threadIdx.x / 8 * 8;
  float Sum = 0;
  for (int I = 0; I < 8; ++I)
    Sum += In[First + I];
  Out[threadIdx.x] = Sum;
}

// The mask drops more than the offset restores.
// CHECK-LABEL: .entry other_mask(
// CHECK:     ld.param.b32 [[X:%r[0-9]+]], [other_mask_param_1];
// CHECK:     xor.b32 [[Y:%r[0-9]+]], [[X]], 64;
// CHECK:     or.b32 {{%r[0-9]+}}, [[Y]], 7;
extern "C" __global__ void other_mask(int *Out, int X) {
  Out[0] = (X ^ 64) & ~15;
  Out[2] = (X ^ 64) | 7;
}
