// A loop that only computes branches around a function's special cases.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Argument)                                                 \
  extern "C" __global__ void Name(const float *In, float *Out, int N) {        \
    float Sum = 0;                                                             \
    _Pragma("unroll 1") for (int I = 0; I < N; ++I) Sum += log1pf(Argument);   \
    *Out = Sum;                                                                \
  }

// CHECK-LABEL: .entry computes(
// CHECK:       setp.lt.u32 [[USUAL:%p[0-9]+]], {{.*}}, 2139095040;
// CHECK-NEXT:  @[[USUAL]] bra [[JOIN:\$L__[A-Z0-9_]+]];
// CHECK-DAG:   bra
// CHECK-DAG:   fma.rn.f32 {{.*}}, 0f7F800000, 0f7F800000;
// CHECK:       selp.f32 {{.*}}, 0f80000000,
// CHECK:       [[JOIN]]:
KERNEL(computes, Sum - I)

// CHECK-LABEL: .entry loads(
// CHECK:       ld.global
// CHECK-NOT:   bra
// CHECK:       0f80000000
KERNEL(loads, In[I + threadIdx.x])

// All threads read the same, so none waits long.
// CHECK-LABEL: .entry table(
// CHECK:       ld.global
// CHECK:       setp.lt.u32 [[USUAL:%p[0-9]+]], {{.*}}, 2139095040;
// CHECK-NEXT:  @[[USUAL]] bra
KERNEL(table, In[I])

// CHECK-LABEL: .entry once(
// CHECK-NOT:   bra
// CHECK:       ret;
extern "C" __global__ void once(float *X) { *X = log1pf(*X); }

// A known argument has no cases.
// CHECK-LABEL: .entry known(
// CHECK-NOT:   0f7F800000
// CHECK:       ret;
KERNEL(known, 0.5f)
