// Comes before every CUDA source, as cuda_runtime.h does under nvcc.
//
// NVIDIA's headers are read as nvcc reads them. They declare the device
// functions, and the backend takes the definitions from libdevice and from
// spancc's device library.

#ifndef __SPANCC_PRELUDE_H
#define __SPANCC_PRELUDE_H

// nvcc does not overload on execution spaces, so clang must not see them while
// it resolves calls. spancc checks them afterwards.
#ifndef __SPANCC_EDITOR_H
#pragma clang force_cuda_host_device begin
#endif

// __GNUC__ is the host compiler's, but clang lacks these builtins of gcc.
#include <features.h>
#undef __va_arg_pack
#undef __va_arg_pack_len

// clang lets NVIDIA's declarations omit the noexcept that glibc 2.41 gives
// cospi and its kin, provided that glibc's come first.
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <math.h>
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS

// NVIDIA's check of the host compiler's version says nothing about clang as
// the frontend. Before CUDA 11 it has no switch.
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#define __NV_NO_HOST_COMPILER_CHECK 1
#pragma push_macro("__GNUC__")
#pragma push_macro("__clang_major__")
#if __CUDACC_VER_MAJOR__ < 11
#undef __GNUC__
#undef __clang_major__
#define __GNUC__ 7
#define __clang_major__ 7
#endif
#include <crt/host_config.h>
#pragma pop_macro("__clang_major__")
#pragma pop_macro("__GNUC__")

#include <spancc/attributes.h>

#include <spancc/builtins.h>
#include <spancc/texture_builtin.h>

#ifdef __SPANCC_EDITOR_H
// NVIDIA declares std::sin and others again without constexpr, which only
// spancc's frontend forgives. This moves those declarations out of the way.
#include <cmath>
#include <cstdlib>
#include <math.h>
#include <stdlib.h>
namespace __spancc_std {
using namespace ::std;
}
#define std __spancc_std
#include <crt/math_functions.h>
#undef std
#endif

#include <cuda_runtime.h>

// The host versions of rsqrt, normcdf and others that libc lacks.
#ifndef __CUDA_ARCH__
#pragma push_macro("__CUDACC__")
#undef __CUDACC__
#undef __MATH_FUNCTIONS_HPP__
#define __CUDA_INTERNAL_COMPILATION__
#include <crt/math_functions.hpp>
#undef __CUDA_INTERNAL_COMPILATION__
#undef __func__
#pragma pop_macro("__CUDACC__")
#endif
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__

#include <spancc/atomic_builtins.h>
#include <spancc/language.h>
#include <spancc/old_archs.h>

#endif
