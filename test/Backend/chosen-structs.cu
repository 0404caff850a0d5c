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

struct Best {
  float Value;
  long Place;
};

static __device__ Best better(const Best &A, const Best &B) {
  if (isnan(A.Value))
    return A;
  if (isnan(B.Value))
    return B;
  return A.Value > B.Value || (A.Value == B.Value && A.Place < B.Place) ? A : B;
}

// CHECK-LABEL: .entry references(
// CHECK:       ld.global.b64
extern "C" __global__ void references(long *Out, const Best *In, int N) {
  Best Found = {0, -1};
  for (int I = 0; I < N; ++I)
    Found = better(Found, In[I]);
  *Out = Found.Place;
}
