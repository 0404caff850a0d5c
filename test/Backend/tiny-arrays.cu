// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry masks(
// CHECK-NOT:   .local
extern "C" __global__ void masks(float4 *Data, int Missing) {
  float4 Items = Data[threadIdx.x];
  for (int I = 0; I < Missing; ++I)
    reinterpret_cast<float *>(&Items)[3 - I] = 0;
  Data[threadIdx.x] = Items;
}

// CHECK-LABEL: .entry alongAxis(
// CHECK-NOT:   .local
extern "C" __global__ void alongAxis(double *Data, const int *Axes) {
  double Place[3] = {Data[0], Data[1], Data[2]};
  Place[Axes[0]] += Place[Axes[1]];
  Data[threadIdx.x] = Place[0] * Place[1] * Place[2];
}

// CHECK-LABEL: .entry larger(
// CHECK:       st.local
extern "C" __global__ void larger(float *Data, const int *Axes) {
  float Counts[5] = {};
  Counts[Axes[0]] = *Data;
  Data[threadIdx.x] = Counts[Axes[1]];
}

// CHECK-LABEL: .entry besideLarger(
// CHECK:       __local_depot{{[0-9]+}}[80]
extern "C" __global__ void besideLarger(float *Data, const int *Axes) {
  float Counts[16] = {}, Place[4] = {};
  Counts[Axes[0]] = Place[Axes[1]] = *Data;
  Data[threadIdx.x] = Counts[Axes[2]] * Place[Axes[3]];
}

// CHECK-LABEL: .entry carried(
// CHECK:       st.local
extern "C" __global__ void carried(float4 *Data, const int *Taken, int N) {
  float Left[4] = {Data->x, Data->y, Data->z, Data->w};
  for (int I = 0; I < N; ++I) {
    Data[I].x = Left[0] * Left[1] + Left[2] * Left[3];
    Left[Taken[I]] = 0;
  }
}

// A loop that copies vectors out of an array is unrolled, as if it loaded them.
// CHECK-LABEL: .entry vectors(
// CHECK-NOT:   .local
extern "C" __global__ void vectors(float4 *Out, const float *In, size_t N) {
  alignas(16) float Sums[16][4];
#pragma unroll
  for (int I = 0; I < 64; ++I)
    Sums[I / 4][I % 4] = In[I];
  for (size_t Row = 0; Row < 16; ++Row) {
    float4 Own = *reinterpret_cast<float4 *>(Sums[Row]), Old = Out[Row * N];
    if (Row < N)
      Out[Row * N] = {sqrtf(Own.x) + Old.x, expf(Own.y) + Old.y,
                      expf(Own.z) + Old.z, expf(Own.w) + Old.w};
  }
}

// CHECK-LABEL: .entry counts(
// CHECK-NOT:   .local
extern "C" __global__ void counts(int *Out, const int *Kinds) {
  int Counts[4] = {}, Best = 0;
  for (int I = 0; I < 8; ++I)
    ++Counts[Kinds[I]];
  for (int I = 1; I < 4; ++I)
    Best = Counts[I] > Counts[Best] ? I : Best;
  *Out = Counts[Best];
}

// CHECK-LABEL: .entry pivot(
// CHECK-NOT:   .local
extern "C" __global__ void pivot(float *Data, int Row) {
  float Matrix[3][3];
  for (int I = 0; I < 9; ++I)
    Matrix[I / 3][I % 3] = Data[I];
  for (int I = 0; I < 3; ++I)
    Matrix[Row][I] = Matrix[0][I];
  for (int I = 0; I < 9; ++I)
    Data[I] = Matrix[I / 3][I % 3];
}

// CHECK-LABEL: .entry refilled(
// CHECK-NOT:   .local
extern "C" __global__ void refilled(float *Data, const int *Places, int N) {
  for (int I = 0; I < N; ++I) {
    float X = Data[I], Knots[5] = {-X, X, X * X, X + 1, X + 2};
    Data[I] = Knots[Places[I]];
  }
}
