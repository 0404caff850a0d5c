// The registers and memory of one thread that runs translated PTX.

#ifndef SPANCC_SCRIPTS_DEVTOOLS_FUZZ_MACHINE_H
#define SPANCC_SCRIPTS_DEVTOOLS_FUZZ_MACHINE_H

#include "Trial.h"

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long;
using s8 = signed char;
using s16 = short;
using s32 = int;
using s64 = long;
using f32 = float;
using f64 = double;
using u128 = unsigned __int128;
using s128 = __int128;

// NOLINTBEGIN(readability-identifier-naming): PTX's types.
union Register {
  ::u64 u64;
  ::u32 u32;
  ::u16 u16;
  ::u8 u8;
  ::s64 s64;
  ::s32 s32;
  ::s16 s16;
  ::s8 s8;
  ::f64 f64;
  ::f32 f32;
};
// NOLINTEND(readability-identifier-naming)

/// Arrays in global memory lie above 2^32, and all that PTX declares below.
inline char *reach(u64 Address, size_t Bytes, bool IsGlobal) {
  if (Address % Bytes)
    stop("misaligned access");
  if (IsGlobal && !(Address >> 32))
    stop("access in the wrong state space");
  return reinterpret_cast<char *>(Address);
}

/// Division by zero gives some number, and no fault.
template <typename T> T quotient(T A, T B) { return B ? s128(A) / B : -1; }
template <typename T> T rest(T A, T B) { return B ? s128(A) % B : -1; }

inline u64 addWithCarry(u64 A, u64 B, bool &Carry) {
  u128 Sum = u128(A) + B + Carry;
  Carry = Sum >> 64;
  return Sum;
}

inline u64 subtractWithBorrow(u64 A, u64 B, bool &Borrow) {
  u128 Difference = u128(A) - B - Borrow;
  Borrow = Difference >> 64;
  return Difference;
}

template <typename T> T saturate(f64 Number) {
  T Least = T(-1) < 0 ? T(1) << (8 * sizeof(T) - 1) : 0, Most = ~Least;
  if (Number != Number)
    return 0;
  return Number <= f64(Least) ? Least : Number >= f64(Most) ? Most : T(Number);
}

/// Rounds an exact number up if \p Way is 1, down if -1, and to zero if 0.
template <typename T> T rounded(__float128 Exact, int Way) {
  T Near = Exact, Far = (Way ? Way : Exact < 0 ? 1 : -1) * __builtin_inf();
  if (Far > 0 ? Near >= Exact : Near <= Exact)
    return Near;
  return sizeof(T) == 4 ? __builtin_nextafterf(Near, Far)
                        : __builtin_nextafter(Near, Far);
}

template <typename T> T bitField(T Word, u8 Start, u8 Length) {
  int Width = 8 * sizeof(T), End = Start + Length;
  if (!Length)
    return 0;
  T Top = u64(Word) << (End < Width ? Width - End : 0);
  int Drop = End < Width ? Width - Length : Start;
  return s128(Top) >> (Drop < Width ? Drop : Width);
}

inline u64 insertBits(u64 Field, u64 Word, u8 Start, u8 Length) {
  for (int Bit = 0; Bit < Length && Start + Bit < 64; ++Bit)
    Word = (Word & ~(1ul << (Start + Bit))) | (Field >> Bit & 1)
                                                  << (Start + Bit);
  return Word;
}

template <typename Left, typename Right> u32 dotBytes(u32 A, u32 B, u32 Sum) {
  for (int Shift = 0; Shift < 32; Shift += 8)
    Sum += Left(A >> Shift) * Right(B >> Shift);
  return Sum;
}

inline u32 permute(u32 Low, u32 High, u32 Choices) {
  u32 Result = 0;
  for (int Place = 0; Place < 4; ++Place, Choices >>= 4) {
    s8 Byte = (u64(High) << 32 | Low) >> 8 * (Choices & 7);
    Result |= u32(u8(Choices & 8 ? Byte >> 7 : Byte)) << 8 * Place;
  }
  return Result;
}

#endif
