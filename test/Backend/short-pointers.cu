// Shared addresses have 32 bits, unless a by-value parameter would upset NVPTX.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t
// RUN: %nvcc -arch=sm_90 -cubin -rdc=true -DLINKAGE=extern %s -o %t
// RUN: %nvcc -arch=sm_90 -cubin -DLINKAGE=__noinline__ -DDEFINE %s -o %t
// RUN: %nvcc -arch=sm_90 -cubin -G -DLINKAGE=static -DDEFINE %s -o %t

struct Row {
  int Values[9];
};

#ifdef LINKAGE
LINKAGE __device__ int pick(Row Given, int I)
#ifdef DEFINE
{
  ++Given.Values[I];
  return Given.Values[2 * I];
}
#endif
;
#endif

// CHECK: st.shared.b32 [%r{{[0-9]+}}]
__global__ void kernel(int *Out, Row Given) {
  __shared__ int Tile[256];
  Tile[threadIdx.x] = *Out;
  __syncthreads();
  *Out = Tile[threadIdx.y];
#ifdef LINKAGE
  Out[1] = pick(Given, *Out);
#endif
}
