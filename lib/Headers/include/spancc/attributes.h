// Points CUDA's keywords at attributes that spancc's frontend handles.

#ifndef __SPANCC_ATTRIBUTES_H
#define __SPANCC_ATTRIBUTES_H

#include <crt/host_defines.h>

#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#undef __managed__
#undef __device_builtin__
#undef __cudart_builtin__
#undef __nv_pure__
#undef __inline_hint__
#undef __maxnreg__
#undef __local_maxnreg__
#undef __cluster_dims__
#undef __block_size__
// clang has it as a keyword. The macro of CUDA 11 and 12 breaks libstdc++'s
// __attribute__((__noinline__)).
#undef __noinline__

#define __host__ __attribute__((__spancc_host__))
#define __device__ __attribute__((__spancc_device__))
#define __global__ __attribute__((__global__, __spancc_global__))
#define __shared__ __attribute__((__spancc_shared__))
#define __managed__ __device__ __attribute__((annotate("spancc.managed")))
#define __device_builtin__ __attribute__((__spancc_builtin__))
#define __cudart_builtin__ __attribute__((__spancc_library__))
#define __nv_pure__ __attribute__((__pure__))
#define __inline_hint__ __attribute__((annotate("spancc.inline_hint")))

// An annotation takes constant expressions, which may depend on a template.
#define __maxnreg__(...)                                                       \
  __attribute__((annotate("spancc.maxnreg", __VA_ARGS__)))
#define __local_maxnreg__(...)                                                 \
  __attribute__((annotate("spancc.local_maxnreg", __VA_ARGS__)))
#define __cluster_dims__(...)                                                  \
  __attribute__((annotate("spancc.cluster_dims", ##__VA_ARGS__)))
#define __SPANCC_TUPLE(...) __VA_ARGS__
#define __SPANCC_BLOCK_SIZE(block, cluster, ...)                               \
  __attribute__((annotate("spancc.block_size", __SPANCC_TUPLE block),          \
                 annotate("spancc.block_cluster", __SPANCC_TUPLE cluster)))
#define __block_size__(...) __SPANCC_BLOCK_SIZE(__VA_ARGS__, (1, 1, 1), )

#endif
