// An unrolled loop over a tile tests its place in the whole by constants.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry allButOne(
// CHECK:       setp.eq.b32 {{.*}}, [[DIFFERENCE:%r[0-9]+]], 1;
// CHECK-NOT:   {{or.b32|add.s32}}
// CHECK:       setp.eq.b32 {{.*}}, [[DIFFERENCE]], 2;
// CHECK-NOT:   {{or.b32|add.s32}}
// CHECK:       setp.eq.b32 {{.*}}, [[DIFFERENCE]], 7;
extern "C" __global__ void allButOne(float *Out, int N, int Self) {
  extern __shared__ float Tile[];
  float Sum = 0;
  for (int Start = 0; Start < N; Start += 256) {
    __syncthreads();
    for (int J = 0; J < 256; ++J)
      if (Start + J != Self)
        Sum += Tile[J];
  }
  *Out = Sum;
}

// CHECK-LABEL: .entry lastTile(
// CHECK:       setp.lt.u32 {{.*}}, [[MARGIN:%r[0-9]+]], 2;
// CHECK:       setp.lt.u32 {{.*}}, [[MARGIN]], 8;
extern "C" __global__ void lastTile(float *Out, int N) {
  extern __shared__ float Tile[];
  float Sum = 0;
  for (int Start = 0; Start < N; Start += 256) {
    __syncthreads();
    for (int J = 0; J < 256; ++J)
      if (Start + J < N)
        Sum += Tile[J];
  }
  *Out = Sum;
}
