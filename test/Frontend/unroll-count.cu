// A macro that is defined later does not change a pragma's count.
// RUN: %nvcc -ptx %s -o - | FileCheck %s
// CHECK-COUNT-3: bar.sync
// CHECK-NOT: bar.sync

template <int N> __global__ void kernel() {
#pragma unroll N
  for (int I = 0; I < 300; ++I)
    __syncthreads();
}
template __global__ void kernel<3>();
#define N 5
