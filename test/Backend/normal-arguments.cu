// Subnormal numbers are flushed only where there can be none.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Argument)                                                 \
  extern "C" __global__ void Name(float *Out, float X, float Y) {              \
    *Out = rsqrtf(Argument);                                                   \
  }

// CHECK-LABEL: .entry softened(
// CHECK: rsqrt.approx.ftz.f32
KERNEL(softened, 1e-9f + X * X + Y * Y)

// CHECK-LABEL: .entry bounded(
// CHECK: rsqrt.approx.ftz.f32
KERNEL(bounded, fmaxf(X, 1e-9f))

// CHECK-LABEL: .entry unknown(
// CHECK: rsqrt.approx.f32
KERNEL(unknown, (X * X) + Y)

// CHECK-LABEL: .entry tiny(
// CHECK: rsqrt.approx.f32
KERNEL(tiny, X + 1e-37f)

// CHECK-LABEL: .entry cancelling(
// CHECK: rsqrt.approx.f32
KERNEL(cancelling, (X * X) + 1 + Y)

// CHECK-LABEL: .entry negativeBound(
// CHECK: rsqrt.approx.f32
KERNEL(negativeBound, fmaxf(X, -1.0f))
