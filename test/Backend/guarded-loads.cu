// In a long run of guards, each holds only its load.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Count, ...)                                               \
  extern "C" __global__ void Name(float *In, float *Out, int N) {              \
    float Largest = 0;                                                         \
    _Pragma("unroll") for (int K = 0; K < Count; ++K) {                        \
      int I = threadIdx.x + 32 * K;                                            \
      __VA_ARGS__;                                                             \
    }                                                                          \
    *Out = Largest;                                                            \
  }

// CHECK-LABEL: .entry many(
// CHECK:       ld.global.b32 {{.*}}+896];
// CHECK-NEXT:  $L__
// CHECK:       prmt.b32
// CHECK:       setp
// CHECK:       max.f32
KERNEL(many, 8, if (I < N) Largest = fmaxf(Largest, In[I]))

// CHECK-LABEL: .entry few(
// CHECK-NOT:   prmt
KERNEL(few, 7, if (I < N) Largest = fmaxf(Largest, In[I]))

// ptxas predicates so long an arm only for the sake of its load.
// CHECK-LABEL: .entry longUses(
// CHECK-NOT:   prmt
KERNEL(longUses, 16, if (I < N) Largest += expf(In[I]))

// CHECK-LABEL: .entry twoBounds(
// CHECK-NOT:   prmt
KERNEL(twoBounds, 16,
       if (K % 2 ? I < N : I + blockIdx.x < gridDim.x) Largest += In[I])

// CHECK-LABEL: .entry bits(
// CHECK-NOT:   prmt
KERNEL(bits, 16, if (N >> K & 1) Largest = fmaxf(Largest, In[I]))

// CHECK-LABEL: .entry stores(
// CHECK-NOT:   prmt
KERNEL(stores, 16, if (I < N) Out[I] = Largest += In[I])

// These loads wait anyway.
// CHECK-LABEL: .entry divides(
// CHECK-NOT:   prmt
KERNEL(divides, 16, if (I < N) Largest /= In[I])

// CHECK-LABEL: .entry testsData(
// CHECK-NOT:   prmt
KERNEL(testsData, 16, if (((int *)Out)[I] < N) Largest += In[I])
