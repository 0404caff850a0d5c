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
