// CUDA's atomics are relaxed, and of device scope unless their name says
// otherwise.

#include "Builtin.h"

// Those of device scope are LLVM's own, so that it can infer the address space.
// They serve a block too, where the wider scope costs nothing.
#define DEVICE_SCOPE __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE

#define SYSTEM(Name, Type, Instruction, Register)                              \
  BUILTIN(Type, Name, Type *Address, Type Value) {                             \
    asm volatile("atom.sys." Instruction " %0, [%1], %0;"                      \
                 : "+" Register(Value)                                         \
                 : "l"(Address)                                                \
                 : "memory");                                                  \
    return Value;                                                              \
  }

#define ATOMIC(Name, Type, Operation, Instruction, Register)                   \
  BUILTIN(Type, Name, Type *Address, Type Value) {                             \
    return __scoped_atomic_##Operation(Address, Value, DEVICE_SCOPE);          \
  }                                                                            \
  BUILTIN(Type, Name##_block, Type *Address, Type Value) {                     \
    return builtin_##Name(Address, Value);                                     \
  }                                                                            \
  SYSTEM(Name##_system, Type, Instruction, Register)

ATOMIC(__iAtomicAdd, I32, fetch_add, "add.s32", "r")
ATOMIC(__uAtomicAdd, U32, fetch_add, "add.u32", "r")
ATOMIC(__ullAtomicAdd, U64, fetch_add, "add.u64", "l")
ATOMIC(__fAtomicAdd, float, fetch_add, "add.f32", "f")
ATOMIC(__dAtomicAdd, double, fetch_add, "add.f64", "d")
ATOMIC(__iAtomicExch, I32, exchange_n, "exch.b32", "r")
ATOMIC(__uAtomicExch, U32, exchange_n, "exch.b32", "r")
ATOMIC(__ullAtomicExch, U64, exchange_n, "exch.b64", "l")
ATOMIC(__iAtomicMin, I32, fetch_min, "min.s32", "r")
ATOMIC(__uAtomicMin, U32, fetch_min, "min.u32", "r")
ATOMIC(__illAtomicMin, I64, fetch_min, "min.s64", "l")
ATOMIC(__ullAtomicMin, U64, fetch_min, "min.u64", "l")
ATOMIC(__iAtomicMax, I32, fetch_max, "max.s32", "r")
ATOMIC(__uAtomicMax, U32, fetch_max, "max.u32", "r")
ATOMIC(__illAtomicMax, I64, fetch_max, "max.s64", "l")
ATOMIC(__ullAtomicMax, U64, fetch_max, "max.u64", "l")
ATOMIC(__uAtomicInc, U32, fetch_uinc, "inc.u32", "r")
ATOMIC(__uAtomicDec, U32, fetch_udec, "dec.u32", "r")

BUILTIN(float, __fAtomicExch, float *Address, float Value) {
  __scoped_atomic_exchange(Address, &Value, &Value, DEVICE_SCOPE);
  return Value;
}
BUILTIN(float, __fAtomicExch_block, float *Address, float Value) {
  return builtin___fAtomicExch(Address, Value);
}
SYSTEM(__fAtomicExch_system, float, "exch.b32", "f")

#define BITWISE(Name, Operation)                                               \
  ATOMIC(__iAtomic##Name, I32, fetch_##Operation, #Operation ".b32", "r")      \
  ATOMIC(__uAtomic##Name, U32, fetch_##Operation, #Operation ".b32", "r")      \
  ATOMIC(__llAtomic##Name, I64, fetch_##Operation, #Operation ".b64", "l")     \
  ATOMIC(__ullAtomic##Name, U64, fetch_##Operation, #Operation ".b64", "l")

BITWISE(And, and)
BITWISE(Or, or)
BITWISE(Xor, xor)

#define ASM_CAS(Name, Scope, Type, Width, Register)                            \
  BUILTIN(Type, Name, Type *Address, Type Expected, Type Desired) {            \
    Type Old;                                                                  \
    asm volatile("atom" Scope ".cas." Width " %0, [%1], %2, %3;"               \
                 : "=" Register(Old)                                           \
                 : "l"(Address), Register(Expected), Register(Desired)         \
                 : "memory");                                                  \
    return Old;                                                                \
  }

#define CAS(Name, Type, Width, Register)                                       \
  BUILTIN(Type, Name, Type *Address, Type Expected, Type Desired) {            \
    __scoped_atomic_compare_exchange_n(Address, &Expected, Desired, false,     \
                                       __ATOMIC_RELAXED, DEVICE_SCOPE);        \
    return Expected;                                                           \
  }                                                                            \
  BUILTIN(Type, Name##_block, Type *Address, Type Expected, Type Desired) {    \
    return builtin_##Name(Address, Expected, Desired);                         \
  }                                                                            \
  ASM_CAS(Name##_system, ".sys", Type, Width, Register)

CAS(__iAtomicCAS, I32, "b32", "r")
CAS(__uAtomicCAS, U32, "b32", "r")
CAS(__ullAtomicCAS, U64, "b64", "l")
// LLVM would make a loop of this one.
ASM_CAS(__usAtomicCAS, "", U16, "b16", "h")

#define WIDE(Suffix, Scope)                                                    \
  BUILTIN(void, __u128AtomicCAS##Suffix, void *Address, U64 *Expected,         \
          U64 *Desired, U64 *Old) {                                            \
    asm volatile("{ .reg .b128 old, cmp, val; mov.b128 cmp, {%3, %4};"         \
                 " mov.b128 val, {%5, %6}; atom" Scope ".cas.b128 old, [%2],"  \
                 " cmp, val; mov.b128 {%0, %1}, old; }"                        \
                 : "=l"(Old[0]), "=l"(Old[1])                                  \
                 : "l"(Address), "l"(Expected[0]), "l"(Expected[1]),           \
                   "l"(Desired[0]), "l"(Desired[1])                            \
                 : "memory");                                                  \
  }                                                                            \
  BUILTIN(void, __u128AtomicExch##Suffix, void *Address, U64 *Value,           \
          U64 *Old) {                                                          \
    asm volatile("{ .reg .b128 old, val; mov.b128 val, {%3, %4}; atom" Scope   \
                 ".exch.b128 old, [%2], val; mov.b128 {%0, %1}, old; }"        \
                 : "=l"(Old[0]), "=l"(Old[1])                                  \
                 : "l"(Address), "l"(Value[0]), "l"(Value[1])                  \
                 : "memory");                                                  \
  }                                                                            \
  BUILTIN(float2, __f2AtomicAdd##Suffix, float2 *Address, float2 V) {          \
    asm volatile("atom" Scope ".add.v2.f32 {%0, %1}, [%2], {%0, %1};"          \
                 : "+f"(V.X), "+f"(V.Y)                                        \
                 : "l"(Address)                                                \
                 : "memory");                                                  \
    return V;                                                                  \
  }                                                                            \
  BUILTIN(float4, __f4AtomicAdd##Suffix, float4 *Address, float4 V) {          \
    asm volatile("atom" Scope ".add.v4.f32 {%0, %1, %2, %3}, [%4],"            \
                 " {%0, %1, %2, %3};"                                          \
                 : "+f"(V.X), "+f"(V.Y), "+f"(V.Z), "+f"(V.W)                  \
                 : "l"(Address)                                                \
                 : "memory");                                                  \
    return V;                                                                  \
  }

WIDE(, "")
WIDE(_block, ".cta")
WIDE(_system, ".sys")

// The rest serves spancc/atomic_builtins.h.

enum Scope { Thread, Block, Cluster, Device, System };

BUILTIN(void, __spancc_fence, Scope Reach) {
  if (Reach == System)
    __nvvm_membar_sys();
  else if (Reach >= Cluster)
    __nvvm_membar_gl();
  else
    __nvvm_membar_cta();
}

template <class T>
static bool compareAndSwap(void *Address, void *Expected, const void *Desired) {
  return __scoped_atomic_compare_exchange_n(
      static_cast<T *>(Address), static_cast<T *>(Expected),
      *static_cast<const T *>(Desired), false, __ATOMIC_RELAXED,
      __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM);
}

BUILTIN(bool, __spancc_atomic_cas, void *Address, U64 *Expected, U64 *Desired,
        int Size, Scope) {
  switch (Size) {
  case 1:
    return compareAndSwap<unsigned char>(Address, Expected, Desired);
  case 2:
    return compareAndSwap<U16>(Address, Expected, Desired);
  case 4:
    return compareAndSwap<U32>(Address, Expected, Desired);
  case 8:
    return compareAndSwap<U64>(Address, Expected, Desired);
  default:
    if (TARGET_ARCH < 900)
      __builtin_trap();
    U64 Wanted[] = {Expected[0], Expected[1]};
    builtin___u128AtomicCAS_system(Address, Wanted, Desired, Expected);
    return Wanted[0] == Expected[0] && Wanted[1] == Expected[1];
  }
}
