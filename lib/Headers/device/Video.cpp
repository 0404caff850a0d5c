// The SIMD intrinsics: two 16-bit or four 8-bit lanes in a 32-bit word. PTX has
// an instruction for most, but since Maxwell ptxas works those out lane by
// lane. Arithmetic on the whole word takes a quarter of the instructions.

#include "Builtin.h"

namespace {

using Signed [[gnu::vector_size(4)]] = short;
using Unsigned [[gnu::vector_size(4)]] = U16;

template <int Count> struct Lanes {
  static constexpr int Width = 32 / Count;
  /// The bottom bit of each lane, the top bit, and all but the top bit.
  static constexpr U32 Low = ~0U / ((1U << Width) - 1),
                       High = Low << (Width - 1), Rest = ~High;

  /// Hopper has instructions for pairs.
  static bool isNative() { return Count == 2 && TARGET_ARCH >= 900; }
  /// Fills each lane with its top bit.
  static U32 spread(U32 Tops) {
    return __nvvm_prmt(Tops, 0, Count == 4 ? 0xba98 : 0xbb99);
  }
  static U32 toLow(U32 Tops) { return Tops >> (Width - 1) & Low; }
  static U32 choose(U32 Tops, U32 A, U32 B) {
    return B ^ ((A ^ B) & spread(Tops));
  }

  // Each comparison answers in the top bits.
  static U32 differs(U32 A, U32 B) {
    return (((A ^ B) & Rest) + Rest) | (A ^ B);
  }
  static U32 atLeast(U32 A, U32 B, bool IsSigned) {
    U32 ByRest = (A | High) - (B & Rest);
    return ((A ^ B) & (IsSigned ? B : A)) | (~(A ^ B) & ByRest);
  }

  static U32 add(U32 A, U32 B) {
    if (isNative())
      return U32(Unsigned(A) + Unsigned(B));
    return ((A & Rest) + (B & Rest)) ^ ((A ^ B) & High);
  }
  static U32 subtract(U32 A, U32 B) {
    return ((A | High) - (B & Rest)) ^ ((A ^ ~B) & High);
  }
  static U32 larger(U32 A, U32 B, bool IsSigned) {
    if (isNative())
      return IsSigned
                 ? U32(__builtin_elementwise_max(Signed(A), Signed(B)))
                 : U32(__builtin_elementwise_max(Unsigned(A), Unsigned(B)));
    return choose(atLeast(A, B, IsSigned), A, B);
  }
  static U32 smaller(U32 A, U32 B, bool IsSigned) {
    if (isNative())
      return IsSigned
                 ? U32(__builtin_elementwise_min(Signed(A), Signed(B)))
                 : U32(__builtin_elementwise_min(Unsigned(A), Unsigned(B)));
    return choose(atLeast(A, B, IsSigned), B, A);
  }
  /// Where \p Overflows, the signed limit on the side of \p A.
  static U32 saturate(U32 Result, U32 A, U32 Overflows) {
    return choose(Overflows, spread(A) ^ Rest, Result);
  }
  static U32 halfDifference(U32 A, U32 B) { return ((A ^ B) & ~Low) >> 1; }
};

} // namespace

// GPUs still have these two for bytes.
static U32 byteDistances(U32 A, U32 B) {
  U32 Result;
  asm("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;"
      : "=r"(Result)
      : "r"(A), "r"(B), "r"(0));
  return Result;
}

BUILTIN(U32, __vsadu4, U32 A, U32 B) {
  U32 Result;
  asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;"
      : "=r"(Result)
      : "r"(A), "r"(B), "r"(0));
  return Result;
}

#define UNARY(Name, Result)                                                    \
  BUILTIN(U32, Name, U32 A) { return Result; }
#define BINARY(Name, Result)                                                   \
  BUILTIN(U32, Name, U32 A, U32 B) { return Result; }

// A set gives 1 in each lane that passes; a comparison gives all ones.
#define COMPARE(Name, N, Tops)                                                 \
  BINARY(__vset##Name##N, Lanes<N>::toLow(Tops))                               \
  BINARY(__vcmp##Name##N, Lanes<N>::spread(Tops))

#define ORDER(Letter, N, IsSigned)                                             \
  COMPARE(ge##Letter, N, Lanes<N>::atLeast(A, B, IsSigned))                    \
  COMPARE(le##Letter, N, Lanes<N>::atLeast(B, A, IsSigned))                    \
  COMPARE(lt##Letter, N, ~Lanes<N>::atLeast(A, B, IsSigned))                   \
  COMPARE(gt##Letter, N, ~Lanes<N>::atLeast(B, A, IsSigned))                   \
  BINARY(__vmax##Letter##N, Lanes<N>::larger(A, B, IsSigned))                  \
  BINARY(__vmin##Letter##N, Lanes<N>::smaller(A, B, IsSigned))

// With their top bits flipped, signed numbers are ordered as unsigned ones.
#define AS_UNSIGNED(Name, N, A, B)                                             \
  builtin_##Name##N((A) ^ Lanes<N>::High, (B) ^ Lanes<N>::High)

#define ALL(N)                                                                 \
  COMPARE(ne, N, Lanes<N>::differs(A, B))                                      \
  COMPARE(eq, N, ~Lanes<N>::differs(A, B))                                     \
  ORDER(s, N, true)                                                            \
  ORDER(u, N, false)                                                           \
  BINARY(__vadd##N, Lanes<N>::add(A, B))                                       \
  BINARY(__vsub##N, Lanes<N>::subtract(A, B))                                  \
  BINARY(__vsubus##N, builtin___vmaxu##N(A, B) - B)                            \
  BINARY(__vaddus##N, ~builtin___vsubus##N(~A, B))                             \
  BUILTIN(U32, __vaddss##N, U32 A, U32 B) {                                    \
    U32 Sum = builtin___vadd##N(A, B);                                         \
    return Lanes<N>::saturate(Sum, A, ~(A ^ B) & (A ^ Sum));                   \
  }                                                                            \
  BUILTIN(U32, __vsubss##N, U32 A, U32 B) {                                    \
    U32 Difference = builtin___vsub##N(A, B);                                  \
    return Lanes<N>::saturate(Difference, A, (A ^ B) & (A ^ Difference));      \
  }                                                                            \
  BINARY(__vhaddu##N, (A & B) + Lanes<N>::halfDifference(A, B))                \
  BINARY(__vavgu##N, (A | B) - Lanes<N>::halfDifference(A, B))                 \
  /* A half rounds away from zero. */                                          \
  BUILTIN(U32, __vavgs##N, U32 A, U32 B) {                                     \
    U32 Floor = AS_UNSIGNED(__vhaddu, N, A, B);                                \
    return (Floor + (Lanes<N>::toLow(Floor) & (A ^ B))) ^ Lanes<N>::High;      \
  }                                                                            \
  BINARY(__vabsdiffu##N,                                                       \
         (N) == 4 ? byteDistances(A, B)                                        \
                  : builtin___vmaxu2(A, B) - builtin___vminu2(A, B))           \
  BINARY(__vabsdiffs##N, AS_UNSIGNED(__vabsdiffu, N, A, B))                    \
  UNARY(__vneg##N, builtin___vsub##N(0, A))                                    \
  UNARY(__vnegss##N, builtin___vsubss##N(0, A))                                \
  UNARY(__vabs##N, (A ^ Lanes<N>::spread(A)) + Lanes<N>::toLow(A))             \
  UNARY(__vabsss##N,                                                           \
        builtin___vabs##N(A) - Lanes<N>::toLow(builtin___vabs##N(A)))

ALL(2)
ALL(4)

BUILTIN(U32, __vsadu2, U32 A, U32 B) {
  U32 Distances = builtin___vabsdiffu2(A, B);
  return (Distances & 0xffff) + (Distances >> 16);
}

BINARY(__vsads2, AS_UNSIGNED(__vsadu, 2, A, B))
BINARY(__vsads4, AS_UNSIGNED(__vsadu, 4, A, B))
