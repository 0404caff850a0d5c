// A loop that calls its own function is not unrolled.
// RUN: %nvcc -arch=sm_80 -rdc=true -ptx %s -o %t && FileCheck %s < %t

// CHECK:     call.uni
// CHECK-NOT: call.uni
extern "C" __device__ int descend(int Depth) {
  int Sum = 1;
  for (int I = 0; I < Depth; ++I)
    Sum += descend(I);
  return Sum;
}
