// Threads that skip a division, or a few special functions, do not run them.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t
// RUN: %nvcc -arch=sm_90 --use_fast_math -ptx %s -o - \
// RUN:   | FileCheck %s --check-prefix=ROUGH

#define KERNEL(Name, Type, ...)                                                \
  extern "C" __global__ void Name(Type *Out, Type X, Type Y) {                 \
    *Out = __VA_ARGS__;                                                        \
  }

// CHECK-LABEL: .entry quotient(
// CHECK-NOT:   div.
// CHECK:       bra
// CHECK:       div.rn.f32
// ROUGH-LABEL: .entry quotient(
// ROUGH-NOT:   bra
// ROUGH:       ret;
KERNEL(quotient, float, Y != 0 ? X / Y : 0)

// CHECK-LABEL: .entry reciprocal(
// CHECK-NOT:   rcp.
// CHECK:       bra
// CHECK:       rcp.rn.f64
KERNEL(reciprocal, double, Y > 0 ? 1 / Y : X)

// CHECK-LABEL: .entry either(
// CHECK-NOT:   div.
// CHECK:       bra
// CHECK:       div.rn.f32
// CHECK-NOT:   selp
// CHECK:       ret;
KERNEL(either, float, X > 0 ? X / Y + 1 : Y * 3)

// CHECK-LABEL: .entry wideRemainder(
// CHECK-NOT:   mul.hi
// CHECK:       bra
// CHECK:       mul.hi.s64
KERNEL(wideRemainder, long long, X > Y ? X % 1000000007 : X)

// CHECK-LABEL: .entry special(
// CHECK-NOT:   approx
// CHECK:       bra
// CHECK:       approx
KERNEL(special, float, X > Y ? __expf(X) * __sinf(X) : X)

// CHECK-LABEL: .entry cheap(
// CHECK-NOT:   bra
// CHECK:       selp
KERNEL(cheap, float, X > Y ? X * Y + 1 : X - 2)

// CHECK-LABEL: .entry inBoth(
// CHECK:       div.rn.f32
// CHECK-NOT:   div.
// CHECK:       ret;
KERNEL(inBoth, float, X > 0 ? X / Y + 1 : X / Y * 3)

// CHECK-LABEL: .entry doubles(
// CHECK-NOT:   mul.f64
// CHECK:       bra
// CHECK:       mul.f64
KERNEL(doubles, double, X > Y ? X * X * Y * X * Y : X)
