// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// The four addresses are constants apart, and only the stage is added in a trip.
// CHECK-LABEL: .entry stages(
// CHECK:       {{\$L__BB[0-9_]+}}:
// CHECK:       ldmatrix{{.*}}[[[FIRST:%r[0-9]+]]];
// CHECK:       add.s32 [[SECOND:%r[0-9]+]], [[FIRST]], 768;
// CHECK:       ldmatrix{{.*}}[[[SECOND]]];
// CHECK:       add.s32 {{%r[0-9]+}}, [[FIRST]], 1536;
// CHECK:       add.s32 {{%r[0-9]+}}, [[FIRST]], 2304;
extern "C" __global__ void stages(unsigned *Out, unsigned Base, int Tiles) {
  int Lane = threadIdx.x % 32, Warp = threadIdx.x / 32;
  unsigned Sum = 0;
#pragma unroll 1
  for (int Tile = 0; Tile < Tiles; ++Tile)
    for (int I = 0; I < 4; ++I) {
      int Row = Warp * 64 + I * 16 + Lane % 16;
      unsigned Part = 0;
      asm volatile(
          "ldmatrix.sync.aligned.x1.m8n8.shared.b16 {%0}, [%1];"
          : "=r"(Part)
          : "r"(Base + (Tile % 2 * 3072 + Row * 24 + Lane / 16 * 8) * 2));
      Sum ^= Part;
    }
  Out[threadIdx.x] = Sum;
}
