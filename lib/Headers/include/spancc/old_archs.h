// Intrinsics that NVIDIA's headers withhold from an old architecture, though it
// can give exactly the same result.

#ifndef __SPANCC_OLD_ARCHS_H
#define __SPANCC_OLD_ARCHS_H

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 320

// These differ from plain accesses only in how they use the caches.
#define __SPANCC_LOAD(name)                                                    \
  template <class _Tp> __device__ __forceinline__ _Tp name(const _Tp *__p) {   \
    return *__p;                                                               \
  }
#define __SPANCC_STORE(name)                                                   \
  template <class _Tp, class _Up>                                              \
  __device__ __forceinline__ void name(_Tp *__p, _Up __value) {                \
    *__p = __value;                                                            \
  }
__SPANCC_LOAD(__ldg)
__SPANCC_LOAD(__ldca)
__SPANCC_LOAD(__ldcs)
__SPANCC_LOAD(__ldlu)
__SPANCC_STORE(__stwb)
__SPANCC_STORE(__stcs)
#undef __SPANCC_LOAD
#undef __SPANCC_STORE

#define __SPANCC_FUNNEL_SHIFT(name, result)                                    \
  static __device__ __forceinline__ unsigned name(                             \
      unsigned __lo, unsigned __hi, unsigned __shift) {                        \
    unsigned long long __both = (unsigned long long)__hi << 32 | __lo;         \
    return (unsigned)(result);                                                 \
  }
__SPANCC_FUNNEL_SHIFT(__funnelshift_l, __both << (__shift & 31) >> 32)
__SPANCC_FUNNEL_SHIFT(__funnelshift_lc, __both << umin(__shift, 32) >> 32)
__SPANCC_FUNNEL_SHIFT(__funnelshift_r, __both >> (__shift & 31))
__SPANCC_FUNNEL_SHIFT(__funnelshift_rc, __both >> umin(__shift, 32))
#undef __SPANCC_FUNNEL_SHIFT

#endif

#endif
