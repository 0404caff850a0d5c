// One of two doubles is computed in a branch, which ptxas makes a predicate.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry negate(
// CHECK-NOT: selp
// CHECK:     bra
// CHECK-NOT: selp
// CHECK:     ret;
extern "C" __global__ void negate(double *Data, int Odd) {
  *Data = Odd ? 1 - *Data : *Data;
}

// A branch would keep this sum from its product.
// CHECK-LABEL: .entry fused(
// CHECK: fma.rn.f64
extern "C" __global__ void fused(double *Data, double X, double Y, int Odd) {
  double Sum = X * Y + *Data;
  *Data = Odd ? Sum : X;
}
