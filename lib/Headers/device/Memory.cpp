// Address spaces, asynchronous copies and the heap.

#include "Builtin.h"

#define ADDRESS_SPACE(Name, Test, Number, Suffix)                              \
  BUILTIN(U32, __nv_is##Test##_impl, const void *P) {                          \
    return __nvvm_isspacep_##Suffix(P);                                        \
  }                                                                            \
  BUILTIN(U64, __nv_cvta_generic_to_##Name##_impl, void *P) {                  \
    return (U64)(__attribute__((address_space(Number))) void *)P;              \
  }                                                                            \
  BUILTIN(void *, __nv_cvta_##Name##_to_generic_impl, U64 P) {                 \
    return (void *)(__attribute__((address_space(Number))) void *)P;           \
  }
ADDRESS_SPACE(global, Global, 1, global)
ADDRESS_SPACE(shared, Shared, 3, shared)
ADDRESS_SPACE(constant, Constant, 4, const)
ADDRESS_SPACE(local, Local, 5, local)

BUILTIN(U32, __nvvm_get_smem_pointer, void *P) {
  return builtin___nv_cvta_generic_to_shared_impl(P);
}

BUILTIN(U32, __nv_isGridConstant_impl, const void *P) {
  U32 Result;
  asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }"
      : "=r"(Result)
      : "l"(P));
  return Result;
}

BUILTIN(void *, __nv_associate_access_property_impl, void *P, U64 Property) {
  // The property is a hint for the cache, which LLVM's accesses cannot carry.
  static_cast<void>(Property);
  return P;
}

#define ASYNC_COPY(Bytes, Cache)                                               \
  BUILTIN(void, __nv_memcpy_async_shared_global_##Bytes##_impl, void *To,      \
          void *From, U32 Size) {                                              \
    asm volatile(                                                              \
        "cp.async." Cache ".shared.global [%0], [%1], " #Bytes ", %2;"         \
        :                                                                      \
        : "r"(builtin___nvvm_get_smem_pointer(To)),                            \
          "l"(builtin___nv_cvta_generic_to_global_impl(From)), "r"(Size)       \
        : "memory");                                                           \
  }
ASYNC_COPY(4, "ca")
ASYNC_COPY(8, "ca")
ASYNC_COPY(16, "cg")

// The driver provides these.
extern "C" void *malloc(unsigned long);
extern "C" void free(void *);
extern "C" void *__cuda_syscall_aligned_malloc(U64 Size, U64 Alignment);

BUILTIN(void *, __nv_aligned_device_malloc_impl, U64 Size, U64 Alignment) {
  return __cuda_syscall_aligned_malloc(Size, Alignment);
}

// operator new and operator delete, by their mangled names.
#define HEAP(New, Delete)                                                      \
  BUILTIN(void *, New##m, U64 Size) { return malloc(Size); }                   \
  BUILTIN(void *, New##mSt11align_val_t, U64 Size, U64 Alignment) {            \
    return __cuda_syscall_aligned_malloc(Size, Alignment);                     \
  }                                                                            \
  BUILTIN(void, Delete##Pv, void *P) { free(P); }                              \
  BUILTIN(void, Delete##Pvm, void *P, U64) { free(P); }                        \
  BUILTIN(void, Delete##PvSt11align_val_t, void *P, U64) { free(P); }          \
  BUILTIN(void, Delete##PvmSt11align_val_t, void *P, U64, U64) { free(P); }
HEAP(_Znw, _Zdl)
HEAP(_Zna, _Zda)

BUILTIN(void *, memcpy, void *To, const void *From, U64 Size) {
  return __builtin_memcpy(To, From, Size);
}
BUILTIN(void *, memset, void *To, I32 Byte, U64 Size) {
  return __builtin_memset(To, Byte, Size);
}
