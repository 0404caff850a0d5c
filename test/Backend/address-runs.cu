// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// Each row is one step from the last, and the tile has one address.
// CHECK-LABEL: .entry rows(
// CHECK:       ld.global.b32 {{.*}}, [[[FIRST:%rd[0-9]+]]];
// CHECK:       st.shared.b32 [[[TILE:%r[0-9]+]]],
// CHECK:       add.s64 [[SECOND:%rd[0-9]+]], [[FIRST]], [[STEP:%rd[0-9]+]];
// CHECK:       st.shared.b32 [[[TILE]]+2432],
// CHECK:       add.s64 {{.*}}, [[SECOND]], [[STEP]];
// CHECK:       st.shared.b32 [[[TILE]]+4864],
extern "C" __global__ void rows(float *Out, const float *In, int Stride) {
  __shared__ float Tile[64 * 76];
#pragma unroll 1
  for (int Column = 0; Column < Stride; Column += 64) {
#pragma unroll
    for (int K = 0; K < 64; K += 8) {
      int Row = K + threadIdx.y;
      Tile[Row * 76 + threadIdx.x] = In[Row * Stride + Column];
    }
    __syncthreads();
    *Out += Tile[Stride];
  }
}

// An unsigned product may wrap around, so each is widened on its own.
// CHECK-LABEL: .entry wrapping(
// CHECK-COUNT-4: mul.wide.u32 {{.*}}, 4;
extern "C" __global__ void wrapping(float *Out, unsigned Row, unsigned Stride) {
#pragma unroll
  for (int K = 0; K < 4; ++K)
    Out[(Row + K) * Stride] = 0;
}

// Neighbours share an address, or ptxas could not tell them apart, and each
// load would wait for the store before it.
// CHECK-LABEL: .entry neighbours(
// CHECK:       st.global.b32 [[[START:%rd[0-9]+]]],
// CHECK:       st.global.b32 [[[START]]+4],
// CHECK:       st.global.b32 [[[START]]+12],
extern "C" __global__ void neighbours(float *Out, int Row, int Quad, int Size) {
  int Column = 4 * Quad;
  Out[Row + Column] += 1;
  if (Column >= Size)
    return;
#pragma unroll
  for (int K = 1; K < 4; ++K)
    Out[Row + (Column + K)] += 1;
}
