// ptxas is offered more registers where it would issue a loop's loads in turn.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not="gains from" < %t

#define KERNEL(Name, Index, Bag)                                               \
  extern "C" __global__ void Name(const float *Table, const Index *Rows,       \
                                  float *Out, const int *Ends, long N) {       \
    for (int Column = threadIdx.x; Column < N; Column += blockDim.x) {         \
      float Sum = 0;                                                           \
      for (int At = Ends[Bag], End = Ends[Bag + 1]; At < End; ++At)            \
        Sum += Table[Rows[At] * N + Column];                                   \
      Out[Column] = Sum;                                                       \
    }                                                                          \
  }

// CHECK-LABEL: .entry wideRows(
// CHECK:       gains from more registers: 48
KERNEL(wideRows, long, N / Rows[Column])

// CHECK-LABEL: .entry narrowRows(
KERNEL(narrowRows, int, N / Rows[Column])

// It fits 32 registers, at which more threads do.
// CHECK-LABEL: .entry undivided(
KERNEL(undivided, long, blockIdx.x)

// CHECK-LABEL: .entry window(
// CHECK:       gains from more registers: 64
extern "C" __global__ void window(const float *In, float *Out, int Planes,
                                  int N) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  for (int Plane = 0; Plane < Planes; ++Plane) {
    float Sum = 0;
    for (int Tap = -8; Tap < 8; ++Tap)
      Sum += In[Plane * N + min(max(X + Tap, 0), N - 1)];
    Out[Plane * N + X] = Sum;
  }
}
