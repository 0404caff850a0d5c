// The copies of a loop that reads backwards differ by constants.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Element)                                                  \
  extern "C" __global__ void Name(float *Out, const float *In, int N) {        \
    extern __shared__ float Tile[];                                            \
    int Lane = threadIdx.x;                                                    \
    float Sum = 0;                                                             \
    for (int K = 0; K < N; ++K)                                                \
      Sum = Sum * Sum + (Element);                                             \
    *Out = Sum;                                                                \
  }

// CHECK-LABEL: .entry fromEnd(
// CHECK: ld.global.b32 %r{{[0-9]+}}, {{\[}}[[LAST:%rd[0-9]+]]+-12];
// CHECK: add.s64 [[LAST]], [[LAST]], -16;
KERNEL(fromEnd, In[Lane + N - 1 - K])

// CHECK-LABEL: .entry lessOne(
// CHECK: ld.global.b32 %r{{[0-9]+}}, {{\[}}[[LAST:%rd[0-9]+]]+-12];
// CHECK: add.s64 [[LAST]], [[LAST]], -16;
KERNEL(lessOne, In[Lane * N + N - K - 1])

// An index that may wrap gets no pointer, but shared addresses wrap alike.
// CHECK-LABEL: .entry wrappingShared(
// CHECK-NOT: xor
// CHECK:     ld.shared.b32 %r{{[0-9]+}}, [%r{{[0-9]+}}+-12];
KERNEL(wrappingShared, Tile[threadIdx.x + N - 1 - K])

// CHECK-LABEL: .entry wrappingGlobal(
// CHECK-COUNT-4: mul.wide.u32
KERNEL(wrappingGlobal, In[threadIdx.x + N - 1 - K])
