// The short rows of a dilated window in three dimensions get no batches.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// CHECK:     ld.global
// CHECK-NOT: ld.global
__global__ void pool(const float *In, float *Out, int Side, int Span, int Gap) {
  int First = threadIdx.x, End = min(First + Span, Side);
  float Most = 0;
  for (int Z = First; Z < End; Z += Gap)
    for (int Y = First; Y < End; Y += Gap)
      for (int X = First; X < End; X += Gap)
        Most = fmaxf(Most, In[(Z * Side + Y) * Side + X]);
  Out[threadIdx.x] = Most;
}
