// A 32-bit division by what all threads have alike takes our own shorter steps.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// The quotient and the remainder share a reciprocal and one correction.
// CHECK-LABEL: .entry coordinates(
// CHECK:     rcp.approx.ftz.f32
// CHECK:     setp.ge.u32
// CHECK-NOT: {{div\.|rem\.|rcp\.|setp\.ge\.u32}}
// CHECK:     ret;
extern "C" __global__ void coordinates(int2 *Out, int Width) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Out[I] = {I % Width, I / Width};
}

// A dividend above 2^31 may need two.
// CHECK-LABEL:   .entry large(
// CHECK-COUNT-2: min.u32
extern "C" __global__ void large(unsigned *Data, unsigned Size) {
  *Data %= Size;
}

struct Shape {
  int Rank, Sizes[8];
};

// CHECK-LABEL: .entry inStruct(
// CHECK-NOT:   div.s32
// CHECK:       ret;
extern "C" __global__ void inStruct(int *Data, Shape Given) {
  *Data /= Given.Sizes[0] * Given.Sizes[1];
}

// CHECK-LABEL: .entry inTable(
// CHECK-NOT:   div.s32
// CHECK:       ret;
extern "C" __global__ void inTable(int *Data, Shape Given) {
  for (int I = 0; I < Given.Rank; ++I)
    *Data /= Given.Sizes[I];
}

// CHECK-LABEL: .entry own(
// CHECK: div.s32
extern "C" __global__ void own(int *Data) { Data[0] /= Data[1]; }

// A loop with many 64-bit divisions has no registers for their reciprocals.
// CHECK-LABEL: .entry crowded(
// CHECK: div.u32
extern "C" __global__ void crowded(long *Data, int N, long A, long B, long C,
                                   long D, long E, long F, long G) {
  for (int I = 0; I < N; ++I)
    Data[I] = Data[I] / A / B / C / D / E / F / G;
}
