// A filter's loop gets a copy without its guards and clamps, for the warps that
// are away from the edges.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not=vote < %t

#define KERNEL(Name, ...)                                                      \
  extern "C" __global__ void Name(float *Out, const float *In,                 \
                                  const float *Weights, int N, int R) {        \
    int X = blockIdx.x * blockDim.x + threadIdx.x;                             \
    float Sum = 0;                                                             \
    __VA_ARGS__;                                                               \
    Out[X] = Sum;                                                              \
  }
#define TAPS(Reach) _Pragma("unroll 1") for (int K = -Reach; K <= Reach; ++K)
#define INSIDE(Place) if (Place >= 0 && Place < N)

// CHECK-LABEL: .entry guarded(
// CHECK:       vote.sync.all
// CHECK:       nounroll
// CHECK-NOT:   bra
// CHECK:       ld.global
KERNEL(guarded, TAPS(R) INSIDE(X + K) Sum += In[X + K] * Weights[K + R])

// CHECK-LABEL: .entry clamped(
// CHECK:       vote.sync.all
// CHECK:       min.s32
// CHECK:       nounroll
// CHECK-NOT:   {{min|max}}.s32
// CHECK:       ld.global
KERNEL(clamped, TAPS(R) Sum += In[min(max(X + K, 0), N - 1)])

// CHECK-LABEL: .entry mirrored(
// CHECK:       vote.sync.all
// CHECK:       abs.s32
// CHECK:       nounroll
// CHECK-NOT:   {{abs|selp}}
// CHECK:       ld.global
KERNEL(
    mirrored, TAPS(R) {
      int At = abs(X + K * R);
      Sum += In[At < N ? At : 2 * N - 2 - At];
    })

// One test serves both loops.
// CHECK-LABEL: .entry square(
// CHECK:       vote.sync.all
KERNEL(square, int Y = blockIdx.y; for (int J = -R; J <= R; ++J) TAPS(R)
                                       INSIDE(Y + J) INSIDE(X + K) Sum +=
                                   In[(Y + J) * N + X + K])

// CHECK-LABEL: .entry manyTaps(
// CHECK:       vote.sync.all
KERNEL(manyTaps, TAPS(12) INSIDE(X + K) Sum += In[X + K] * Weights[K + 12])

// CHECK-LABEL: .entry fewTaps(
KERNEL(fewTaps, TAPS(4) INSIDE(X + K) Sum += In[X + K])

// CHECK-LABEL: .entry ownWeights(
KERNEL(ownWeights, TAPS(12) INSIDE(X + K) Sum += In[X + K] * Weights[X * R + K])

// CHECK-LABEL: .entry lastTile(
KERNEL(lastTile, for (int K = 0; K < R; ++K) if (X + K < N) Sum += In[X + K])

// CHECK-LABEL: .entry localTile(
KERNEL(localTile, float Tile[41];
       TAPS(20) Tile[K + 20] = In[min(max(X + K, 0), N)]; Sum = Tile[R])

// Another warp may run the other copy.
// CHECK-LABEL: .entry barrier(
KERNEL(
    barrier, TAPS(R) {
      INSIDE(X + K) Sum += In[X + K];
      __syncthreads();
    })

// The copy would fuse the product, and so round differently.
// CHECK-LABEL: .entry product(
KERNEL(product, TAPS(R) Sum += X + K >= 0 && X + K < N ? In[X + K] * Weights[K]
                                                       : Weights[0] * Sum)
