// A loop over tiles loads the next one while it works, if nothing can change it
// meanwhile and the registers allow.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// The limit might leave no room.
// RUN: %nvcc -arch=sm_80 -ptx -maxrregcount=32 %s -o %t.limited
// RUN: FileCheck %s --check-prefix=LIMITED < %t.limited
// RUN: %nvcc -arch=sm_80 -ptx -Xptxas=--maxrregcount=32 %s -o %t.limited
// RUN: FileCheck %s --check-prefix=LIMITED < %t.limited
// LIMITED-LABEL: .entry plain(
// LIMITED:       bar.sync
// LIMITED-NOT:   ld.global
// LIMITED:       ret;

#define KERNEL(Name, Promise, Before, Loaded, Terms, ...)                      \
  extern "C" __global__ void Name(const float *Promise In, float *Out,         \
                                  const int *Rows, int N, int K) {             \
    __shared__ float Tile[256];                                                \
    int T = threadIdx.x;                                                       \
    float Sum = 0;                                                             \
    Before;                                                                    \
    _Pragma("unroll 1") for (int I = 0; I < N; I += 256) {                     \
      Tile[T] = Loaded;                                                        \
      __syncthreads();                                                         \
      for (int J = 0; J < (Terms); ++J)                                        \
        Sum += Tile[(T + J) % 256];                                            \
      __VA_ARGS__;                                                             \
      __syncthreads();                                                         \
    }                                                                          \
    Out[T] = Sum;                                                              \
  }

// The last trip loads nothing.
// CHECK-LABEL: .entry plain(
// CHECK:       ld.global
// CHECK:       st.shared
// CHECK:       bar.sync
// CHECK:       bra
// CHECK:       ld.global
// CHECK:       ld.shared
KERNEL(plain, , , In[I + T], 8)

// CHECK-LABEL: .entry padded(
// CHECK:       st.shared
// CHECK:       bar.sync
// CHECK:       {{and|or}}.pred
// CHECK:       ld.global
// CHECK:       ld.shared
KERNEL(padded, , , I + T < K ? In[I + T] : 0, 8)

// CHECK-LABEL: .entry promised(
// CHECK:       bar.sync
// CHECK:       ld.global.nc
// CHECK:       ld.shared
KERNEL(promised, __restrict__, Out[N + T] = 0, In[I + T], 8)

// CHECK-LABEL: .entry writtenBefore(
// CHECK:       bar.sync
// CHECK-NOT:   ld.global
// CHECK:       ret;
KERNEL(writtenBefore, , Out[N + T] = 0, In[I + T], 8)

// CHECK-LABEL: .entry writtenMeanwhile(
// CHECK:       bar.sync
// CHECK-NOT:   ld.global
// CHECK:       ret;
KERNEL(writtenMeanwhile, , , In[I + T], 8, Out[I + T] = Sum)

// CHECK-LABEL: .entry writtenByOthers(
// CHECK:       st.shared
// CHECK:       bar.sync
// CHECK-NOT:   ld.global
// CHECK:       ret;
KERNEL(
    writtenByOthers, ,
    if (T >= 256) {
      _Pragma("unroll 1") for (int I = 0; I < N; I += 256) {
        __syncthreads();
        Out[I + T] = 1;
        __syncthreads();
      }
      return;
    },
    In[I + T], 8)

// CHECK-LABEL: .entry fenced(
// CHECK:       bar.sync
// CHECK-NOT:   ld.global
// CHECK:       ret;
KERNEL(fenced, , , In[I + T], 8, __threadfence())

// CHECK-LABEL: .entry endsEarly(
// CHECK:       bar.sync
// CHECK-NOT:   ld.global
// CHECK:       ret;
KERNEL(endsEarly, , , In[I + T], 8, if (Tile[0] == 0) break)

// CHECK-LABEL: .entry endsUnseen(
// CHECK:       bar.sync
// CHECK-NOT:   ld.global
// CHECK:       ret;
KERNEL(endsUnseen, __restrict__, , __ldg(In + I + T), 8,
       asm volatile(
           "{ .reg .pred p; setp.eq.s32 p, %0, 0; @p exit; }" ::"r"(K - I)))

// CHECK-LABEL: .entry gathered(
// CHECK:       bar.sync
// CHECK-NOT:   ld.global
// CHECK:       ret;
KERNEL(gathered, , , In[Rows[I + T]], 8)

// CHECK-LABEL: .entry longWork(
// CHECK:       bar.sync
// CHECK-NOT:   ld.global
// CHECK:       ret;
KERNEL(longWork, , , In[I + T], 256)

template <int Held>
__device__ void sumTiles(const float4 *In, float *Out, int N) {
  extern __shared__ float4 Tile[];
  float Sums[Held] = {};
  for (int I = 0; I < N; I += 2048) {
    for (int Part = 0; Part < 2048; Part += 1024)
      Tile[Part + threadIdx.x] = In[I + Part + threadIdx.x];
    __syncthreads();
#pragma unroll
    for (int J = 0; J < Held; ++J)
      Sums[J] += Tile[J].x;
    __syncthreads();
  }
#pragma unroll
  for (int J = 0; J < Held; ++J)
    Out[J * 1024 + threadIdx.x] = Sums[J];
}

// A block of 1,024 threads must still launch.
// CHECK-LABEL: .entry anyBlock(
// CHECK:       bar.sync
// CHECK-NOT:   ld.global
// CHECK:       ret;
extern "C" __global__ void anyBlock(const float4 *In, float *Out, int N) {
  sumTiles<42>(In, Out, N);
}

// CHECK-LABEL: .entry smallBlock(
// CHECK:       bar.sync
// CHECK-COUNT-2: ld.global.v4
// CHECK:       ld.shared
extern "C" __global__ void __launch_bounds__(256)
    smallBlock(const float4 *In, float *Out, int N) {
  sumTiles<42>(In, Out, N);
}

// Fewer of its blocks would fit.
// CHECK-LABEL: .entry tinyBlock(
// CHECK:       bar.sync
// CHECK-NOT:   ld.global
// CHECK:       ret;
extern "C" __global__ void __launch_bounds__(64)
    tinyBlock(const float4 *In, float *Out, int N) {
  sumTiles<42>(In, Out, N);
}

// A loop with two buffers has its loads ahead already.
// CHECK-LABEL: .entry twoBuffers(
// CHECK:       "nounroll"
// CHECK:       ld.global
// CHECK:       bar.sync
// CHECK-NOT:   ld.global
// CHECK:       ret;
extern "C" __global__ void twoBuffers(const float *In, float *Out, int N) {
  __shared__ float Tiles[2][256];
  int T = threadIdx.x;
  float Sum = 0;
  Tiles[0][T] = 0;
#pragma unroll 1
  for (int I = 0; I < N; ++I) {
    float Next = In[I * 256 + T];
    for (int J = 0; J < 8; ++J)
      Sum += Tiles[I % 2][(T + J) % 256];
    Tiles[(I + 1) % 2][T] = Next;
    __syncthreads();
  }
  Out[T] = Sum;
}
