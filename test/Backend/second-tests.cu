// Two tests of one index stay apart, so that ptxas can predicate their arms.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK:      setp.ne.b32 %p{{[0-9]+}}, [[X:%r[0-9]+]], 0;
// CHECK:      bra [[SECOND:\$L__BB[0-9_]+]];
// CHECK-NOT:  bra
// CHECK:      st.shared
// CHECK-NEXT: [[SECOND]]:
// CHECK-NEXT: setp.ne.b32 %p{{[0-9]+}}, [[X]], 15;
extern "C" __global__ void halo(const float *In, float *Out, int I) {
  __shared__ float Tile[18];
  int X = threadIdx.x;
  if (X == 0)
    Tile[0] = In[I - 1];
  if (X == 15)
    Tile[17] = In[I + 16];
  __syncthreads();
  *Out = Tile[X];
}
