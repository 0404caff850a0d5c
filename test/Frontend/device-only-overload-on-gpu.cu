// The host pass cannot instantiate the parent, so it never sees the child.
// REQUIRES: gpu
// RUN: %nvcc -arch=native -rdc=true -I%{kernels} %s -o %t && %t | FileCheck %s
// CHECK: got 12

#include "check.h"

struct Half {
  short Bits;
};

#ifdef __CUDA_ARCH__
__device__ inline Half __ldg(const Half *P) { return {__ldg(&P->Bits)}; }
#endif

template <typename T> __global__ void child(T *To, T Value) {
  To->Bits = 3 * Value.Bits;
}

template <typename T> __global__ void parent(T *Items) {
  child<<<1, 1>>>(Items, __ldg(Items + 1));
}

int main() {
  Half Items[2] = {{0}, {4}}, *OnGpu = nullptr;
  CHECK(cudaMalloc(&OnGpu, sizeof Items));
  CHECK(cudaMemcpy(OnGpu, Items, sizeof Items, cudaMemcpyHostToDevice));
  parent<<<1, 1>>>(OnGpu);
  CHECK(cudaMemcpy(Items, OnGpu, sizeof Items, cudaMemcpyDeviceToHost));
  std::printf("got %d\n", Items[0].Bits);
}
