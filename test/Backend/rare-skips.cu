// Under `if (J != I)`, only the loads and the last sums stay guarded.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Guard, Array, ...)                                        \
  extern "C" __global__ void Name(float2 *Global, float X, float Y, int N) {   \
    extern __shared__ float2 Shared[];                                         \
    int I = threadIdx.x;                                                       \
    float2 Pull = {};                                                          \
    _Pragma("unroll 1") for (int J = 0; J < N; ++J) if (Guard) {               \
      float A = Array[J].x - X, B = Array[J].y - Y;                            \
      float Inverse = rsqrtf(A * A + B * B);                                   \
      __VA_ARGS__;                                                             \
      Pull.x += A * (Inverse * Inverse * Inverse);                             \
      Pull.y += B * (Inverse * Inverse * Inverse);                             \
    }                                                                          \
    Global[I] = Pull;                                                          \
  }

// CHECK-LABEL: .entry tile(
// CHECK:       ld.shared
// CHECK-NEXT:  $L__
// CHECK:       rsqrt
// CHECK:       bra
// CHECK-COUNT-2: fma.rn.f32
// CHECK-NEXT:  $L__
KERNEL(tile, J != I, Shared)

// CHECK-LABEL: .entry global(
// CHECK:       ld.global
// CHECK-NOT:   $L__
// CHECK:       rsqrt
KERNEL(global, J != I, Global)

// CHECK-LABEL: .entry skipsMany(
// CHECK:       ld.shared
// CHECK-NOT:   $L__
// CHECK:       rsqrt
KERNEL(skipsMany, J &I, Shared)

// CHECK-LABEL: .entry stores(
// CHECK:       ld.shared
// CHECK-NOT:   $L__
// CHECK:       st.global
KERNEL(stores, J != I, Shared, Global[J].x = Inverse)

// The copies of a loop that is fully unrolled are treated alike.
// CHECK-LABEL: .entry copies(
// CHECK:       rsqrt
// CHECK:       rsqrt
// CHECK:       ld.shared
// CHECK-NEXT:  $L__
// CHECK:       rsqrt
extern "C" __global__ void copies(float2 *Out, float X, float Y, int Self) {
  extern __shared__ float2 Shared[];
  float2 Pull = {};
#pragma unroll
  for (int J = 0; J < 16; ++J)
    if (J != Self) {
      float A = Shared[J].x - X, B = Shared[J].y - Y;
      float Inverse = rsqrtf(A * A + B * B);
      Pull.x += A * Inverse * Inverse * Inverse;
      Pull.y += B * Inverse * Inverse * Inverse;
    }
  *Out = Pull;
}
