// Constructors register every kernel with the runtime before main. That must
// not load it, so the calls wait in a queue until something else does.

#include "Lazy.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

/// Each registration takes the module's handle and then at most this many
/// integers and pointers. Passing more than it reads does no harm.
enum { MaxArguments = 9 };

// clang-format off
#define REGISTRATIONS(X)                                                       \
  X(Function) X(Var) X(ManagedVar) X(HostVar) X(Texture) X(Surface)            \
  X(UnifiedTable)
// clang-format on

enum Kind {
#define KIND(Name) Kind##Name,
  REGISTRATIONS(KIND) KindCount
};

typedef void (*RegisterFunction)(void **, void *, void *, void *, void *,
                                 void *, void *, void *, void *, void *);

/// The real functions. They are looked up before the queue is locked, as dlsym
/// takes the lock under which constructors run.
struct Runtime {
  void **(*Begin)(void *);
  void (*End)(void **);
  void (*Unregister)(void **);
  RegisterFunction Register[KindCount];
};

struct Call {
  struct Call *Next;
  enum Kind Kind;
  void *Arguments[MaxArguments];
};

/// The program holds its address as the handle of a fat binary.
struct Module {
  struct Module *Next;
  void *FatBinary;
  struct Call *Calls;
  struct Call **LastCall;
  /// Null unless it is complete and waits. It is a function of the library that
  /// owns the module, so that the exit handler which it sets goes with that.
  void (*Replay)(struct Module *, const struct Runtime *);
  void **RealHandle;
  void (*Unregister)(void **);
};

struct Queue {
  pthread_mutex_t Lock;
  struct Module *Modules;
};

_Static_assert(sizeof(struct Queue) <= 64, "StubAssembly.cpp reserves less");

/// The stubs define these. All lazy libraries of a process that see each other
/// share the queue, since one may launch a kernel of another.
extern struct LazyLibrary SpanccLazyRuntime;
extern struct Queue *const SpanccLazyQueue;

extern void *__dso_handle;
int __cxa_atexit(void (*Handler)(void *), void *Argument, void *Library);

static void *allocate(size_t Size) {
  void *Memory = calloc(1, Size);
  if (!Memory)
    abort();
  return Memory;
}

static void freeCalls(struct Module *M) {
  while (M->Calls) {
    struct Call *Next = M->Calls->Next;
    free(M->Calls);
    M->Calls = Next;
  }
}

/// The module itself is kept, as this is called twice for it.
static void unregister(void *Handle) {
  struct Module *M = Handle;
  pthread_mutex_lock(&SpanccLazyQueue->Lock);
  void **RealHandle = M->RealHandle;
  M->RealHandle = NULL;
  M->Replay = NULL;
  freeCalls(M);
  pthread_mutex_unlock(&SpanccLazyQueue->Lock);
  if (RealHandle)
    M->Unregister(RealHandle);
}

static void replay(struct Module *M, const struct Runtime *Real) {
  M->RealHandle = Real->Begin(M->FatBinary);
  M->Unregister = Real->Unregister;
  for (const struct Call *C = M->Calls; C; C = C->Next) {
    void *const *A = C->Arguments;
    if (Real->Register[C->Kind])
      Real->Register[C->Kind](M->RealHandle, A[0], A[1], A[2], A[3], A[4], A[5],
                              A[6], A[7], A[8]);
  }
  Real->End(M->RealHandle);
  M->Replay = NULL;
  freeCalls(M);
  // The program's own exit handler is older than the runtime's, so it would run
  // only after the runtime is gone.
  __cxa_atexit(unregister, M, &__dso_handle);
}

/// Hands the waiting modules to the runtime, if there is one.
static void flush(bool MayLoad) {
  void *Handle = spanccLazyOpen(&SpanccLazyRuntime, MayLoad);
  if (!Handle)
    return;
#define LOOK_UP(Name) dlsym(Handle, "__cudaRegister" #Name),
  struct Runtime Real = {dlsym(Handle, "__cudaRegisterFatBinary"),
                         dlsym(Handle, "__cudaRegisterFatBinaryEnd"),
                         dlsym(Handle, "__cudaUnregisterFatBinary"),
                         {REGISTRATIONS(LOOK_UP)}};
  dlerror(); // No release has them all.

  pthread_mutex_lock(&SpanccLazyQueue->Lock);
  for (struct Module *M = SpanccLazyQueue->Modules; M; M = M->Next)
    if (M->Replay)
      M->Replay(M, &Real);
  pthread_mutex_unlock(&SpanccLazyQueue->Lock);
}

void *spanccLazyBindRuntime(struct LazyFunction *Function) {
  flush(/*MayLoad=*/true);
  return spanccLazyBind(Function);
}

struct Module *__cudaRegisterFatBinary(void *FatBinary) {
  struct Module *M = allocate(sizeof(*M));
  M->FatBinary = FatBinary;
  M->LastCall = &M->Calls;
  return M;
}

static void enqueue(struct Module *M, struct Call Made) {
  struct Call *C = allocate(sizeof(*C));
  *C = Made;
  *M->LastCall = C;
  M->LastCall = &C->Next;
}

#define DEFINE(Name)                                                           \
  void __cudaRegister##Name(struct Module *M, void *A, void *B, void *C,       \
                            void *D, void *E, void *F, void *G, void *H,       \
                            void *I) {                                         \
    enqueue(M, (struct Call){NULL, Kind##Name, {A, B, C, D, E, F, G, H, I}});  \
  }
REGISTRATIONS(DEFINE)

void __cudaRegisterFatBinaryEnd(struct Module *M) {
  pthread_mutex_lock(&SpanccLazyQueue->Lock);
  struct Module **Last = &SpanccLazyQueue->Modules;
  while (*Last)
    Last = &(*Last)->Next;
  *Last = M;
  M->Replay = replay;
  pthread_mutex_unlock(&SpanccLazyQueue->Lock);
  flush(/*MayLoad=*/false);
}

void __cudaUnregisterFatBinary(struct Module *M) { unregister(M); }

/// Host code calls it before it first touches a managed variable.
char __cudaInitModule(struct Module *M) {
  flush(/*MayLoad=*/true);
  if (!M->RealHandle)
    return 0;
  char (*Real)(void **) =
      dlsym(spanccLazyOpen(&SpanccLazyRuntime, true), "__cudaInitModule");
  return Real(M->RealHandle);
}
