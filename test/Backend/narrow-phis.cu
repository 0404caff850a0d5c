// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

#include <cuda_bf16.h>
#include <cuda_fp16.h>

// CHECK-LABEL: .entry row(
// CHECK-NOT:   lo.s64
// CHECK:       st.global
extern "C" __global__ void row(char *Out, const int *Rows, int I, int Stride) {
  long Row;
  if (Rows)
    Row = max(Rows[I], 0);
  else
    Row = I + int(threadIdx.x);
  Out[Row * Stride] = Out[Row];
}

// Only the load is under the test: a half can stand for the other value.
// CHECK-LABEL: .entry guarded(
// CHECK:       mov.b16 [[BITS:%rs[0-9]+]], -1024;
// CHECK:       ld.global{{.*}}.b16 [[BITS]],
// CHECK-NEXT:  $L__
// CHECK:       cvt.f32.f16 {{.*}}, [[BITS]];
extern "C" __global__ void guarded(float *Out, const half *In, unsigned N) {
  *Out = threadIdx.x < N ? float(In[threadIdx.x]) : -INFINITY;
}

// CHECK-LABEL: .entry brain(
// CHECK:       mov.b16 [[BITS:%rs[0-9]+]], 16256;
// CHECK:       cvt.f32.bf16 {{.*}}, [[BITS]];
extern "C" __global__ void brain(float *Out, const nv_bfloat16 *In,
                                 unsigned N) {
  *Out = threadIdx.x < N ? float(In[threadIdx.x]) : 1;
}

// No half equals this one.
// CHECK-LABEL: .entry rounded(
// CHECK:       mov.b32 [[VALUE:%r[0-9]+]], 0f3DCCCCCD;
// CHECK:       cvt.f32.f16 [[VALUE]],
extern "C" __global__ void rounded(float *Out, const half *In, unsigned N) {
  *Out = threadIdx.x < N ? float(In[threadIdx.x]) : 0.1f;
}
