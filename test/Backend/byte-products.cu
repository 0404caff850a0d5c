// Four products of bytes in a sum are one instruction, from sm_61 on.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not=dp4a < %t
// RUN: %nvcc -arch=sm_60 -ptx %s -o %t && not grep dp4a %t

#define KERNEL(Name, Left, Right, ...)                                         \
  extern "C" __global__ void Name(int *Out, const Left *A, const Right *B) {   \
    int Sum = *Out;                                                            \
    __VA_ARGS__;                                                               \
    *Out = Sum;                                                                \
  }
#define DOT(P, Q) Sum += P.x * Q.x + P.y * Q.y + P.z * Q.z + P.w * Q.w

// CHECK-LABEL: .entry signs(
// CHECK-NOT:   prmt
// CHECK:       dp4a.s32.s32
KERNEL(signs, char4, char4, DOT(A[0], B[0]))

// CHECK-LABEL: .entry mixed(
// CHECK:       dp4a.{{s32.u32|u32.s32}}
KERNEL(mixed, char4, uchar4, DOT(A[0], B[0]))

// CHECK-LABEL: .entry shifted(
// CHECK-NOT:   {{shr|bfe|prmt}}
// CHECK:       dp4a.u32.u32
KERNEL(shifted, unsigned, unsigned,
       for (int K = 0; K < 32; K += 8) Sum += (*A >> K & 255) * (*B >> K & 255))

// CHECK-LABEL:   .entry sixteen(
// CHECK-NOT:     prmt
// CHECK-COUNT-4: dp4a.s32.s32
KERNEL(sixteen, int4, int4, int4 P = *A, Q = *B;
       for (int K = 0; K < 16; ++K) Sum +=
       ((signed char *)&P)[K] * ((signed char *)&Q)[K])

// 77, 150, 29 and a zero.
// CHECK-LABEL: .entry grey(
// CHECK:       1939021
// CHECK:       dp4a.u32.u32
KERNEL(grey, uchar4, int, uchar4 P = *A; Sum += 77 * P.x + 150 * P.y + 29 * P.z)

// No kind of byte holds both -1 and 200.
// CHECK-LABEL: .entry wideWeights(
KERNEL(wideWeights, uchar4, int, uchar4 P = *A;
       Sum += -3 * P.x + 200 * P.y + 3 * P.z + 5 * P.w)

// CHECK-LABEL:   .entry column(
// CHECK-COUNT-3: prmt
// CHECK:         dp4a.s32.s32
KERNEL(column, char4, signed char,
       Sum += A->x * B[0] + A->y * B[64] + A->z * B[128] + A->w * B[192])

// Packing both sides would take more than it saves.
// CHECK-LABEL: .entry loose(
KERNEL(loose, signed char, signed char,
       for (int K = 0; K < 4; ++K) Sum += A[64 * K] * B[64 * K])
