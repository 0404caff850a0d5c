// The short rows of a dilated window in three dimensions get no batches.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry pool(
// CHECK:     ld.global
// CHECK-NOT: ld.global
extern "C" __global__ void pool(const float *In, float *Out, int Side, int Span,
                                int Gap) {
  int First = threadIdx.x, End = min(First + Span, Side);
  float Most = 0;
  for (int Z = First; Z < End; Z += Gap)
    for (int Y = First; Y < End; Y += Gap)
      for (int X = First; X < End; X += Gap)
        Most = fmaxf(Most, In[(Z * Side + Y) * Side + X]);
  Out[threadIdx.x] = Most;
}

// Nor does a series in double, whose copies would take over 64 registers.
// CHECK-LABEL: .entry series(
// CHECK:       ld.global
// CHECK-NOT:   ld.global
extern "C" __global__ void series(const double *In, double *Out, int Side) {
  int Step = blockDim.x;
  double Sum = 0;
  for (int Z = 0; Z < Side; ++Z)
    for (int Y = 0; Y < Side; ++Y)
      for (int X = threadIdx.x; X < Side; X += Step)
        Sum += exp(In[(Z * Side + Y) * Side + X]);
  Out[threadIdx.x] = Sum;
}

// The gap may be a member of a parameter.
struct Window {
  int Side, Span, Gap;
};
// CHECK-LABEL: .entry byMember(
// CHECK:       ld.global
// CHECK-NOT:   ld.global
extern "C" __global__ void byMember(const float *In, float *Out, Window Of) {
  int First = threadIdx.x, End = min(First + Of.Span, Of.Side);
  float Most = 0;
  for (int Z = First; Z < End; Z += Of.Gap)
    for (int Y = First; Y < End; Y += Of.Gap)
      for (int X = First; X < End; X += Of.Gap)
        Most = fmaxf(Most, In[(Z * Of.Side + Y) * Of.Side + X]);
  Out[threadIdx.x] = Most;
}

#include <cuda_fp16.h>

// Nor does a row that only an edge cuts. The three trips that its four copies
// may leave over need no loop.
// CHECK-LABEL:   .entry anyRadius(
// CHECK-NOT:     nounroll
// CHECK:         ret;
extern "C" __global__ void anyRadius(const half *In, half *Out, int N, int R) {
  int X = threadIdx.x;
  half Best = 0;
  for (int Row = 0; Row < R; ++Row)
    for (int At = max(X - R, 0); At < min(X + R + 1, N); ++At)
      if (half Next = In[Row * N + At]; Next > Best || isnan(float(Next)))
        Best = Next;
  *Out = Best;
}
