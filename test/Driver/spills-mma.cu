// Tensor cores need few threads, so a kernel with `mma` may have 64 registers
// to end a spill.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: sh %S/Inputs/wrap-ptxas.sh kit '. %S/Inputs/claim-spills.sh'
// RUN: ln -s %{cuda13}/include %{cuda13}/lib64 %{cuda13}/nvvm kit
// DEFINE: %{compile} = env SPANCC_PLAIN=1 SPANCC_CUDA_PATH=%t/kit SPILL=8 MENDS="maxnreg 64" \
// DEFINE:   %nvcc -arch=sm_80 -cubin %s -v
// RUN: %{compile} 2>&1 | FileCheck %s
// CHECK: 'product' would spill 8 bytes, so it is assembled with .maxnreg 64

// Not if the source asks for some blocks, or the kernel only adds.
// RUN: %{compile} -DBLOCKS=8 2>&1 | not grep would
// RUN: %{compile} -DADDS 2>&1 | not grep would

extern "C" __global__ void
#ifdef BLOCKS
__launch_bounds__(256, BLOCKS)
#endif
    product(const double *In, double2 *Out) {
  double2 Sums = Out[threadIdx.x];
#ifdef ADDS
  Sums.x += *In;
#else
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 "
               "{%0,%1}, {%2}, {%2}, {%0,%1};"
               : "+d"(Sums.x), "+d"(Sums.y)
               : "d"(In[threadIdx.x]));
#endif
  Out[threadIdx.x] = Sums;
}
