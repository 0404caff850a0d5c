// Functions that NVIDIA's headers and the frontend call without declaring them.

#ifndef __SPANCC_BUILTINS_H
#define __SPANCC_BUILTINS_H

extern "C" {
// Where one parse serves several architectures, tells whose code is running.
// The frontend replaces each call with its answer.
__host__ __device__ bool __spancc_variant(unsigned long long);
// Marks the templates that are right for only one of those architectures.
__host__ __device__ void __spancc_withheld();

__device__ unsigned __match32_any_sync(unsigned, unsigned);
__device__ unsigned __match64_any_sync(unsigned, unsigned long long);
__device__ unsigned __match32_all_sync(unsigned, unsigned, int *);
__device__ unsigned __match64_all_sync(unsigned, unsigned long long, int *);
}

#if __cplusplus >= 201103L
// The same question as __spancc_variant, where a constant is needed. The
// frontend defines it once it has settled on one architecture.
constexpr bool __spancc_fixed(unsigned long long);
#endif

#endif
