// A generic atomic tests at run time where its address points.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK: atom{{.*}}.shared.add.u32
// CHECK: atom{{.*}}.shared.cas.b32
// CHECK: atom{{.*}}.global.add.f32
// CHECK: atom.sys.add.f32
__global__ void count(float *Sums, const int *Keys) {
  __shared__ int Counts[64];
  atomicAdd_block(&Counts[Keys[0]], 1);
  atomicAdd_block(Sums, atomicCAS_block(&Counts[Keys[1]], 1, 2));
  atomicAdd_system(Sums + 1, 1);
}
