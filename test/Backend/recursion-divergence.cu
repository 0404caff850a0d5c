// ptxas does not take a warp to be together after a recursion: the shuffle
// looks for the other threads first.
// RUN: %nvcc -arch=sm_80 -cubin %s -o %t && %cuobjdump -sass %t | FileCheck %s
// RUN: %nvcc -arch=sm_90 -cubin %s -o %t && %cuobjdump -sass %t | FileCheck %s
// RUN: %nvcc -arch=sm_90 -cubin -DMUTUAL %s -o %t
// RUN: %cuobjdump -sass %t | FileCheck %s

// CHECK:     CALL
// CHECK-NOT: SHFL
// CHECK:     BRA.{{DIV|CONV}}
// CHECK:     SHFL

__device__ int fibonacci(int N);

#ifdef MUTUAL
__noinline__ __device__ int addEarlier(int N) {
  return fibonacci(N - 1) + fibonacci(N - 2);
}
__noinline__ __device__ int fibonacci(int N) {
  return N < 2 ? N : addEarlier(N) ^ 1;
}
#else
__device__ int fibonacci(int N) {
  return N < 2 ? N : fibonacci(N - 1) + fibonacci(N - 2);
}
#endif

__global__ void exchange(int *Data) {
  Data[threadIdx.x] = __shfl_xor_sync(~0U, fibonacci(Data[threadIdx.x]), 1);
}
