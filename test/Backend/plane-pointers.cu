// A loop over an image's planes keeps few addresses for its many places.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

static __device__ int clamp(int X, int Size) {
  return min(max(X, 0), Size - 1);
}

template <typename Reader>
static __device__ void sample(const float *In, const int2 *Points, float *Out,
                              int Planes, int H, int W, Reader Read) {
  int2 At = Points[threadIdx.x];
  for (int Plane = 0; Plane < Planes; ++Plane) {
    float Sum = 0;
#pragma unroll
    for (int Item = 0; Item < 16; ++Item)
      Sum = Sum * Sum +
            Read(In + long(Plane) * H * W, At.x + Item % 4, At.y + Item / 4);
    Out[Plane * 256 + threadIdx.x] = Sum;
  }
}

// Each place stays an int, which is added to one pointer.
// CHECK-LABEL: .entry clamped(
// CHECK:       {{^\$L__BB[0-9_]+}}:
// CHECK-NEXT:  mul.wide.s32 [[PLACE:%rd[0-9]+]],
// CHECK-NEXT:  add.s64 %rd{{[0-9]+}}, [[PLANE:%rd[0-9]+]], [[PLACE]];
// CHECK-COUNT-15: add.s64 %rd{{[0-9]+}}, [[PLANE]],
// CHECK:       add.s64 [[PLANE]], [[PLANE]],
extern "C" __global__ void clamped(const float *In, const int2 *Points,
                                   float *Out, int Planes, int H, int W) {
  sample(In, Points, Out, Planes, H, W, [=](const float *Image, int X, int Y) {
    return Image[clamp(Y, H) * W + clamp(X, W)];
  });
}

// The neighbours of a row share a pointer.
// CHECK-LABEL: .entry guarded(
// CHECK:       ld.global.b32 %r{{[0-9]+}}, {{\[}}[[ROW:%rd[0-9]+]]];
// CHECK:       ld.global.b32 %r{{[0-9]+}}, {{\[}}[[ROW]]+4];
// CHECK:       ld.global.b32 %r{{[0-9]+}}, {{\[}}[[ROW]]+12];
// CHECK:       add.s64 [[ROW]], [[ROW]],
extern "C" __global__ void guarded(const float *In, const int2 *Points,
                                   float *Out, int Planes, int H, int W) {
  sample(In, Points, Out, Planes, H, W, [=](const float *Image, int X, int Y) {
    return X >= 0 && X < W && Y >= 0 && Y < H ? Image[Y * W + X] : 0;
  });
}
