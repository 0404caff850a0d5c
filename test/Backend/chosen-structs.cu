// A choice between a struct in memory and a local one needs no stack.
// RUN: %nvcc -arch=sm_80 -ptx %s -o - | FileCheck %s --implicit-check-not=.local

// CHECK-LABEL: .entry padded(
// CHECK:       bra
// CHECK:       ld.global.{{v4.b32|v2.b64}}
// CHECK:       st.global.{{v4.b32|v2.b64}}
extern "C" __global__ void padded(float4 *Out, const float4 *In, int N) {
  float4 Zero = {};
  Out[threadIdx.x] = threadIdx.x < N ? In[threadIdx.x] : Zero;
}
