// Attributes reach the PTX, also through templates and macros.
// RUN: %nvcc -arch=sm_90 -ptx %s -o - | FileCheck %s

// CHECK-LABEL: .entry capped
// CHECK: .maxnreg 48
extern "C" __global__ void __maxnreg__(48) capped(int *P) { *P = 1; }

#define SHAPED __block_size__((32, 2, 1))
// CHECK-LABEL: .entry shaped
// CHECK: .reqntid 32, 2, 1
extern "C" __global__ void SHAPED shaped(int *P) { *P = 1; }

// CHECK-LABEL: .entry _Z9clusteredILi4EEvPi
// CHECK: .reqnctapercluster 4, 1, 1
template <int N> __global__ void __cluster_dims__(N) clustered(int *P) {
  *P = 1;
}
template __global__ void clustered<4>(int *);
