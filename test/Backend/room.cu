// ptxas is offered more registers where it would issue a loop's loads in turn.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not="gains from" < %t

template <typename Index>
__device__ void addRows(const float *Table, const Index *Rows, float *Out,
                        const int *Ends, int Width) {
  for (int Column = threadIdx.x; Column < Width; Column += blockDim.x) {
    float Sum = 0;
    for (int At = Ends[blockIdx.x]; At < Ends[blockIdx.x + 1]; ++At)
      Sum += Table[Rows[At] * Width + Column];
    Out[Column] = Sum;
  }
}

// CHECK-LABEL: .entry wideRows(
// CHECK:       gains from more registers: 48
extern "C" __global__ void wideRows(const float *Table, const long *Rows,
                                    float *Out, const int *Ends, int Width) {
  addRows(Table, Rows, Out, Ends, Width);
}

// CHECK-LABEL: .entry narrowRows(
extern "C" __global__ void narrowRows(const float *Table, const int *Rows,
                                      float *Out, const int *Ends, int Width) {
  addRows(Table, Rows, Out, Ends, Width);
}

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
