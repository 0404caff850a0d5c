// No load moves ahead where that could change what it reads, or make it fault.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not="ld.{{.*}}global.{{.}}16" < %t

#define KERNEL(Name, ...)                                                      \
  extern "C" __global__ void Name(short *In, int *Out, int N) {                \
    int Sum = 0;                                                               \
    for (int I = threadIdx.x; I < N; I += blockDim.x) {                        \
      __VA_ARGS__;                                                             \
    }                                                                          \
    *Out = Sum;                                                                \
  }

// CHECK-LABEL: .entry plain(
// CHECK-COUNT-5: ld.global.{{.}}16
KERNEL(plain, Sum += In[I])

// CHECK-LABEL: .entry changing(
// CHECK: ld.volatile.global.{{.}}16
KERNEL(changing, Sum += static_cast<volatile short *>(In)[I])

// CHECK-LABEL: .entry conditional(
// CHECK: ld.global.{{.}}16
KERNEL(conditional, if (Sum < 9) Sum += In[I])

// CHECK-LABEL: .entry endsEarly(
// CHECK: ld.global.{{.}}16
KERNEL(endsEarly, if ((Sum += In[I]) > 9) break)

// CHECK-LABEL: .entry barrier(
// CHECK: ld.global.{{.}}16
KERNEL(barrier, Sum += In[I]; __syncthreads())

// CHECK-LABEL: .entry fence(
// CHECK: ld.global.{{.}}16
KERNEL(fence, Sum += In[I]; __threadfence())

// CHECK-LABEL: .entry shuffle(
// CHECK: ld.global.{{.}}16
KERNEL(shuffle, Sum += __shfl_xor_sync(-1, In[I], 1))

// CHECK-LABEL: .entry atomic(
// CHECK: ld.global.{{.}}16
KERNEL(atomic, atomicAdd(Out + I, In[I]))

// CHECK-LABEL: .entry wideSharedAtomic(
// CHECK: ld.global.{{.}}16
KERNEL(wideSharedAtomic, __shared__ unsigned long long Bins[64];
       atomicAdd(Bins + In[I], 1))

// CHECK-LABEL: .entry scatter(
// CHECK: ld.global.{{.}}16
KERNEL(scatter, In[In[I]] = 1)

// CHECK-LABEL: .entry otherSize(
// CHECK: ld.global.{{.}}16
KERNEL(otherSize, Out[I] = In[I])

// CHECK-LABEL: .entry assembly(
// CHECK: ld.global.{{.}}16
KERNEL(assembly, Sum += In[I]; asm volatile("" :: : "memory"))

// An inner loop that divides is not worth the registers.
// CHECK-LABEL: .entry inner(
// CHECK: ld.global.{{.}}16
extern "C" __global__ void inner(short *In, float *Out, int Rows, int N) {
  float Sum = 0;
  for (int Row = 0; Row < Rows; ++Row)
    for (int I = threadIdx.x; I < N; I += blockDim.x)
      Sum += Row / float(In[Row * N + I]);
  *Out = Sum;
}

// A loop that divides, and would still wait for a guarded load.
// CHECK-LABEL: .entry guarded(
// CHECK: ld.global.{{.}}16
KERNEL(guarded, if (In[I]) Sum += 9.f / Out[I])
