// Integers become floating point without a 64-bit conversion, where they can.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry fits(
// CHECK: cvt.rn.f32.u32
// CHECK: cvt.rn.f32.u64
extern "C" __global__ void fits(float *Out, unsigned long Bits) {
  Out[0] = (Bits >> 40) + 1;
  Out[9] = (Bits >> 32) + 1;
}

// CHECK-LABEL: .entry counter(
// CHECK-NOT: cvt.rn.f64
// CHECK:     add.f64 [[ALONG:%rd[0-9]+]], [[ALONG]], 0d4008000000000000;
// CHECK-NOT: cvt.rn.f64
extern "C" __global__ void counter(double *Out, int N) {
#pragma unroll 1
  for (int K = 1; K < N; K += 3)
    Out[K] = K;
}

// CHECK-LABEL: .entry wrapping(
// CHECK: "nounroll"
// CHECK: cvt.rn.f64.u32
extern "C" __global__ void wrapping(double *Out, unsigned N) {
#pragma unroll 1
  for (unsigned K = 1; K != N; K += 3)
    Out[K] = K;
}

// CHECK-LABEL: .entry square(
// CHECK: cvt.rn.f32.s32
// CHECK: cvt.rn.f32.u32
extern "C" __global__ void square(float *Out, int Count, unsigned Size) {
  Out[0] = Count * Count;
  Out[9] = Size * Size;
}

// The floats next to 0.1 end in CC and CD.
// CHECK-LABEL: .entry compared(
// CHECK-DAG: setp.gt.f32 {{.*}}, 0f3DCCCCCC;
// CHECK-DAG: setp.lt.f32 {{.*}}, 0f3DCCCCCD;
// CHECK-DAG: setp.ltu.f32 {{.*}}, 0f3DCCCCCD;
extern "C" __global__ void compared(int *Out, float X, float Y, float Z) {
  Out[0] = X >= 0.1;
  Out[9] = Y <= 0.1;
  Out[18] = !(Z > 0.1);
}

// CHECK-LABEL: .entry subnormal(
// CHECK: setp.gt.f64
extern "C" __global__ void subnormal(int *Out, float X) { *Out = X > 1e-40; }
