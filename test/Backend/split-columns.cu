// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Index)                                                    \
  extern "C" __global__ void Name(const float *In, float *Out, int N,          \
                                  int Width, int Step) {                       \
    float Sum = 0;                                                             \
    for (int I = threadIdx.x; I < N; I += blockDim.x)                          \
      Sum += In[Index];                                                        \
    Out[threadIdx.x] = Sum;                                                    \
  }

// Blocks that take neighbouring columns share lines, and get no batches.
// CHECK-LABEL: .entry column(
// CHECK:       ld.global
// CHECK-NOT:   ld.global
KERNEL(column, I *Width + int(blockIdx.x))

// With two strides, the inner one is mostly 1.
// CHECK-LABEL:   .entry strided(
// CHECK-COUNT-4: ld.global
KERNEL(strided, I *Step + int(blockIdx.x) * Width)
