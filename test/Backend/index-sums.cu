// The parts of an index are added in the order that costs least.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry next_column(
// CHECK-NOT:     cvt.s64.s32
// CHECK-COUNT-2: {{mul|mad}}.wide.s32
// CHECK:         ld.global.b32 {{.*}}+4];
extern "C" __global__ void next_column(float *Data, int Row, int Column) {
  *Data = Data[Row + (Column + 1)];
}

// CHECK-LABEL: .entry tile(
// CHECK-DAG: mov.u32 [[THREAD:%r[0-9]+]], %tid.x;
// CHECK-DAG: shl.b32 [[START:%r[0-9]+]], {{%r[0-9]+}}, 5;
// CHECK:     add.s32 {{%r[0-9]+}}, [[START]], [[THREAD]];
extern "C" __global__ void tile(float *Data, int Width) {
  Data[threadIdx.y * Width + blockIdx.x * 32 + threadIdx.x] = 0;
}

// CHECK-LABEL: .entry strided(
// CHECK:       mul.lo.s64
// CHECK-COUNT-2: mad.lo.s64
// CHECK:       shl.b64
// CHECK-NOT:   shl.b64
// CHECK:       st.global
extern "C" __global__ void strided(float *Data, long A, long B, long C) {
  *(Data + blockIdx.z * A + blockIdx.y * B + blockIdx.x * C) = 0;
}

// CHECK-LABEL: .entry row_and_column(
// CHECK:       mad.lo.s64
// CHECK:       shl.b64
// CHECK-NOT:   shl.b64
// CHECK:       st.global
extern "C" __global__ void row_and_column(float *Data, long Row, long Width,
                                          long Column) {
  Data[Row * Width + Column] = 0;
}

// CHECK-LABEL: .entry fixed_column(
// CHECK:       "nounroll"
// CHECK-NOT:   shl.b64
// CHECK:       {{mul|mad}}.wide.s32 {{.*}}, 4
// CHECK:       st.global
extern "C" __global__ void fixed_column(float **Rows, int Column) {
#pragma unroll 1
  for (int I = 0; I < 99; ++I)
    Rows[I][Column] = 0;
}

// The row and the column take one register.
// CHECK-LABEL: .entry tiles(
// CHECK:       "nounroll"
// CHECK-NOT:   or.b32
// CHECK:       ld.global
extern "C" __global__ void tiles(const float *In, float *Out, int K) {
  int Row = threadIdx.x / 8 * K, Column = threadIdx.x % 8;
  float Sum = 0;
#pragma unroll 1
  for (int Tile = 0; Tile < K; ++Tile) {
    int Place = Tile * 8 + Column;
    Sum += In[Row + Place];
  }
  Out[threadIdx.x] = Sum;
}

// CHECK-LABEL: .entry three_terms(
// CHECK:       shl.b64
// CHECK-NOT:   shl.b64
// CHECK:       ret;
extern "C" __global__ void three_terms(float *Data, const long *Terms) {
  Data[Terms[0] + Terms[1] + Terms[2]] = 0;
}

// The row below is one instruction away, wherever the width was first widened.
// CHECK-LABEL: .entry row_below(
// CHECK-NOT:   shl.b64
// CHECK:       ret;
extern "C" __global__ void row_below(const float *In, float *Out, int Width,
                                     int Row, int Column) {
  Out[Width] = 0;
  if (Row < 0)
    return;
  float Sum = Column >= 0 ? In[Row * Width + Column] : 0;
  Sum += Column + 1 < Width ? In[Row * Width + Column + 1] : 0;
  Sum += Column >= 1 ? In[(Row + 1) * Width + Column] : 0;
  Sum += Column + 2 < Width ? In[(Row + 1) * Width + Column + 1] : 0;
  *Out = Sum;
}
