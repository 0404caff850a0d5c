// What involves a whole warp stays where it is; other inline PTX may move.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

#include <mma.h>

// CHECK-LABEL: .entry matrix(
// CHECK-NOT: bra
// CHECK:     wmma.load.c
// CHECK:     bra
extern "C" __global__ void matrix(const float *In, float *Out) {
  using namespace nvcuda::wmma;
  fragment<accumulator, 16, 16, 16, float> Sums;
  load_matrix_sync(Sums, In, 16, mem_row_major);
  if (threadIdx.x == 0)
    *Out = Sums.x[0];
}

// CHECK-LABEL: .entry shuffle(
// CHECK-NOT: bra
// CHECK:     shfl.sync
// CHECK:     bra
extern "C" __global__ void shuffle(int *Out) {
  int Value;
  asm("shfl.sync.bfly.b32 %0, %1, 1, 31, -1;" : "=r"(Value) : "r"(threadIdx.x));
  if (threadIdx.x == 0)
    *Out = Value;
}

// CHECK-LABEL: .entry invariant(
// CHECK:     brev.b32
// CHECK:     .pragma "nounroll"
// CHECK-NOT: {{brev|popc}}
extern "C" __global__ void invariant(int *Out, int N) {
#pragma unroll 1
  for (int I = 0; I < N; ++I) {
    int Value, Unused;
    asm("brev.b32 %0, %1;" : "=r"(Value) : "r"(N));
    asm("popc.b32 %0, %1;" : "=r"(Unused) : "r"(I));
    Out[I] = Value;
  }
}

// CHECK-LABEL: .entry kept(
// CHECK: popc.b32
extern "C" __global__ void kept() {
  int Unused;
  asm volatile("popc.b32 %0, %1;" : "=r"(Unused) : "r"(threadIdx.y));
}

// CHECK-LABEL: .entry leaves(
// CHECK-NOT: 77
// CHECK:     st.global.b32 {{.*}}, 55;
// CHECK-NOT: 77
// CHECK:     .entry mayStay(
extern "C" __global__ void leaves(int *Out) {
  *Out = 55;
  asm volatile("exit;");
  Out[1] = 77;
}

// CHECK: st.global.b32 {{.*}}, 77;
extern "C" __global__ void mayStay(int *Out, int Done) {
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %0, 0; @p exit; }" ::"r"(Done));
  *Out = 77;
}

// The headers make dp4a volatile, but it writes no memory.
// CHECK-LABEL: .entry arithmetic(
// CHECK:     ld.global
// CHECK:     dp4a
// CHECK-NOT: ld.global
extern "C" __global__ void arithmetic(int *Data) {
  int Product = __dp4a(Data[0], 5, 0);
  Data[1] = Product + Data[0];
}

// CHECK-LABEL: .entry waits(
// CHECK: ld.global
// CHECK: cp.async.wait_all
// CHECK: ld.global
// CHECK: prmt.b32
// CHECK: ld.global
extern "C" __global__ void waits(int *Data) {
  int Sum = Data[0];
  asm volatile("cp.async.wait_all;");
  Sum += Data[0];
  asm volatile("prmt.b32 %0, %0, 0, 1;" : "+r"(Sum) : : "memory");
  Data[1] = Sum + Data[0];
}
