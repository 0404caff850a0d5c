// RUN: %nvcc -arch=sm_90 -cubin -Xptxas=-v %s -o %t 2>%t.log
// RUN: FileCheck %s < %t.log
// RUN: %nvcc -arch=sm_90 -cubin -Xptxas=-v -lineinfo %s -o %t 2>%t.log
// RUN: FileCheck %s < %t.log

// ptxas reports the last kernel first.

// CHECK:      properties for angle
// CHECK-NEXT: 32 bytes stack frame
// CHECK:      properties for stored
// CHECK-NEXT: {{^ *}}0 bytes stack frame
// CHECK:      properties for oneRow
// CHECK-NEXT: {{^ *}}0 bytes stack frame
// CHECK:      properties for picked
// CHECK-NEXT: {{^ *}}0 bytes stack frame

extern "C" __global__ void picked(float *Data, int N) {
  float Sums[2] = {};
  for (int I = 0; I < N; ++I) {
    Sums[0] += Data[I];
    Sums[1] += Data[I + N];
  }
  if (threadIdx.x < 2)
    Data[threadIdx.x] = Sums[threadIdx.x];
}

extern "C" __global__ void oneRow(float *Data, int Row) {
  float Rows[1][64];
  for (int I = 0; I < 64; ++I)
    Rows[0][I] = Data[I];
  for (int I = 0; I < 64; ++I)
    Data[63 - I] = Rows[Row][I] *= 2;
}

extern "C" __global__ void stored(float *Data, int Taken) {
  float Gates[8];
  for (int I = 0; I < 8; ++I)
    Gates[I] = Data[I];
  Gates[Taken] = 0;
  for (int I = 0; I < 8; ++I)
    Data[I] = Gates[7 - I];
}

// The array of the slow path would take registers from the fast one.
extern "C" __global__ void angle(float *Data) { *Data = sinf(*Data); }
