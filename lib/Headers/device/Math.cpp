// Arithmetic that libdevice lacks, or has under an irregular name.

#include "Builtin.h"

extern "C" {
I64 __nv_llabs(I64);
I64 __nv_llround(double), __nv_llroundf(float);
I64 __nv_llrint(double), __nv_llrintf(float);
double __nv_scalbn(double, I32);
float __nv_scalbnf(float, I32);
I32 __nv_isfinited(double), __nv_isinfd(double), __nv_isnand(double);
I32 __nv_signbitd(double);
}

BUILTIN(I64, labs, I64 X) { return __nv_llabs(X); }
BUILTIN(I64, lround, double X) { return __nv_llround(X); }
BUILTIN(I64, lroundf, float X) { return __nv_llroundf(X); }
BUILTIN(I64, lrint, double X) { return __nv_llrint(X); }
BUILTIN(I64, lrintf, float X) { return __nv_llrintf(X); }

static I32 clampExponent(I64 N) {
  return N > __INT_MAX__ ? __INT_MAX__ : N < -__INT_MAX__ ? -__INT_MAX__ : N;
}
BUILTIN(double, scalbln, double X, I64 N) {
  return __nv_scalbn(X, clampExponent(N));
}
BUILTIN(float, scalblnf, float X, I64 N) {
  return __nv_scalbnf(X, clampExponent(N));
}

// On the device, long double is double.
#define CLASSIFY(Name, Function)                                               \
  BUILTIN(I32, Name, double X) { return Function(X); }                         \
  BUILTIN(I32, Name##l, double X) { return Function(X); }
CLASSIFY(__finite, __nv_isfinited)
CLASSIFY(__isinf, __nv_isinfd)
CLASSIFY(__isnan, __nv_isnand)
CLASSIFY(__signbit, __nv_signbitd)

BUILTIN(float, fdividef, float X, float Y) { return X / Y; }
BUILTIN(double, fdivide, double X, double Y) { return X / Y; }

BUILTIN(U16, __nv_bswap16_impl, U16 X) { return __builtin_bswap16(X); }
BUILTIN(U32, __nv_bswap32_impl, U32 X) { return __builtin_bswap32(X); }
BUILTIN(U64, __nv_bswap64_impl, U64 X) { return __builtin_bswap64(X); }

static U64 pack(float2 V) { return __builtin_bit_cast(U64, V); }

#define PAIR(Name, Instruction)                                                \
  BUILTIN(float2, Name, float2 A, float2 B) {                                  \
    U64 Result;                                                                \
    asm(Instruction ".f32x2 %0, %1, %2;"                                       \
        : "=l"(Result)                                                         \
        : "l"(pack(A)), "l"(pack(B)));                                         \
    return __builtin_bit_cast(float2, Result);                                 \
  }

#define PAIRS(Rounding, Modifier)                                              \
  PAIR(__fadd2_##Rounding##_impl, "add." Modifier)                             \
  PAIR(__fmul2_##Rounding##_impl, "mul." Modifier)                             \
  BUILTIN(float2, __ffma2_##Rounding##_impl, float2 A, float2 B, float2 C) {   \
    U64 Result;                                                                \
    asm("fma." Modifier ".f32x2 %0, %1, %2, %3;"                               \
        : "=l"(Result)                                                         \
        : "l"(pack(A)), "l"(pack(B)), "l"(pack(C)));                           \
    return __builtin_bit_cast(float2, Result);                                 \
  }
PAIRS(rn, "rn")
PAIRS(rz, "rz")
PAIRS(rd, "rm")
PAIRS(ru, "rp")
