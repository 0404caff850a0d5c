// A sum of absolute differences takes one instruction a term.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry bytes(
// CHECK-COUNT-3: sad.s32
extern "C" __global__ void bytes(const unsigned char *In, int *Out, int Sum) {
  for (int I = 0; I < 3; ++I)
    Sum += abs(In[I] - In[I + 64]);
  *Out = Sum;
}

// CHECK-LABEL: .entry wrapping(
// CHECK-NOT: sad
// CHECK:     abs.s32
extern "C" __global__ void wrapping(const unsigned *In, int *Out, int Sum) {
  *Out = Sum + abs(int(In[0] - In[64]));
}
