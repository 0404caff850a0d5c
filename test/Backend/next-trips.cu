// On Hopper, a grid-stride loop that cannot be batched has the cache fetch its
// next elements.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not=prefetch < %t
// RUN: %nvcc -arch=sm_90 -cubin %s -o %t

// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s --check-prefix=NONE < %t
// NONE:     .entry
// NONE-NOT: prefetch

// The start has no block's index, so nothing is fetched for later blocks.
#define KERNEL(Name, Type, Pragma, ...)                                        \
  extern "C" __global__ void Name(const Type *A, const Type *B, Type *Out,     \
                                  unsigned First, unsigned N) {                \
    Type Sum = 0;                                                              \
    Pragma for (unsigned I = First + threadIdx.x; I < N;                       \
                I += gridDim.x * blockDim.x) {                                 \
      __VA_ARGS__;                                                             \
    }                                                                          \
    *Out = Sum;                                                                \
  }

// One thread asks for each line, unless this trip is its last.
// CHECK-LABEL: .entry doubles(
// CHECK:       ld.global
// CHECK-DAG:   setp.lt.u32
// CHECK-DAG:   and.b32 {{.*}}, 120;
// CHECK:       @%p{{[0-9]+}} prefetch.global.L2
// CHECK:       ld.global
// CHECK:       @%p{{[0-9]+}} prefetch.global.L2
KERNEL(doubles, double, , Sum += A[I] * log(B[I]))

// CHECK-LABEL: .entry neighbours(
// CHECK:       prefetch
KERNEL(neighbours, double, , Sum += log(A[I + 1] - A[I]))

// Only a small grid has the time.
// CHECK-LABEL: .entry retries(
// CHECK:       setp.{{.*}}, 9830{{[45]}};
// CHECK:       prefetch
KERNEL(retries, int, , int Own = A[I]; while (atomicCAS(Out, 0, Own)) continue)

// CHECK-LABEL: .entry floats(
KERNEL(floats, float, , Sum += powf(A[I], B[I]))

// CHECK-LABEL: .entry stores(
KERNEL(stores, double, , Out[I] = log(A[I]))

// CHECK-LABEL: .entry batched(
KERNEL(batched, double, , Sum += A[I])

// CHECK-LABEL: .entry alone(
KERNEL(alone, double, _Pragma("unroll 1"), Sum += log(A[I]))

// So many bytes keep the memory busy.
// CHECK-LABEL: .entry structs(
KERNEL(structs, double, , Sum += log(A[5 * I] + A[5 * I + 4]))

// CHECK-LABEL: .entry dividing(
KERNEL(dividing, double, , Sum += 1 / (A[I] + sqrt(A[I] / B[I])))
