// A kernel that holds a row in registers does not hold the indices too.
// RUN: %nvcc -arch=sm_90 -ptx -DEACH=16 %s -o %t && FileCheck %s --check-prefix=LONG < %t
// RUN: %nvcc -arch=sm_90 -ptx -DEACH=4 %s -o %t && FileCheck %s --check-prefix=SHORT < %t

// LONG:      shfl.sync
// LONG:      // copy
// LONG:      add.s32 {{.*}}, 480;
// SHORT:     .entry
// SHORT:     shfl.sync
// SHORT-NOT: add.s32 {{.*}}, 96;
__global__ void centre(const float *In, float *Out, int Width) {
  unsigned Row = blockIdx.x * Width;
  float Values[EACH], Sum = 0;
#pragma unroll
  for (int K = 0; K < EACH; ++K) {
    int I = threadIdx.x + 32 * K;
    Sum += Values[K] = I < Width ? In[Row + I] : 0;
  }
  Sum += __shfl_xor_sync(~0u, Sum, 1);
#pragma unroll
  for (int K = 0; K < EACH; ++K)
    if (int I = threadIdx.x + 32 * K; I < Width)
      Out[Row + I] = Values[K] - Sum;
}
