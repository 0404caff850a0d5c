// Values from cuda_fp16.h's inline PTX get the instructions that ptxas can fold.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not="{{and|or|shl}}.b32" < %t

#include <cuda_fp16.h>

// CHECK-LABEL: .entry signs(
// CHECK-DAG: abs.f32
// CHECK-DAG: neg.f32
extern "C" __global__ void signs(const half *In, float *Out) {
  Out[0] = fmaxf(fabsf(__half2float(In[0])), -__half2float(In[1]));
}

// CHECK-LABEL: .entry pair(
// CHECK: mov.b32 %r{{[0-9]+}}, {%rs{{[0-9]+}}, %rs{{[0-9]+}}};
// CHECK: mul.f16x2
extern "C" __global__ void pair(half2 *Out, float X, float Y) {
  *Out *= make_half2(X, Y);
}

// CHECK-LABEL: .entry wide(
// CHECK: abs.f64
extern "C" __global__ void wide(double *Data) {
  double Inverse;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(Inverse) : "d"(*Data));
  *Data = fabs(Inverse) + 1;
}

struct alignas(8) Four {
  half Parts[4];
};

// CHECK-LABEL: .entry quadruples(
// CHECK-NOT:   {{shl|shr|or}}.{{[bu]}}64
// CHECK:       st.global
extern "C" __global__ void quadruples(Four *Data) {
  Four Old = *Data, New;
  for (int I = 0; I < 4; ++I)
    New.Parts[I] = __float2half(3 * __half2float(Old.Parts[I]));
  *Data = New;
}

// CHECK-LABEL: .entry spread(
// CHECK: mov.b32 %r{{[0-9]+}}, {[[HALF:%rs[0-9]+]], [[HALF]]};
extern "C" __global__ void spread(half2 *Data) {
  half2 Pair = Data[0];
  Data[9] *= half2(Pair.x, Pair.x);
}
