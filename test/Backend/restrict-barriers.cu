// Threads may share an array through a __restrict__ pointer: no access is moved
// across a barrier or a fence, or dropped because of one beyond it.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define ROTATE(Ring, Meet)                                                     \
  Ring[threadIdx.x] = Value;                                                   \
  Meet;                                                                        \
  Value = Ring[threadIdx.x + 1];                                               \
  Meet;                                                                        \
  Ring[threadIdx.x] = Value;                                                   \
  Meet;                                                                        \
  *Out = Ring[threadIdx.x + 1]

// CHECK-LABEL: .entry parameter(
// CHECK: st.global
// CHECK: bar.sync
// CHECK: ld.global.b32
// CHECK-COUNT-2: bar.sync
// CHECK: ld.global.b32
extern "C" __global__ void parameter(int *__restrict__ Ring, int *Out,
                                     int Value) {
  ROTATE(Ring, __syncthreads());
}

__device__ void rotate(int *__restrict__ Ring, int *Out, int Value) {
  ROTATE(Ring, __syncwarp());
}

// CHECK-LABEL: .entry helper(
// CHECK: st.shared
// CHECK: bar.warp.sync
// CHECK: ld.shared
// CHECK-COUNT-2: bar.warp.sync
// CHECK: ld.shared
extern "C" __global__ void helper(int *Out, int Value) {
  __shared__ int Ring[33];
  rotate(Ring, Out, Value);
}

// CHECK-LABEL: .entry local(
// CHECK: st.global
// CHECK: membar
// CHECK: ld.global.b32
// CHECK-COUNT-2: membar
// CHECK: ld.global.b32
extern "C" __global__ void local(int *Data, int *Out, int Value) {
  int *__restrict__ Ring = Data;
  ROTATE(Ring, __threadfence());
}

// CHECK-LABEL: .entry assembly(
// CHECK: st.global
// CHECK: bar.sync 1
// CHECK: ld.global.b32
// CHECK-COUNT-2: bar.sync 1
// CHECK: ld.global.b32
extern "C" __global__ void assembly(int *__restrict__ Ring, int *Out,
                                    int Value) {
  ROTATE(Ring, asm volatile("bar.sync 1, 64;"));
}

// CHECK-LABEL: .entry neighbours(
// CHECK: ld.global.b32
// CHECK: bar.sync
// CHECK: ld.global.b32
extern "C" __global__ void neighbours(int2 *__restrict__ Pairs) {
  int First = Pairs->x;
  __syncthreads();
  Pairs[threadIdx.x + 1].x = First + Pairs->y;
}
