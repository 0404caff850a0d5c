// An arm with vectors stays apart from its twin that has none.
// RUN: %nvcc -arch=sm_80 -ptx %s -o - | FileCheck %s

#include <cstdint>

// CHECK-LABEL: .entry loads(
// CHECK:       ld.global.v4
extern "C" __global__ void loads(const float *In, float *Out, bool IsAligned) {
  In += threadIdx.x * 4;
  float4 V = IsAligned ? *reinterpret_cast<const float4 *>(In)
                       : make_float4(In[0], In[1], In[2], In[3]);
  Out[threadIdx.x] = V.x * V.y + V.z * V.w;
}

// CHECK-LABEL: .entry stores(
// CHECK:       st.global.v4
extern "C" __global__ void stores(float *Out, float X) {
  Out += threadIdx.x * 4;
  if (uintptr_t(Out) % 16 == 0)
    *reinterpret_cast<float4 *>(Out) = make_float4(X, X + 1, X + 2, X + 3);
  else
    for (int Item = 0; Item < 4; ++Item)
      Out[Item] = X + Item;
}

// The arms may have different types, and loops, as in CUB.
// CHECK-LABEL: .entry words(
// CHECK-COUNT-2: ld.global.v4
extern "C" __global__ void words(const float *In, float *Out) {
  alignas(16) float Items[8];
  if (uintptr_t(In) % 16 == 0)
    for (int Half = 0; Half < 2; ++Half)
      reinterpret_cast<uint4 *>(Items)[Half] =
          reinterpret_cast<const uint4 *>(In)[threadIdx.x * 2 + Half];
  else
    for (int Item = 0; Item < 8; ++Item)
      Items[Item] = In[threadIdx.x * 8 + Item];
  float Sum = 0;
  for (float Item : Items)
    Sum += Item;
  Out[threadIdx.x] = Sum;
}

// Two vectors still become one.
// CHECK-LABEL: .entry either(
// CHECK:       ld.global.v4
// CHECK-NOT:   ld.global
extern "C" __global__ void either(const float4 *A, const float4 *B, float *Out,
                                  bool IsFirst) {
  float4 V;
  if (IsFirst)
    V = A[threadIdx.x];
  else
    V = B[threadIdx.x];
  Out[threadIdx.x] = V.x * V.y + V.z * V.w;
}
