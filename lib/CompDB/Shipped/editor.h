// Lets stock clangd and clang-tidy read code that is written for nvcc. It adds
// to clang's own CUDA wrapper what nvcc has and clang lacks. Nothing here is
// ever compiled to code, so declarations are enough.

#ifndef __SPANCC_EDITOR_H
#define __SPANCC_EDITOR_H

#pragma clang system_header

// The wrapper's index variables are of types that cannot be copied.
#define threadIdx __spancc_threadIdx
#define blockIdx __spancc_blockIdx
#define blockDim __spancc_blockDim
#define gridDim __spancc_gridDim
#define __NV_NO_HOST_COMPILER_CHECK 1
#if __has_include(<curand_mtgp32_kernel.h>)
#define CURAND_MTGP32_KERNEL_H
#endif
#include <__clang_cuda_runtime_wrapper.h>
#undef CURAND_MTGP32_KERNEL_H
#undef threadIdx
#undef blockIdx
#undef blockDim
#undef gridDim
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;

// CCCL must settle on its branches for clang before it can see __NVCC__.
#if __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif
#define __NVCC__ 1
#define _CG_CLUSTER_INTRINSICS_AVAILABLE
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

// clang refuses forms of shared variables that nvcc takes, and lacks the rest.
#undef __shared__
#undef __managed__
#undef __maxnreg__
#undef __local_maxnreg__
#undef __cluster_dims__
#undef __block_size__
#define __shared__
#define __managed__
#define __maxnreg__(...)
#define __local_maxnreg__(...)
#define __cluster_dims__(...)
#define __block_size__(...)

// clang calls this for <<<...>>> when it has not looked for a toolkit.
extern "C" __host__ __device__ unsigned cudaConfigureCall(dim3 __grid,
                                                          dim3 __block,
                                                          size_t __shared = 0,
                                                          void *__stream = 0);

// nvcc gives these to host code too.
#include <math.h>
#define __SPANCC_MIN_MAX(result, first, second)                                \
  __host__ result min(first, second);                                          \
  __host__ result max(first, second);
#define __SPANCC_MIN_MAX_PAIR(narrow, wide)                                    \
  __SPANCC_MIN_MAX(narrow, narrow, narrow)                                     \
  __SPANCC_MIN_MAX(wide, wide, wide)                                           \
  __SPANCC_MIN_MAX(wide, narrow, wide)                                         \
  __SPANCC_MIN_MAX(wide, wide, narrow)
__SPANCC_MIN_MAX_PAIR(int, unsigned)
__SPANCC_MIN_MAX_PAIR(long, unsigned long)
__SPANCC_MIN_MAX_PAIR(long long, unsigned long long)
__SPANCC_MIN_MAX_PAIR(float, double)
#undef __SPANCC_MIN_MAX_PAIR
#undef __SPANCC_MIN_MAX

// Intrinsics that the wrapper lacks, or has for too few types.
#define __SPANCC_LOAD(name)                                                    \
  template <class _Tp> __device__ _Tp name(const _Tp *);
#define __SPANCC_STORE(name)                                                   \
  template <class _Tp, class _Up> __device__ void name(_Tp *, _Up);
__SPANCC_LOAD(__ldca)
__SPANCC_LOAD(__ldcg)
__SPANCC_LOAD(__ldcs)
__SPANCC_LOAD(__ldcv)
__SPANCC_LOAD(__ldlu)
__SPANCC_STORE(__stcg)
__SPANCC_STORE(__stcs)
__SPANCC_STORE(__stwb)
__SPANCC_STORE(__stwt)
#undef __SPANCC_LOAD
#undef __SPANCC_STORE
__device__ float __tanhf(float);
__device__ int __signbit(double);

#include "../include/spancc/atomic_builtins.h"

#endif
