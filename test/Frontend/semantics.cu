// What plain clang accepts, but compiles to something else than nvcc does.
// RUN: %nvcc -arch=sm_80 -w -ptx %s -o - | FileCheck %s

extern "C" {
// CHECK-LABEL: .entry swap
// CHECK-NOT: {{fence|membar|\.sys}}
// CHECK: atom{{.*}}.cas.b32
// CHECK-NOT: {{fence|membar|\.sys}}
// CHECK: atom{{.*}}.cas.b16
__global__ void swap(int *P, unsigned short *Q) {
  atomicCAS(P, 1, 2);
  atomicCAS(Q, Q[1], Q[2]);
}

// CHECK-LABEL: .entry pun
// CHECK: st.global
// CHECK: st.global
// CHECK: ld.global
__global__ void pun(int *Integer, float *Float, int *Out) {
  *Integer = 1;
  *Float = 2;
  *Out = *Integer;
}

__device__ int noReturn(int *P) { *P = 77; }
// CHECK-LABEL: .entry fallsOff
// CHECK: 77
__global__ void fallsOff(int *P) { noReturn(P); }

// CHECK-LABEL: .entry least
// CHECK: redux.sync.min.s32
__global__ void least(int *P) { *P = __reduce_min_sync(~0u, *P); }

// CHECK-LABEL: .entry wide
// CHECK: fma.rn.f64
__global__ void wide(double *P) {
  long double X = *P;
  *P = X * 3 + 1.5L;
}
}
