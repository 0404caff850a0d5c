// __nv_tex_surf_handler, the builtin behind NVIDIA's texture and surface
// functions.

#ifndef __SPANCC_TEXTURE_BUILTIN_H
#define __SPANCC_TEXTURE_BUILTIN_H

#ifdef __SPANCC_WITHOUT_TEXTURES

// If device code calls this, the frontend starts again without the macro.
extern "C" __device__ void __spancc_textures_left_out();
#define __nv_tex_surf_handler(...) __spancc_textures_left_out()

#elif defined(__CUDA_ARCH__) && __cplusplus >= 201103L

#include <cuda_runtime_api.h>
#if __CUDACC_VER_MAJOR__ < 12
#include <channel_descriptor.h>
#include <cuda_texture_types.h>
#endif

// clang's implementation expects the macros of clang's own CUDA mode.
#pragma push_macro("CUDA_VERSION")
#undef CUDA_VERSION
#define CUDA_VERSION CUDART_VERSION
#define __CUDA__
#include <__clang_cuda_texture_intrinsics.h>
#undef __CUDA__
#pragma pop_macro("CUDA_VERSION")

// It also expects the last two arguments of a sparse gather the other way
// round.
namespace {
namespace __cuda_tex {
typedef __Tag<__tex_op_hash("__itex2Dgather_sparse")> __sparse_gather;

template <class __op, class __T>
__device__ static auto __tex_fetch(__T *__result, cudaTextureObject_t __handle,
                                   float __x, float __y, int __component,
                                   unsigned char *__resident)
    -> decltype(void(static_cast<__sparse_gather *>((__op *)nullptr))) {
  __tex_fetch<__op>(__result, __handle, __x, __y, __resident, __component);
}
} // namespace __cuda_tex
} // namespace

#elif defined(__CUDA_ARCH__)
#define __nv_tex_surf_handler(...) __spancc_textures_need_cxx11(__VA_ARGS__)
#else
#define __nv_tex_surf_handler(...) ((void)0)
#endif

#endif
