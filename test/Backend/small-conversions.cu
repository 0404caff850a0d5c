// On Hopper, bytes and shorts become floats by way of a word.
// RUN: %nvcc -arch=sm_90 -ptx %s -o - | FileCheck %s
// RUN: %nvcc -arch=sm_80 -ptx %s -o - | FileCheck %s --check-prefix=OTHER
// OTHER: cvt.rn.f32.s16

#define KERNEL(Name, Type)                                                     \
  extern "C" __global__ void Name(const Type *In, float *Out) { *Out = *In; }

// CHECK-LABEL: .entry signedByte(
// CHECK:       ld.global.s8
// CHECK:       cvt.rn.f32.s32
KERNEL(signedByte, signed char)

// CHECK-LABEL: .entry signedShort(
// CHECK:       ld.global.s16
// CHECK:       cvt.rn.f32.s32
KERNEL(signedShort, short)

// CHECK-LABEL: .entry unsignedShort(
// CHECK:       ld.global.{{[bu]}}16
// CHECK:       cvt.rn.f32.s32
KERNEL(unsignedShort, unsigned short)
