// An index of 8 or 16 bits may wrap, so its element need not be a neighbour.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not="+4]" --implicit-check-not="+516]" < %t

// CHECK-LABEL: .entry global(
// CHECK: add.s16 %rs{{[0-9]+}}, %rs{{[0-9]+}}, %rs
extern "C" __global__ void global(float *Middle, short I, short Step) {
  Middle[I] = 1;
  Middle[short(I + Step)] = 2;
  Middle[short(I + 1)] = 3;
}

// CHECK-LABEL: .entry shared(
// CHECK-COUNT-2: ld.shared
extern "C" __global__ void shared(float *Out, signed char I) {
  extern __shared__ float Table[];
  float *Middle = Table + 128;
  *Out = Middle[I] + Middle[static_cast<signed char>(I + 1)];
}
