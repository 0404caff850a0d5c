// A 128-bit integer becomes floating point with one conversion and no branch.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not=bra < %t

// CHECK: cvt.rn.f64.u64
extern "C" __global__ void toDouble(double *Out, __int128 X) { *Out = X; }

// CHECK: cvt.rn.f32.u64
extern "C" __global__ void toFloat(float *Out, unsigned __int128 X) {
  *Out = X;
}
