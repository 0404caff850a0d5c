// ptxas has sixteen loads under way in these loops, as it has under nvcc.
// RUN: %nvcc -arch=sm_90 -cubin %s -o %t
// RUN: %cuobjdump -sass -fun down %t | FileCheck %s
// RUN: %cuobjdump -sass -fun inclusive %t | FileCheck %s
// RUN: %cuobjdump -sass -fun constant %t | FileCheck %s
// CHECK-COUNT-16: LDG

// A filter's rows are too short for that.
// RUN: %cuobjdump -sass -fun filter %t | FileCheck %s --check-prefix=SHORT
// SHORT-COUNT-7: LDG
// SHORT-NOT:     LDG

#define KERNEL(Name, Loops)                                                    \
  extern "C" __global__ void Name(float *Out, const float *In, int N) {        \
    float Sum = 0;                                                             \
    Loops Sum += In[I];                                                        \
    *Out = Sum;                                                                \
  }

KERNEL(down, for (int I = N - 1; I >= 0; --I))
KERNEL(inclusive, for (int I = -N; I <= N; ++I))
KERNEL(constant, for (int I = 0; I < 1000; ++I))
KERNEL(filter,
       for (int J = -N; J <= N; ++J, In += 99) for (int I = -N; I <= N; ++I))

// So are a block's warps, when one thread joins their parts.
// RUN: %cuobjdump -sass -fun warps %t | FileCheck %s --check-prefix=SHORT
KERNEL(warps, for (int I = 0; I < blockDim.x / 32; ++I))

// Under a minimum of blocks, they would take all the registers that it leaves.
// RUN: %cuobjdump -sass -fun storedRow %t | FileCheck %s --check-prefix=ROW
// ROW-COUNT-7: STG
// ROW-NOT:     STG
extern "C" __global__ void __launch_bounds__(512, 1)
    storedRow(float *__restrict__ Out, const float *__restrict__ In, int N) {
  for (int I = threadIdx.x; I < N; I += 512)
    Out[I] = In[I] * In[N + I];
}
