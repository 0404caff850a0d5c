// A product is fused where nvcc fuses it, so that all its uses see one value.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry alone(
// CHECK: fma.rn.f32
extern "C" __global__ void alone(float *Out, float X, float Y, float Z) {
  *Out = X * Y + Z;
}

// CHECK-LABEL: .entry alsoStored(
// CHECK-NOT: fma
// CHECK:     add.f32
extern "C" __global__ void alsoStored(float *Out, float X, float Y, float Z) {
  Out[0] = X * Y;
  Out[1] = X * Y + Z;
}

// CHECK-LABEL: .entry rounded(
// CHECK: mul.rn.f32
// CHECK: add.rn.f32
extern "C" __global__ void rounded(float *Out, float X, float Y, float Z) {
  *Out = __fadd_rn(__fmul_rn(X, Y), Z);
}
