// From sm_70 on, lanes meet at a shuffle in whichever copy of a loop they are.
// RUN: %nvcc -arch=sm_80 -ptx %s -o - | FileCheck %s --check-prefix=FREE
// RUN: %nvcc -arch=sm_60 -ptx %s -o - | FileCheck %s --check-prefix=BOUND

// FREE-COUNT-5: shfl.sync
// BOUND:        shfl.sync
// BOUND-NOT:    shfl.sync
extern "C" __global__ void swap(const int *In, int *Out, int N) {
  for (int I = threadIdx.x; I < N; I += 32)
    Out[I] = __shfl_xor_sync(~0U, In[I], 1);
}
