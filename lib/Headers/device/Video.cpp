// The SIMD intrinsics: two 16-bit or four 8-bit lanes in a 32-bit word. Where
// PTX has an instruction, ptxas picks the best sequence for each GPU.

#include "Builtin.h"

#define VIDEO(Name, Instruction)                                               \
  BUILTIN(U32, Name, U32 A, U32 B) {                                           \
    U32 Result;                                                                \
    asm(Instruction " %0, %1, %2, %3;"                                         \
        : "=r"(Result)                                                         \
        : "r"(A), "r"(B), "r"(0));                                             \
    return Result;                                                             \
  }

#define SIGNED ".s32.s32.s32"
#define UNSIGNED ".u32.u32.u32"

// A set gives 1 in each lane that passes; a comparison gives all ones.
#define COMPARE(Name, N, Types, Relation)                                      \
  VIDEO(__vset##Name##N, "vset" #N Types "." Relation)                         \
  BUILTIN(U32, __vcmp##Name##N, U32 A, U32 B) {                                \
    U32 Set = builtin___vset##Name##N(A, B);                                   \
    return (Set << (32 / N)) - Set;                                            \
  }

#define ORDER(Relation, N)                                                     \
  COMPARE(Relation##s, N, ".s32.s32", #Relation)                               \
  COMPARE(Relation##u, N, ".u32.u32", #Relation)

#define WITH_SIGN(Letter, N, Types)                                            \
  VIDEO(__vadd##Letter##s##N, "vadd" #N Types ".sat")                          \
  VIDEO(__vsub##Letter##s##N, "vsub" #N Types ".sat")                          \
  VIDEO(__vavg##Letter##N, "vavrg" #N Types)                                   \
  VIDEO(__vmax##Letter##N, "vmax" #N Types)                                    \
  VIDEO(__vmin##Letter##N, "vmin" #N Types)                                    \
  VIDEO(__vabsdiff##Letter##N, "vabsdiff" #N Types)                            \
  VIDEO(__vsad##Letter##N, "vabsdiff" #N Types ".add")

// High has the top bit of each lane, Low the bottom bit.
#define LANES(N, High, Low)                                                    \
  WITH_SIGN(s, N, SIGNED)                                                      \
  WITH_SIGN(u, N, UNSIGNED)                                                    \
  COMPARE(eq, N, ".u32.u32", "eq")                                             \
  COMPARE(ne, N, ".u32.u32", "ne")                                             \
  ORDER(ge, N)                                                                 \
  ORDER(gt, N)                                                                 \
  ORDER(le, N)                                                                 \
  ORDER(lt, N)                                                                 \
  VIDEO(saturatedDistance##N, "vabsdiff" #N SIGNED ".sat")                     \
  BUILTIN(U32, __vadd##N, U32 A, U32 B) {                                      \
    return ((A & ~High) + (B & ~High)) ^ ((A ^ B) & High);                     \
  }                                                                            \
  BUILTIN(U32, __vsub##N, U32 A, U32 B) {                                      \
    return ((A | High) - (B & ~High)) ^ ((A ^ ~B) & High);                     \
  }                                                                            \
  BUILTIN(U32, __vhaddu##N, U32 A, U32 B) {                                    \
    return (A & B) + (((A ^ B) & ~Low) >> 1);                                  \
  }                                                                            \
  BUILTIN(U32, __vabs##N, U32 A) { return builtin___vabsdiffs##N(A, 0); }      \
  BUILTIN(U32, __vabsss##N, U32 A) {                                           \
    return builtin_saturatedDistance##N(A, 0);                                 \
  }                                                                            \
  BUILTIN(U32, __vneg##N, U32 A) { return builtin___vsub##N(0, A); }           \
  BUILTIN(U32, __vnegss##N, U32 A) { return builtin___vsubss##N(0, A); }

LANES(2, 0x80008000U, 0x00010001U)
LANES(4, 0x80808080U, 0x01010101U)
