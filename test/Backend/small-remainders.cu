// A 64-bit number's remainder by a small constant is taken in 32 bits.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Type, ...)                                                \
  extern "C" __global__ void Name(Type *Out, Type X) { __VA_ARGS__; }

// CHECK-LABEL: .entry alone(
// CHECK:       mul.hi.u64
// CHECK-NOT:   .lo.s64
// CHECK:       cvt.u64.u32
KERNEL(alone, size_t, *Out = X % 10)

// CHECK-LABEL: .entry withQuotient(
// CHECK:       mul.hi.s64
// CHECK-NOT:   {{mul.hi|.lo.s64}}
// CHECK:       cvt.s64.s32
KERNEL(withQuotient, long, Out[0] = X / 1000; Out[1] = X % 1000)

// CHECK-LABEL: .entry large(
// CHECK:       .lo.s64
KERNEL(large, long, *Out = X % 3000000000)
