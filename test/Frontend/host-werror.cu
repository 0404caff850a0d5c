// -Werror fails where it does with nvcc, and nowhere else.
// DEFINE: %{flags} = -c %s --extended-lambda -o %t.o -Xcompiler -Wall,-Wextra,-Wshadow,-Wextra-semi,-Werror
// RUN: %{real-nvcc} %{flags}
// RUN: %nvcc %{flags} 2>&1 | count 0
// RUN: not %nvcc %{flags} -DMISTAKE 2>&1 | FileCheck %s
// RUN: %nvcc %{flags} -DMISTAKE -Xcompiler -Wno-error=sign-compare

// gcc never sees device code.
__device__ bool isBelow(int A, unsigned B, int Unused) { return A < B; }
__global__ void kernel(bool *Out, int Unused) {
  for (int I = 0; I < blockDim.x; ++I)
    for (int I = 0; I < 2; ++I)
      Out[I] = isBelow(I, 1, 0);
}
static __global__ void neverLaunched() {}
static __device__ int neverCalledOnDevice() { return 0; }
static __device__ int NeverUsedOnDevice;
__device__ int trapInstead() { __trap(); }
template <class F> __global__ void apply(F Function, unsigned N) {
  Function(-1 < N);
}
void launch() {
  apply<<<1, 1>>>([] __device__(int A) { return A < blockDim.x; }, 1);
}

// Only clang's -Wall has something to say of these.
struct Tag;
class Tag {
  int NeverRead = 0;
};
static inline int neverCalled() { return 0; };
const int NeverUsed = 1;

#ifdef MISTAKE
// CHECK: host-werror.cu:[[#@LINE+1]]:{{.*}} error: comparison of integers
bool isLess(int A, unsigned B) { return A < B; }
#endif
