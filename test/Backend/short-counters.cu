// A short counter with an int as its bound does not wrap around, if the loop
// would then be endless. So its trips can be counted, and joined.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Loop)                                                     \
  extern "C" __global__ void Name(float *Data, int N, unsigned Size) {         \
    float Sum = 0;                                                             \
    Loop Sum += Data[K];                                                       \
    Data[0] = Sum;                                                             \
  }

// CHECK-LABEL:   .entry ofShort(
// CHECK-COUNT-4: ld.global
KERNEL(ofShort, for (short K = 0; K < N; ++K))
// CHECK-LABEL:   .entry ofByte(
// CHECK-COUNT-4: ld.global
KERNEL(ofByte, for (unsigned char K = 0; K < Size; ++K))

// These may end after they have wrapped around.
// CHECK-LABEL: .entry turnsNegative(
// CHECK:       cvt.s32.s16
KERNEL(turnsNegative, for (short K = 0; K < Size; ++K))
// CHECK-LABEL: .entry endsEarly(
// CHECK:       cvt.s32.s16
KERNEL(endsEarly, for (short K = 0; K < N && Sum < 9; ++K))
