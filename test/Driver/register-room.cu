// A kernel that is marked to gain from registers is assembled with 64.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %nvcc -arch=sm_90 -c %s -v --keep 2>&1 | FileCheck %s
// CHECK: 'peers' gains from more registers, so it is assembled with .maxnreg 64
// RUN: grep "maxnreg 64" *.bounded.ptx

// Other GPUs get the source's bounds.
// RUN: not grep maxnreg register-room.ptx

// Not if the source asks for some blocks, or the kernel would spill.
// RUN: %nvcc -arch=sm_90 -cubin %s -v '-DBOUNDS=BOTH' 2>&1 | not grep gains
// RUN: sh %S/Inputs/wrap-ptxas.sh kit '. %S/Inputs/claim-registers.sh'
// RUN: ln -s %{cuda13}/include %{cuda13}/lib64 %{cuda13}/nvvm kit
// DEFINE: %{claiming} = env SPANCC_PLAIN=1 SPANCC_CUDA_PATH=%t/kit USED=32
// RUN: %{claiming} SPILL=0 %nvcc -arch=sm_90 -cubin %s -v 2>&1 | FileCheck %s
// RUN: %{claiming} SPILL=4 %nvcc -arch=sm_90 -cubin %s -v 2>&1 | not grep gains

#define BOTH 256, 8
#ifndef BOUNDS
#define BOUNDS 256
#endif
extern "C" __global__ void __launch_bounds__(BOUNDS)
    peers(const float *Places, float *Out, int N) {
  float Own = Places[threadIdx.x], Sum = 0;
  for (int J = 0; J < N; ++J)
    Sum += rsqrtf((Places[J] - Own) * (Places[J] - Own) + 1);
  Out[threadIdx.x] = Sum;
}
