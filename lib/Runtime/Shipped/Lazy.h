// What the generated stubs and their loader share. StubAssembly.cpp lays out
// the two structures, and the two files change together.

#ifndef SPANCC_SHIPPED_LAZY_H
#define SPANCC_SHIPPED_LAZY_H

#include <stdbool.h>

struct LazyLibrary {
  _Atomic(void *) Handle;
  _Atomic(long) IsAbsent;
  const char *Soname;
  /// The sonames of NVIDIA's libraries that it needs, then null.
  const char *const *Needs;
};

struct LazyFunction {
  _Atomic(void *) Target; ///< Where the stub jumps; null before the first call.
  struct LazyLibrary *Library;
  void *Fallback; ///< Stands in where the library or the function is absent.
  const char *Name;
};

/// The handle of \p Library, or null. Without \p MayLoad it only finds a copy
/// that the process has already.
void *spanccLazyOpen(struct LazyLibrary *Library, bool MayLoad);

/// What a stub calls the first time: sets and returns its target.
void *spanccLazyBind(struct LazyFunction *Function);

/// As spanccLazyBind, for the runtime, which must first be told of the kernels.
void *spanccLazyBindRuntime(struct LazyFunction *Function);

#endif
