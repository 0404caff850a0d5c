// An unrolled loop walks its arrays with pointers, unless its index may wrap.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry product(
// CHECK:     {{^\$L__BB[0-9_]+}}:
// CHECK-NOT: {{mul|mad}}.{{wide|lo}}
// CHECK:     ld.global.b32 %r{{[0-9]+}}, [%rd{{[0-9]+}}+12];
// CHECK-NOT: {{mul|mad}}.{{wide|lo}}
// CHECK:     bra
extern "C" __global__ void product(const float *A, const float *B, float *C,
                                   int N) {
  int Row = threadIdx.y, Column = threadIdx.x;
  float Sum = 0;
  for (int K = 0; K < N; ++K)
    Sum += A[Row * N + K] * B[K * N + Column];
  *C = Sum;
}

// CHECK-LABEL: .entry wrapping(
// CHECK: {{^\$L__BB[0-9_]+}}:
// CHECK: mul.wide.u32
// CHECK: mul.wide.u32
// CHECK: mul.wide.u32
// CHECK: mul.wide.u32
// CHECK: bra
extern "C" __global__ void wrapping(const float *A, float *C, int N,
                                    unsigned Stride) {
  float Sum = 0;
  for (int K = 0; K < N; ++K)
    Sum += A[K * Stride];
  *C = Sum;
}

// So it does where a test guards the access, and the index is a long sum.
// CHECK-LABEL: .entry guarded(
// CHECK: ld.global.b32 %r{{[0-9]+}}, {{\[}}[[ROW:%rd[0-9]+]]+12];
// CHECK: add.s64 [[ROW]], [[ROW]], 16;
extern "C" __global__ void guarded(const float *In, float *Out, int N, int Y,
                                   int X, int Radius) {
  float Sum = 0;
  for (int U = -Radius; U <= Radius; ++U)
    if (X + U >= 0 && X + U < N)
      Sum += In[Y * N + X + U];
  *Out = Sum;
}

// The rows of a tile share a pointer, so their loads can be joined.
// CHECK-LABEL: .entry rows(
// CHECK:     ld.shared{{.*}}, {{\[}}[[TILE:%r[0-9]+]]];
// CHECK-DAG: ld.shared{{.*}}, {{\[}}[[TILE]]+256];
// CHECK-DAG: ld.shared{{.*}}, {{\[}}[[TILE]]+1024];
extern "C" __global__ void rows(float *Out) {
  extern __shared__ float Tile[];
  int Top = threadIdx.x * 8;
  float Sums[8] = {};
  for (int K = 0; K < 64; ++K)
    for (int I = 0; I < 8; ++I)
      Sums[I] =
          Sums[I] * Sums[I] * Sums[I] * Sums[I] + Tile[(Top + I) * 64 + K];
  for (int I = 0; I < 8; ++I)
    Out[I] = Sums[I];
}

// The counter is in the middle of the sum, and stays there.
// CHECK-LABEL: .entry middle(
// CHECK: ld.global.b32 %r{{[0-9]+}}, {{\[}}[[TAP:%rd[0-9]+]]+12];
// CHECK: add.s64 [[TAP]], [[TAP]], 16;
extern "C" __global__ void middle(const float *Taps, float *Out, int Row,
                                  int Radius) {
  float Sum = 0;
  for (int K = -Radius; K <= Radius; ++K)
    Sum += Taps[Row + K + Radius];
  *Out = Sum;
}

// ptxas joins the loads only if the pointer is aligned.
// CHECK-LABEL: .entry allButFirst(
// CHECK:       mov.b32 [[AT:%r[0-9]+]], Parts;
// CHECK:       {{^\$L__BB[0-9_]+}}:
// CHECK:       ld.shared.b32 {{.*}}, [[[AT]]+4];
extern __shared__ float Parts[];
extern "C" __global__ void allButFirst(float *Out, int N) {
  float Sum = *Out;
  for (int K = 1; K < N; ++K)
    Sum += Parts[K];
  *Out = Sum;
}

// The pointer is at a box's start, whichever box and field come first.
// CHECK-LABEL: .entry boxes(
// CHECK-NOT:   ld.shared{{.*}}+-
// CHECK:       ret;
extern "C" __global__ void boxes(float *Data, int N) {
  __shared__ float Boxes[256];
  Boxes[threadIdx.x] = Data[threadIdx.x];
  __syncthreads();
  float Sum = 0;
  for (int I = threadIdx.x; I < N; ++I) {
    const float *Box = Boxes + 4 * I;
    Sum += fminf(Box[2], Sum) - fmaxf(Box[0], Sum) + Box[3] * Box[1];
  }
  Data[threadIdx.x] = Sum;
}
