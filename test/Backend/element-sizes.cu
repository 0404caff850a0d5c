// One index into an array of floats and of float4 gives two addresses. This
// needs a kernel that is short of registers: in others, an earlier pass counts
// one of the addresses from the other.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry loads(
// CHECK-DAG:   mul.wide.s32 {{.*}}, 4;
// CHECK-DAG:   mul.wide.s32 {{.*}}, 16;
// CHECK-DAG:   ld.global.v4.b32

// CHECK-LABEL: .entry stores(
// CHECK-NOT:   st.global.v2
// CHECK:       ret;

template <typename Body> __device__ void crowd(volatile float *Data, Body Run) {
  float Held[80];
#pragma unroll
  for (float &Item : Held)
    Item = *Data;
  Run(blockIdx.x * blockDim.x + threadIdx.x);
#pragma unroll
  for (float Item : Held)
    *Data = Item;
}

extern "C" __global__ void loads(float *Out, const float *In) {
  crowd(Out, [&](int I) {
    float Single = In[I];
    float4 Four = reinterpret_cast<const float4 *>(In)[I];
    Out[1] = Single - Four.x * Four.y * Four.z * Four.w;
  });
}

extern "C" __global__ void stores(float *Out, float *Data) {
  crowd(Data, [&](int I) {
    reinterpret_cast<float2 *>(Out)[I].x = 1;
    (&Out[I])[1] = 2;
  });
}
