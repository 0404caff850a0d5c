// Indices are computed again in a loop only if holding them would spill.
// RUN: %nvcc -arch=sm_90 -ptx -DCOUNT=48 %s -o %t && FileCheck %s --check-prefix=CROWDED < %t
// RUN: %nvcc -arch=sm_90 -cubin -DCOUNT=48 -Xptxas=-v %s -o %t 2>&1 | FileCheck %s --check-prefix=SPILLS
// RUN: %nvcc -arch=sm_90 -ptx -DCOUNT=8 %s -o %t && FileCheck %s --check-prefix=ROOMY < %t

// CROWDED:   .pragma "nounroll"
// CROWDED:   // copy
// SPILLS:    {{ }}0 bytes spill stores
// ROOMY:     .entry
// ROOMY-NOT: // copy
__global__ void __launch_bounds__(1024, 1) gather(float *Data, int Key, int N) {
  float Sums[COUNT / 2] = {};
#pragma unroll 1
  for (int Round = 0; Round < N; ++Round) {
#pragma unroll
    for (int I = 0; I < COUNT; ++I)
      Sums[I / 2] += Data[(threadIdx.x + 37 * I) ^ Key];
    __syncthreads();
  }
#pragma unroll
  for (int I = 0; I < COUNT / 2; ++I)
    Data[threadIdx.x + 1024 * I] = Sums[I];
}
