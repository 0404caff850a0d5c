// RUN: %nvcc -arch=sm_80 -ptx %s -o %t
// RUN: FileCheck --check-prefixes=CHECK,EXACT %s < %t
// RUN: %nvcc -arch=sm_80 -ptx --use_fast_math %s -o %t && FileCheck %s < %t

// The values are nvcc's.

// CHECK-LABEL: .entry power(
// CHECK-NOT:   rcp
// CHECK:       st.global.b64 [%rd{{[0-9]+}}], 4710765210229538816;
extern "C" __global__ void power(double *Out) { *Out = pow(2.0, 23.0); }

// CHECK-LABEL: .entry nested(
// CHECK-NOT:   rcp
// CHECK:       st.global.b32 [%rd{{[0-9]+}}], 3;
extern "C" __global__ void nested(int *Out) {
  double Base = 2;
  *Out = int(log(pow(Base, 3.0)) / log(Base));
}

// libdevice's tanf gives the next number.
// CHECK-LABEL: .entry rounding(
// CHECK-NOT:   approx
// CHECK:       st.global.b32 [%rd{{[0-9]+}}], 1062707254;
extern "C" __global__ void rounding(float *Out) { *Out = tanf(0.7f); }

// EXACT-LABEL: .entry approximate(
// EXACT:       ex2.approx
extern "C" __global__ void approximate(float *Out) { *Out = __expf(0.7f); }

// CHECK-LABEL: .entry unlisted(
// CHECK:       approx
extern "C" __global__ void unlisted(double *Out) { *Out = cbrt(0.7); }
