// ptxas works the video instructions out lane by lane, so the SIMD intrinsics
// do without them. scripts/math-check compares their results with nvcc's.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not="{{v(set|add|sub|m..|avrg)[24]}}" < %t
// RUN: %nvcc -arch=sm_90a -ptx %s -o %t && FileCheck %s --check-prefix=HOPPER < %t

// CHECK-LABEL: .entry bytes(
// CHECK:       prmt.b32
// CHECK:       vabsdiff4.u32.u32.u32.add
extern "C" __global__ void bytes(unsigned *W) {
  W[0] = __vcmpne4(W[1], W[2]) + __vsetlts4(W[3], W[4]) +
         __vsubss4(W[5], W[6]) + __vaddus4(W[7], W[8]) + __vmins4(W[9], W[10]) +
         __vavgs4(W[11], W[12]) + __vsads4(W[13], W[14]);
}

// HOPPER-LABEL: .entry pairs(
// HOPPER:       max.s16x2
// HOPPER:       add.s16x2
extern "C" __global__ void pairs(unsigned *W) {
  W[0] = __vadd2(__vmaxs2(W[1], W[2]), W[3]);
}
