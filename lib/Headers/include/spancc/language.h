// The library half of language extensions that spancc's frontend implements.

#ifndef __SPANCC_LANGUAGE_H
#define __SPANCC_LANGUAGE_H

// The frontend keeps its notes on precompiled headers here.
typedef int __spancc_eager_notes, __spancc_partial_notes, __spancc_merged_notes;

// The frontend wraps each architecture's initializer of a member in this, so
// that `?:` accepts them only if they are numbers of one type.
template <class _Tp> struct __spancc_wrapped {
  _Static_assert(__is_arithmetic(_Tp), "not a number");
  _Tp __value;
};
template <class _Tp>
__host__ __device__ __forceinline__ __spancc_wrapped<_Tp>
__spancc_number(_Tp __value) {
  __spancc_wrapped<_Tp> __result = {__value};
  return __result;
}

// The frontend sets the value of each instantiation: 1 for a __device__ lambda
// and 2 for a __host__ __device__ one.
template <class> struct __spancc_lambda_kind {
  enum { __value = 0, __largest = 2 };
};
#define __nv_is_extended_device_lambda_closure_type(...)                       \
  (::__spancc_lambda_kind<__VA_ARGS__>::__value == 1)
#define __nv_is_extended_host_device_lambda_closure_type(...)                  \
  (::__spancc_lambda_kind<__VA_ARGS__>::__value == 2)
// Host code sees the true return type of every lambda.
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)         \
  __nv_is_extended_device_lambda_closure_type(__VA_ARGS__)

// The frontend turns the initializer of `T a[n] = {x, y}` into a call of this.
#if __cplusplus >= 201103L
#include <initializer_list>

template <class _Tp> inline void __spancc_assign(_Tp &__to, const _Tp &__from) {
  __to = __from;
}
template <class _Tp, unsigned long _Size>
inline void __spancc_assign(_Tp (&__to)[_Size], const _Tp (&__from)[_Size]) {
  for (unsigned long __i = 0; __i != _Size; ++__i)
    __spancc_assign(__to[__i], __from[__i]);
}
template <class _Tp> struct __spancc_values {
  typedef std::initializer_list<_Tp> __type;
};
template <class _Tp>
inline void __spancc_fill_vla(_Tp *__array, unsigned long __bytes,
                              typename __spancc_values<_Tp>::__type __values) {
  const _Tp __zero{};
  for (unsigned long __i = 0; __i != __bytes / sizeof(_Tp); ++__i)
    __spancc_assign(__array[__i],
                    __i < __values.size() ? __values.begin()[__i] : __zero);
}

// `X |= __braces{}` stands for `X = {}`, and moves where that is ambiguous.
namespace __spancc_reset {
struct __braces {};
template <class _Tp>
__host__ __device__ auto __assign(_Tp &__to, int) -> decltype(__to = {}) {
  return __to = {};
}
template <class _Tp> __host__ __device__ _Tp &__assign(_Tp &__to, long) {
  __to = _Tp{};
  return __to;
}
template <class _Tp>
__host__ __device__ auto operator|=(_Tp &&__to, __braces)
    -> decltype(__spancc_reset::__assign(__to, 0)) {
  return __spancc_reset::__assign(__to, 0);
}
} // namespace __spancc_reset
#endif

#endif
