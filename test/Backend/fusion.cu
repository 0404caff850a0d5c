// A product is fused where nvcc fuses it, so that all its uses see one value.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry alone(
// CHECK: fma.rn.f32
extern "C" __global__ void alone(float *Out, float X, float Y, float Z) {
  *Out = X * Y + Z;
}

// CHECK-LABEL: .entry alsoStored(
// CHECK-NOT: fma
// CHECK:     add.f32
extern "C" __global__ void alsoStored(float *Out, float X, float Y, float Z) {
  Out[0] = X * Y;
  Out[1] = X * Y + Z;
}

// CHECK-LABEL: .entry rounded(
// CHECK: mul.rn.f32
// CHECK: add.rn.f32
extern "C" __global__ void rounded(float *Out, float X, float Y, float Z) {
  *Out = __fadd_rn(__fmul_rn(X, Y), Z);
}

// Of two products, the one whose factors are ready first is fused.
// CHECK-LABEL: .entry earlierProduct(
// CHECK-DAG:   ld.global.b32 [[FIRST:%r[0-9]+]], [%rd{{[0-9]+}}];
// CHECK-DAG:   ld.global.b32 [[SECOND:%r[0-9]+]], [%rd{{[0-9]+}}+4];
// CHECK:       fma.rn.f32 %r{{[0-9]+}}, [[FIRST]], [[SECOND]],
extern "C" __global__ void earlierProduct(float *Data) {
  float Early = Data[0] * Data[1];
  *Data = Data[2] * Data[3] + Early;
}

// CHECK-LABEL: .entry earlierParameters(
// CHECK-DAG:   ld.param.b32 [[B:%r[0-9]+]], [earlierParameters_param_2]
// CHECK-DAG:   ld.param.b32 [[C:%r[0-9]+]], [earlierParameters_param_3]
// CHECK:       fma.rn.f32 %r{{[0-9]+}}, [[B]], [[C]],
extern "C" __global__ void earlierParameters(float *Out, float A, float B,
                                             float C, float D) {
  *Out = A * D + B * C;
}

// The parts of a vector are ready together, so here the left product is fused.
// CHECK-LABEL: .entry vectorParts(
// CHECK:       ld.global.v4.b32 {[[X:%r[0-9]+]], %r{{[0-9]+}}, %r{{[0-9]+}}, [[W:%r[0-9]+]]}
// CHECK:       fma.rn.f32 %r{{[0-9]+}}, [[X]], [[W]],
extern "C" __global__ void vectorParts(float *Out, const float4 *In) {
  float4 V = *In;
  *Out = V.x * V.w + V.y * V.z;
}

// A function's result is ready where it is called, whatever its arguments.
// CHECK-LABEL: .entry laterCall(
// CHECK:       max.f32 [[LARGER:%r[0-9]+]]
// CHECK:       mul.f32 {{.*}}[[LARGER]]
extern "C" __global__ void laterCall(float *Data, float A, float B) {
  *Data = Data[0] * Data[1] + A * fmaxf(A, B);
}

// A vector that is loaded whole is no later for that.
// CHECK-LABEL: .entry earlierVector(
// CHECK:       ld.global.v2.b32 {[[X:%r[0-9]+]],
// CHECK:       fma.rn.f32 %r{{[0-9]+}}, {{.*}}[[X]],
extern "C" __global__ void earlierVector(float *Data, float P, float Q) {
  using Pair = float __attribute__((ext_vector_type(2)));
  Pair A = *reinterpret_cast<Pair *>(Data);
  Data[8] = Data[4] * Q + A.x * P;
  Data[9] = A.y;
}
