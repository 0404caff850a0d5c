// One test lets an ordinary base pass the special cases of powf.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry anyExponent(
// CHECK-NOT:  bra
// CHECK:      setp.gt.f32 %p{{[0-9]+}}, %r{{[0-9]+}}, 0f00000000;
// CHECK:      bra [[ORDINARY:\$L__BB[0-9_]+]];
// CHECK:      cvt.rmi.f32.f32
// CHECK:      [[ORDINARY]]:
// CHECK-NOT:  {{bra|cvt}}
// CHECK:      st.global
extern "C" __global__ void anyExponent(float *Data, float Exponent) {
  *Data = powf(*Data, Exponent);
}

// CHECK-LABEL: .entry square(
// CHECK-NOT: // copy
// CHECK:     ret;
extern "C" __global__ void square(float *Data) { *Data = powf(*Data, 2); }
