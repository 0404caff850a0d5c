// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry butterfly(
// CHECK:       selp.f32
// CHECK-NOT:   selp
// CHECK-COUNT-4: fma.rn.f32
// CHECK-NOT:   selp
extern "C" __global__ void butterfly(float4 *Data) {
  float Sign = threadIdx.x & 1 ? -1.f : 1.f;
  auto Step = [&](float X) { return Sign * X + __shfl_xor_sync(~0U, X, 1); };
  float4 Own = Data[threadIdx.x];
  Data[threadIdx.x] = {Step(Own.x), Step(Own.y), Step(Own.z), Step(Own.w)};
}

// A sum that has a product still fuses that, and so rounds as under nvcc.
// CHECK-LABEL: .entry products(
// CHECK-NOT:   mul.f32
// CHECK:       ret;
extern "C" __global__ void products(float2 *Out, float X, float Y, bool Flip) {
  *Out = {(Flip ? -X : X) + X * Y, (Flip ? -Y : Y) + Y * Y};
}

// CHECK-LABEL: .entry negativeSquare(
// CHECK:       ld.param.b32 [[X:%r[0-9]+]],
// CHECK-NOT:   abs
// CHECK:       mul.f32 {{.*}}[[X]]
extern "C" __global__ void negativeSquare(float *Out, float X) {
  *Out = fabsf(X) * -fabsf(X);
}

// LLVM moves the next trip's sign to the one.
// CHECK-LABEL: .entry sigmoids(
// CHECK-NOT:   div
// CHECK:       rcp.rn.f32
// CHECK-NOT:   div
// CHECK:       ret;
extern "C" __global__ void sigmoids(float *Out, float X, float Weight) {
  for (int I = 0; I < 4; ++I)
    X = 1 / (1 + expf(-X * Weight));
  *Out = X;
}
