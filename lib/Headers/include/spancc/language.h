// The library half of language extensions that spancc's frontend implements.

#ifndef __SPANCC_LANGUAGE_H
#define __SPANCC_LANGUAGE_H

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

// The frontend turns `T a[n] = {x, y}` into a zeroed array and a call of this.
template <class _Tp> struct __spancc_vla_element {
  typedef _Tp __type;
};
template <class _Tp, unsigned long _Size>
inline _Tp *__spancc_fill_vla(
    _Tp *__array,
    const typename __spancc_vla_element<_Tp>::__type (&__values)[_Size]) {
  for (unsigned long __i = 0; __i != _Size; ++__i)
    __array[__i] = __values[__i];
  return 0;
}

#endif
