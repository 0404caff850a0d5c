// On Hopper, a kernel whose threads each go through all bodies is marked.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not="gains from" --implicit-check-not=maxnreg < %t
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && not grep "gains from" %t
// RUN: %nvcc -arch=sm_90 -Xptxas -maxrregcount=32 -ptx %s -o %t && not grep "gains from" %t

static __device__ float pull(float4 Own, float4 Other) {
  float X = Other.x - Own.x, Y = Other.y - Own.y, Z = Other.z - Own.z;
  return Other.w * rsqrtf(X * X + Y * Y + Z * Z + 1);
}

#define KERNEL(Name, ...)                                                      \
  extern "C" __global__ void Name(const float4 *Bodies, const float4 *Others,  \
                                  float *Out, int N) {                         \
    int I = blockIdx.x * blockDim.x + threadIdx.x;                             \
    float4 Own = Bodies[I];                                                    \
    float Sum = 0;                                                             \
    __VA_ARGS__;                                                               \
    Out[I] = Sum;                                                              \
  }

// Eight trips overlap.
// CHECK-LABEL: .entry peers(
// CHECK:       gains from more registers
// CHECK-COUNT-8: rsqrt
KERNEL(peers, for (int J = 0; J < N; ++J) Sum += pull(Own, Bodies[J]))

// CHECK-LABEL: .entry tiles(
// CHECK:       gains from more registers
KERNEL(
    tiles, __shared__ float4 Tile[128]; for (int T = 0; T < N; T += 128) {
      Tile[threadIdx.x] = Others[T + threadIdx.x];
      __syncthreads();
      for (float4 Other : Tile)
        Sum += pull(Own, Other);
      __syncthreads();
    })

// Another list may be short.
// CHECK-LABEL: .entry centres(
KERNEL(centres, for (int J = 0; J < N; ++J) Sum += pull(Own, Others[J]))

// These wait for memory, or have too little to do.
// CHECK-LABEL: .entry neighbours(
KERNEL(neighbours, for (int J = 0; J < N; ++J) Sum += pull(Own, Bodies[I + J]))

// CHECK-LABEL: .entry masses(
KERNEL(masses, Sum = Own.w; for (int J = 0; J < N; ++J) Sum += Bodies[J].w)

// A search for the nearest is short enough for 16 copies.
// CHECK-LABEL: .entry nearest(
// CHECK:       gains from more registers
// CHECK-COUNT-16: min.f32
KERNEL(
    nearest, for (int J = 0; J < N; ++J) {
      float X = Bodies[J].x - Own.x, Y = Bodies[J].y - Own.y;
      Sum = fminf(Sum, X * X + Y * Y);
    })
