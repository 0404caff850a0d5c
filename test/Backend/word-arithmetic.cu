// Arithmetic on bytes and shorts is done in words, as the source has it.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t
// RUN: FileCheck %s < %t \
// RUN:   --implicit-check-not='{{(min|max|abs|shr|sub|mul.wide).[su]16}}'

#define KERNEL(Name, Type, ...)                                                \
  extern "C" __global__ void Name(long *Out, Type *A) { __VA_ARGS__; }

// CHECK-LABEL: .entry distance(
// CHECK:       abs.s32
KERNEL(distance, unsigned char, A[0] = abs(A[64] - A[128]))

// CHECK-LABEL: .entry average(
// CHECK:       shr.u32
KERNEL(average, unsigned short, A[0] = (A[64] + A[128] + 1) >> 1)

// CHECK-LABEL: .entry largest(
// CHECK:       ld.global.s8
// CHECK:       max.s32
KERNEL(largest, signed char, *Out = max(A[64], A[128]))

// The magnitude of the least short is positive.
// CHECK-LABEL: .entry magnitude(
// CHECK:       abs.s32
// CHECK-NOT:   cvt.s{{..}}.s16
// CHECK:       min.u32
// CHECK-NOT:   cvt.s{{..}}.s16
KERNEL(magnitude, short, *Out = min(abs(A[0]), 32635))

// CHECK-LABEL: .entry product(
// CHECK:       mul.lo.s32
KERNEL(product, short, *(int *)Out = A[64] * A[128])

// CHECK-LABEL: .entry longProduct(
// CHECK:       mul.wide.s32
KERNEL(longProduct, short, *Out = long(A[64]) * A[128])

// CHECK-LABEL: .entry saturated(
// CHECK:       add.s32
// CHECK-NEXT:  min.s32
// CHECK-NEXT:  max.s32
KERNEL(saturated, short, *Out = max(min(A[64] + A[128], 32767), -32768))
