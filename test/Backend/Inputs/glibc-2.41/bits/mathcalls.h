// glibc reads this once for each floating-point type.
#include_next <bits/mathcalls.h>

#define NEW_GLIBC
__MATHCALL(cospi, , (_Mdouble_));
__MATHCALL(sinpi, , (_Mdouble_));
__MATHCALL(tanpi, , (_Mdouble_));
__MATHCALL(rsqrt, , (_Mdouble_));
