// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry window(
// CHECK:      {{(or|and)}}.pred
// CHECK:      selp
// CHECK-NOT:  selp
extern "C" __global__ void window(float *Scores, int Left, int Right) {
  int Column = threadIdx.x;
  float Score = 2 * Scores[Column];
  Scores[Column] = Column < Left || Column >= Right ? -INFINITY : Score;
}

// CHECK-LABEL: .entry crossing(
// CHECK-NOT:  bra
// CHECK:      ret;
extern "C" __global__ void crossing(int *Inside, float X, float Y, float Left,
                                    float Low, float High, float Slope) {
  int Odd = *Inside;
  if ((Low > Y) != (High > Y) && X < Slope * (Y - Low) + Left)
    Odd = !Odd;
  *Inside = Odd;
}

// CHECK-LABEL: .entry cases(
// CHECK-NOT:  brx
// CHECK:      ret;
extern "C" __global__ void cases(int *Data) {
  switch (Data[threadIdx.x]) {
  case 0:
    Data[3] = 1;
    break;
  case 1:
    atomicAdd(Data, 1);
    break;
  case 2:
    atomicMin(Data, 1);
    break;
  case 3:
    atomicMax(Data, 1);
    break;
  case 4:
    atomicOr(Data, 1);
    break;
  }
}

// So does a choice within a choice, with the same value for either failing.
// CHECK-LABEL: .entry nested(
// CHECK:       selp
// CHECK-NOT:   selp
extern "C" __global__ void nested(int *Out, float A, float B, int X, int Y) {
  int Inner = B < 2 ? X : Y;
  *Out = A < 1 ? Y : Inner;
}

// The second test is the same for each row, and so is made before the first.
// CHECK-LABEL: .entry sharedColumn(
// CHECK:       ld.global
// CHECK:       bra
// CHECK-NOT:   bra
// CHECK:       ld.global
extern "C" __global__ void sharedColumn(const short *In, int4 *Out, size_t Rows,
                                        size_t Columns) {
  __shared__ int4 Tile[128][4];
  size_t Top = blockIdx.x * 128;
  for (size_t Left = 0; Left < Columns; Left += 32) {
    for (int I = threadIdx.x; I < 512; I += 128) {
      int Y = I / 4, X = I % 4 * 8;
      Tile[Y][X / 8] = Top + Y < Rows && Left + X < Columns
                           ? *(const int4 *)&In[(Top + Y) * Columns + Left + X]
                           : int4{};
    }
    __syncthreads();
    Out[Left] = Tile[Left][0];
  }
}

// The second test's sum is also the load's index.
// CHECK-LABEL: .entry sharedSum(
// CHECK:       bra
// CHECK-NOT:   bra
struct Sizes {
  int Rows, Columns;
};
extern "C" __global__ void sharedSum(const float *In, float *Out, Sizes Of) {
  int Column = threadIdx.x, Row = threadIdx.y, First = blockIdx.x * 64;
  Out[Column] = Column < Of.Columns && First + Row < Of.Rows
                    ? In[size_t(First + Row) * Of.Columns + Column]
                    : 0;
}
