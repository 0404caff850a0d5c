// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// All the guarded accesses count from one address for each array.
// CHECK-LABEL: .entry guarded(
// CHECK:       ld.global.b32 {{.*}}, [[[FROM:%rd[0-9]+]]+512];
// CHECK:       st.global.b32 [[[TO:%rd[0-9]+]]+512],
// CHECK:       ld.global.b32 {{.*}}, [[[FROM]]+1024];
// CHECK:       st.global.b32 [[[TO]]+1024],
// CHECK:       ld.global.b32 {{.*}}, [[[FROM]]+1536];
// CHECK:       st.global.b32 [[[TO]]+1536],
extern "C" __global__ void guarded(float *To, const float *From,
                                   const bool *Mask, long N) {
  long Start = long(blockIdx.x) * 512 + threadIdx.x;
#pragma unroll
  for (int K = 0; K < 4; ++K)
    if (long I = Start + 128 * K; I < N && Mask[I])
      To[I] = From[I];
}

// Only arithmetic moves: the start is still read under the test for null.
// CHECK-LABEL: .entry optional(
// CHECK-NOT:   ld.global
// CHECK:       bra
// CHECK:       ld.global.b64
extern "C" __global__ void optional(float *To, const long *Start, int Width) {
#pragma unroll
  for (int K = 0; K < 4; ++K)
    if (int I = threadIdx.x + 32 * K; Start && I < Width)
      To[*Start + I] = 0;
}

// CHECK-LABEL: .entry neighbours(
// CHECK:       ld.global.b32 {{.*}}, [[[LEFT:%rd[0-9]+]]];
// CHECK:       ld.global.b32 {{.*}}, [[[LEFT]]+4];
extern "C" __global__ void neighbours(float *To, const float *From, int Row,
                                      int X, int Width) {
  float Left = X >= 0 ? From[Row + X] : 0;
  float Right = X + 1 < Width ? From[Row + (X + 1)] : 0;
  *To = Left * 3 + Right;
}

// CHECK-LABEL: .entry threeWide(
// CHECK:       ld.global.b32 {{.*}}, [[[MIDDLE:%rd[0-9]+]]+-4];
// CHECK:       ld.global.b32 {{.*}}, [[[MIDDLE]]];
// CHECK:       ld.global.b32 {{.*}}, [[[MIDDLE]]+4];
extern "C" __global__ void threeWide(float *To, const float *From, int Row,
                                     int X, int Width) {
  float Sum = 0;
  for (int Step = -1; Step <= 1; ++Step)
    if (int I = X + Step; I >= 0 && I < Width)
      Sum += From[Row + I];
  *To = Sum;
}

// Each guard has its own product for the row.
// CHECK-LABEL: .entry rowBelow(
// CHECK:       ld.global.b32 {{.*}}, [[[BELOW:%rd[0-9]+]]+-4];
// CHECK:       ld.global.b32 {{.*}}, [[[BELOW]]+4];
extern "C" __global__ void rowBelow(float *To, const float *From, int X, int Y,
                                    int Width, int Height) {
  float Sum = 0;
  if (Y + 1 < Height && X > 0)
    Sum += From[(Y + 1) * Width + (X - 1)];
  if (Y + 1 < Height && X + 1 < Width)
    Sum += From[(Y + 1) * Width + (X + 1)];
  *To = Sum;
}
