// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// The exponent is never taken apart at run time.
// CHECK-LABEL: .entry power(
// CHECK-NOT:  mov.b64 {{.*}}0d3FF8000000000000
// CHECK:      ret;
extern "C" __global__ void power(double *Data) { *Data = pow(*Data, 1.5); }
