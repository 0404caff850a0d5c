// Clocks, traps and assertions.

#include "Builtin.h"

BUILTIN(I64, clock) { return __nvvm_read_ptx_sreg_clock64(); }
BUILTIN(I64, clock64) { return __nvvm_read_ptx_sreg_clock64(); }
BUILTIN(U32, __pm0) { return __nvvm_read_ptx_sreg_pm0(); }
BUILTIN(U32, __pm1) { return __nvvm_read_ptx_sreg_pm1(); }
BUILTIN(U32, __pm2) { return __nvvm_read_ptx_sreg_pm2(); }
BUILTIN(U32, __pm3) { return __nvvm_read_ptx_sreg_pm3(); }

BUILTIN(void, __trap) { asm volatile("trap;" ::: "memory"); }
BUILTIN(void, __brkpt) { asm volatile("brkpt;" ::: "memory"); }
BUILTIN(void, __cxa_pure_virtual) { __builtin_trap(); }
BUILTIN(void, __cxa_deleted_virtual) { __builtin_trap(); }

// The driver provides it.
extern "C" void __assertfail(const char *Message, const char *File, U32 Line,
                             const char *Function, U64 CharSize);

BUILTIN(void, __assert_fail, const char *Message, const char *File, U32 Line,
        const char *Function) {
  __assertfail(Message, File, Line, Function, sizeof(char));
}

BUILTIN(void, __prof_trigger, I32 Counter) {
  // The instruction takes its operand only as a constant.
#define EVENT(N)                                                               \
  if (Counter == N)                                                            \
    asm volatile("pmevent " #N ";");
#define EVENTS(A, B, C, D) EVENT(A) EVENT(B) EVENT(C) EVENT(D)
  EVENTS(0, 1, 2, 3)
  EVENTS(4, 5, 6, 7)
  EVENTS(8, 9, 10, 11)
  EVENTS(12, 13, 14, 15)
}
