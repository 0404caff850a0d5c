// The headers of CUDA 11 and 12 go with today's C++ library.
// RUN: for toolkit in %{cuda11} %{cuda12}; do \
// RUN:   env SPANCC_CUDA_PATH=$toolkit %nvcc -ptx -arch=sm_80 %s -o - | FileCheck %s || exit; done

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <memory>

// CHECK: .func {{.*}}twice
__device__ __noinline__ __half twice(__half X) { return __hadd(X, X); }

// CHECK: .entry {{.*}}kernel
// CHECK: call
__global__ void kernel(__half *Out) { *Out = twice(*Out); }
