// A kernel indexes its struct parameter in place, where nvcc copies it.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

struct Shape {
  long Sizes[8];
};

// CHECK:     .entry
// CHECK-NOT: .local
__global__ void size(Shape Given, int Dimension, long *Out) {
  *Out = Given.Sizes[Dimension];
}

struct Area {
  int Height, Width;
};

// No store through a pointer that two loops move on can change the parameter.
// CHECK-LABEL: .entry nestedLoops(
// CHECK:       ld.param
// CHECK:       st.global
// CHECK-NOT:   ld.param
// CHECK:       ret;
extern "C" __global__ void nestedLoops(Area Size, float *Out, int Step) {
#pragma unroll 1
  for (int Y = 0; Y < Size.Height; ++Y)
#pragma unroll 1
    for (int X = 0; X < Size.Width; ++X, Out += Step)
      *Out = X;
}
