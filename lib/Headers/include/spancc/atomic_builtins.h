// nvcc's __nv_atomic_* builtins. Each takes a memory order and a thread scope.

#ifndef __SPANCC_ATOMIC_BUILTINS_H
#define __SPANCC_ATOMIC_BUILTINS_H

#ifdef __CUDACC_DEVICE_ATOMIC_BUILTINS__

// LLVM's backend drops the order and scope of read-modify-write operations. So
// each is a relaxed operation of the widest scope between the fences that the
// order asks for, which the device library provides.
extern "C" __device__ void __spancc_fence(int __scope);
extern "C" __device__ bool __spancc_atomic_cas(void *__p, void *__expected,
                                               const void *__desired,
                                               int __size, int __scope);

struct __spancc_ordered {
  int __order, __scope;
  __device__ __forceinline__ __spancc_ordered(int __o, int __s)
      : __order(__o), __scope(__s) {
    if (__order >= __NV_ATOMIC_RELEASE)
      __spancc_fence(__scope);
  }
  __device__ __forceinline__ ~__spancc_ordered() {
    if (__order != __NV_ATOMIC_RELAXED && __order != __NV_ATOMIC_RELEASE)
      __spancc_fence(__scope);
  }
};

template <class _Tp> struct __spancc_value {
  typedef __remove_cv(_Tp) __type;
};

#define __SPANCC_ATOMIC template <class _Tp> __device__ __forceinline__
#define __SPANCC_VALUE typename __spancc_value<_Tp>::__type
#define __SPANCC_ORDER int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM

__device__ __forceinline__ void __nv_atomic_thread_fence(__SPANCC_ORDER) {
  if (__order != __NV_ATOMIC_RELAXED)
    __spancc_fence(__scope);
}

__SPANCC_ATOMIC bool __nv_atomic_compare_exchange(
    _Tp *__p, __SPANCC_VALUE *__expected, const __SPANCC_VALUE *__desired, bool,
    int __success, int __failure, int __scope = __NV_THREAD_SCOPE_SYSTEM) {
  __spancc_ordered __a(__success, __scope), __b(__failure, __scope);
  return __spancc_atomic_cas((void *)__p, __expected, __desired, sizeof(_Tp),
                             __scope);
}

__SPANCC_ATOMIC bool __nv_atomic_compare_exchange_n(
    _Tp *__p, __SPANCC_VALUE *__expected, __SPANCC_VALUE __desired, bool __weak,
    int __success, int __failure, int __scope = __NV_THREAD_SCOPE_SYSTEM) {
  return __nv_atomic_compare_exchange(__p, __expected, &__desired, __weak,
                                      __success, __failure, __scope);
}

// Stores `update`, an expression of __old and __value, and returns __old.
#define __SPANCC_ATOMIC_UPDATE(name, update)                                   \
  __SPANCC_ATOMIC __SPANCC_VALUE name(_Tp *__p, __SPANCC_VALUE __value,        \
                                      __SPANCC_ORDER) {                        \
    __spancc_ordered __fences(__order, __scope);                               \
    for (__SPANCC_VALUE __old = *(__SPANCC_VALUE *)__p;;) {                    \
      __SPANCC_VALUE __new = update;                                           \
      if (__spancc_atomic_cas((void *)__p, &__old, &__new, sizeof(_Tp),        \
                              __scope))                                        \
        return __old;                                                          \
    }                                                                          \
  }
__SPANCC_ATOMIC_UPDATE(__spancc_atomic_exchange, __value)

// The GPU's own instruction has device scope.
#define __SPANCC_ATOMIC_FETCH(op, update)                                      \
  __SPANCC_ATOMIC_UPDATE(__spancc_atomic_fetch_##op, update)                   \
  __SPANCC_ATOMIC __SPANCC_VALUE __nv_atomic_fetch_##op(                       \
      _Tp *__p, __SPANCC_VALUE __value, __SPANCC_ORDER) {                      \
    if (__scope == __NV_THREAD_SCOPE_SYSTEM)                                   \
      return __spancc_atomic_fetch_##op(__p, __value, __order, __scope);       \
    __spancc_ordered __fences(__order, __scope);                               \
    return __atomic_fetch_##op(__p, __value, __ATOMIC_RELAXED);                \
  }                                                                            \
  __SPANCC_ATOMIC void __nv_atomic_##op(_Tp *__p, __SPANCC_VALUE __value,      \
                                        __SPANCC_ORDER) {                      \
    __nv_atomic_fetch_##op(__p, __value, __order, __scope);                    \
  }
__SPANCC_ATOMIC_FETCH(add, __old + __value)
__SPANCC_ATOMIC_FETCH(sub, __old - __value)
__SPANCC_ATOMIC_FETCH(and, __value &__old)
__SPANCC_ATOMIC_FETCH(or, __old | __value)
__SPANCC_ATOMIC_FETCH(xor, __old ^ __value)
__SPANCC_ATOMIC_FETCH(min, __value < __old ? __value : __old)
__SPANCC_ATOMIC_FETCH(max, __value > __old ? __value : __old)

__SPANCC_ATOMIC __SPANCC_VALUE __nv_atomic_exchange_n(_Tp *__p,
                                                      __SPANCC_VALUE __value,
                                                      __SPANCC_ORDER) {
  return __spancc_atomic_exchange(__p, __value, __order, __scope);
}

__SPANCC_ATOMIC void __nv_atomic_exchange(_Tp *__p,
                                          const __SPANCC_VALUE *__value,
                                          __SPANCC_VALUE *__old,
                                          __SPANCC_ORDER) {
  *__old = __spancc_atomic_exchange(__p, *__value, __order, __scope);
}

__SPANCC_ATOMIC void __nv_atomic_load(_Tp *__p, __SPANCC_VALUE *__result,
                                      __SPANCC_ORDER) {
  __spancc_ordered __fences(__order, __scope);
  __atomic_load(__p, __result, __ATOMIC_RELAXED);
}

__SPANCC_ATOMIC __SPANCC_VALUE __nv_atomic_load_n(_Tp *__p, __SPANCC_ORDER) {
  __SPANCC_VALUE __result;
  __nv_atomic_load(__p, &__result, __order, __scope);
  return __result;
}

__SPANCC_ATOMIC void __nv_atomic_store(_Tp *__p, const __SPANCC_VALUE *__value,
                                       __SPANCC_ORDER) {
  __spancc_ordered __fences(__order, __scope);
  __atomic_store(__p, (__SPANCC_VALUE *)__value, __ATOMIC_RELAXED);
}

__SPANCC_ATOMIC void __nv_atomic_store_n(_Tp *__p, __SPANCC_VALUE __value,
                                         __SPANCC_ORDER) {
  __nv_atomic_store(__p, &__value, __order, __scope);
}

#undef __SPANCC_ATOMIC
#undef __SPANCC_ATOMIC_FETCH
#undef __SPANCC_ATOMIC_UPDATE
#undef __SPANCC_ORDER
#undef __SPANCC_VALUE

#endif

#endif
