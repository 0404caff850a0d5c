// Each step of a linear generator starts from the one before.
// RUN: %nvcc -arch=sm_80 -ptx %s -o - | FileCheck %s

// CHECK-COUNT-4: mad.lo.s32 {{.*}}, 1664525, 1013904223;
extern "C" __global__ void draw(unsigned *Out, unsigned State) {
  for (int I = 0; I < 4; ++I)
    Out[I] = State = State * 1664525 + 1013904223;
}
