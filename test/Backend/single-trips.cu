// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

struct Shape {
  int Rank;
  unsigned Magic[6], Size[6], Stride[6];

  __device__ unsigned offsetOf(unsigned Index) const {
    unsigned Offset = 0;
#pragma unroll
    for (int Axis = 0; Axis < 6; ++Axis) {
      if (Axis == Rank)
        break;
      unsigned Rest = __umulhi(Index, Magic[Axis]);
      Offset += (Index - Rest * Size[Axis]) * Stride[Axis];
      Index = Rest;
    }
    return Offset;
  }
};

// A loop of one trip does not free the axes from their tests.
// CHECK-LABEL: .entry
// CHECK:       bra
// CHECK:       mul.hi
// CHECK-NOT:   mul.hi
// CHECK:       bra
// CHECK:       mul.hi
// CHECK-NOT:   mul.hi
// CHECK:       bra
template <int Items> __global__ void mark(Shape Tensor, float *Out) {
#pragma unroll
  for (int Item = 0; Item < Items; ++Item)
    Out[Tensor.offsetOf(threadIdx.x + Item)] = 1;
}
template __global__ void mark<1>(Shape, float *);
