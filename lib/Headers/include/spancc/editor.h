// Stands in for prelude.h where stock clangd or clang-tidy reads a source.
//
// They lack spancc's frontend, and clang's own rules for execution spaces
// reject much that nvcc accepts. So here all functions but kernels are plain
// functions.

#ifndef __SPANCC_EDITOR_H
#define __SPANCC_EDITOR_H

#pragma clang system_header

#define __spancc_host__
#define __spancc_device__
#define __spancc_shared__
#define __spancc_builtin__
#define __spancc_global__ global
// clang has this one built in, for device functions alone.
#define __syncthreads __spancc_syncthreads

#include "prelude.h"

// What clang calls for <<<...>>> when it has found no toolkit.
extern "C" unsigned cudaConfigureCall(dim3 __grid, dim3 __block,
                                      size_t __shared = 0, void *__stream = 0);

// Only the frontend knows a lambda's space. Libraries assert that theirs is for
// both sides, so take whatever could be a closure for such a one.
#undef __nv_is_extended_host_device_lambda_closure_type
#define __nv_is_extended_host_device_lambda_closure_type(...)                  \
  (__is_class(__VA_ARGS__) && !__is_aggregate(__VA_ARGS__))

#endif
