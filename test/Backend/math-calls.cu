// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t
// RUN: %nvcc -arch=sm_80 -ptx -lineinfo %s -o %t && FileCheck %s < %t

// Each copy of sinf has one conversion from double, for large angles.

// CHECK-LABEL: .entry twice(
// CHECK:       cvt.rn.f32.f64
// CHECK-NOT:   cvt.rn.f32.f64
// CHECK:       ret;
extern "C" __global__ void twice(float *Out, float X) {
  Out[0] = sinf(X);
  Out[1] = sinf(X) * X;
}

struct Wave {
  float Rate, Time;
};

// CHECK-LABEL: .entry scaled(
// CHECK:       cvt.rn.f32.f64
// CHECK:       .pragma "nounroll";
// CHECK-NOT:   cvt.rn.f32.f64
// CHECK:       st.global
extern "C" __global__ void scaled(float *Values, Wave Now, int Count) {
#pragma unroll 1
  for (int I = 0; I < Count; ++I)
    Values[I] *= sinf(Now.Rate * Now.Time);
}

// CHECK-LABEL: .entry seldom(
// CHECK:       setp.{{.*}}.f32 {{.*}}, 0f40E00000;
// CHECK:       cvt.rn.f32.f64
// CHECK:       ret;
extern "C" __global__ void seldom(float *Values, float X, int Count) {
#pragma unroll 1
  for (int I = 0; I < Count; ++I)
    if (Values[I] < 7)
      Values[I] = sinf(X);
}

__device__ float Phase;

// The store may be to Phase.
// CHECK-LABEL: .entry overwritten(
// CHECK:       .pragma "nounroll";
// CHECK:       ld.global{{.*}}[Phase];
extern "C" __global__ void overwritten(float *Values, int Count) {
#pragma unroll 1
  for (int I = 0; I < Count; ++I)
    Values[I] *= sinf(Phase);
}

// CHECK-LABEL: .entry afterBarrier(
// CHECK:       bar.sync
// CHECK:       ld.global{{.*}}[Phase];
extern "C" __global__ void afterBarrier(float *Out, int Count) {
  float Sum = 0;
#pragma unroll 1
  for (int I = 0; I < Count; ++I) {
    __syncthreads();
    Sum += sinf(Phase);
  }
  *Out = Sum;
}

// CHECK-LABEL: .entry turned(
// CHECK:       cvt.rn.f32.f64
// CHECK-NOT:   cvt.rn.f32.f64
// CHECK:       ret;
extern "C" __global__ void turned(float2 *Point, float Angle) {
  auto [X, Y] = *Point;
  *Point = {X * cosf(Angle) - Y * sinf(Angle),
            X * sinf(Angle) + Y * cosf(Angle)};
}

// CHECK-LABEL: .entry twoAngles(
// CHECK:       cvt.rn.f32.f64
// CHECK:       cvt.rn.f32.f64
// CHECK:       ret;
// CHECK-NOT:   __nv_sincos
extern "C" __global__ void twoAngles(float *Out, float A, float B) {
  *Out = sinf(A) * cosf(B);
}

// A short function has branches too, which LLVM would leave in the loop.
// CHECK-LABEL: .entry shortFunction(
// CHECK:       rcp.approx
// CHECK-NOT:   rcp.approx
// CHECK:       ret;
extern "C" __global__ void shortFunction(float *Out, float X, int N) {
  float Sum = 0;
  for (int I = 0; I < N; ++I)
    Sum = Sum * Sum + atanf(__expf(X + threadIdx.x));
  *Out = Sum;
}

static __device__ float closeness(const float2 &From, const float2 &To) {
  float Across = From.y - To.y, Along = From.x - To.x;
  if (Along > 3)
    Along -= 6;
  return Across * Across * sinf(From.x) + Along * Along;
}

// A formula may be in a function of its own, and read its arguments itself.
// CHECK-LABEL: .entry formula(
// CHECK:       cvt.rn.f32.f64
// CHECK:       "nounroll"
// CHECK-NOT:   cvt.rn.f32.f64
// CHECK:       ld.global
// CHECK-NOT:   cvt.rn.f32.f64
// CHECK:       ret;
extern "C" __global__ void formula(float *Out, const float2 *Points, int N) {
  float Sum = 0;
#pragma unroll 1
  for (int J = 0; J < N; ++J)
    Sum += closeness(Points[threadIdx.x], Points[J]);
  *Out = Sum;
}
