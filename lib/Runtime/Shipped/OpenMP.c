// clang compiles OpenMP to calls of LLVM's runtime, but a link through g++ has
// only GNU's. These are the first in terms of the second, so that a program
// has one pool of threads. The host pass copies in those that a source uses.

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// The names and the parameters are those of the two runtimes.
#pragma clang diagnostic ignored "-Wunused-parameter"

#pragma GCC visibility push(default)
typedef bool StartLoop(long, long, long, long, long, long *, long *,
                       uintptr_t *, void **);
StartLoop GOMP_loop_start, GOMP_loop_ordered_start;
bool GOMP_loop_runtime_next(long *, long *);
bool GOMP_loop_ordered_runtime_next(long *, long *);
void GOMP_loop_end_nowait(void);
void GOMP_parallel(void (*)(void *), void *, unsigned, unsigned);
void GOMP_parallel_start(void (*)(void *), void *, unsigned);
void GOMP_parallel_end(void);
void GOMP_barrier(void);
void GOMP_critical_start(void);
void GOMP_critical_end(void);
void GOMP_critical_name_start(void **);
void GOMP_critical_name_end(void **);
void GOMP_ordered_start(void);
void GOMP_ordered_end(void);
bool GOMP_single_start(void);
void GOMP_task(void (*)(void *), void *, void (*)(void *, void *), long, long,
               bool, unsigned, void **, int, void *);
void GOMP_taskwait(void);
void GOMP_taskyield(void);
void GOMP_taskgroup_start(void);
void GOMP_taskgroup_end(void);
int omp_get_level(void);
int omp_get_num_threads(void);
int omp_get_thread_num(void);
#pragma GCC visibility pop

/// Every call starts with its place in the source and the number of the thread.
#define WHERE void *Location, int32_t Thread

int32_t __kmpc_global_thread_num(void *Location) { return 0; }

// Parallel regions.

/// The host pass refuses a region with more.
enum { MaxShared = 128 };

struct Region {
  void (*Body)(int32_t *, int32_t *, ...);
  void *Shared[MaxShared];
};

static _Thread_local unsigned NextThreads, NextBinding;

void __kmpc_push_num_threads(WHERE, int32_t Count) { NextThreads = Count; }
void __kmpc_push_proc_bind(WHERE, int32_t Policy) { NextBinding = Policy; }

#define EIGHT(A, N)                                                            \
  A[N], A[N + 1], A[N + 2], A[N + 3], A[N + 4], A[N + 5], A[N + 6], A[N + 7]
#define THIRTY_TWO(A, N)                                                       \
  EIGHT(A, N), EIGHT(A, N + 8), EIGHT(A, N + 16), EIGHT(A, N + 24)

/// The body takes one word for each shared variable and ignores the rest.
static void runRegion(void *Data) {
  struct Region *R = Data;
  int32_t Thread = omp_get_thread_num();
  R->Body(&Thread, &Thread, THIRTY_TWO(R->Shared, 0), THIRTY_TWO(R->Shared, 32),
          THIRTY_TWO(R->Shared, 64), THIRTY_TWO(R->Shared, 96));
}

void __kmpc_fork_call(void *Location, int32_t Count,
                      void (*Body)(int32_t *, int32_t *, ...), ...) {
  struct Region R = {Body, {0}};
  va_list Arguments;
  va_start(Arguments, Body);
  for (int32_t I = 0; I < Count; ++I)
    R.Shared[I] = va_arg(Arguments, void *);
  va_end(Arguments);
  unsigned Threads = NextThreads;
  unsigned Binding = NextBinding;
  NextThreads = NextBinding = 0;
  GOMP_parallel(runRegion, &R, Threads, Binding);
}

void __kmpc_serialized_parallel(WHERE) {
  NextThreads = NextBinding = 0;
  GOMP_parallel_start(NULL, NULL, 1);
}
void __kmpc_end_serialized_parallel(WHERE) { GOMP_parallel_end(); }

// Synchronisation.

/// clang's lock for a critical section without a name.
extern void *UnnamedLock __asm__(".gomp_critical_user_.var")
    __attribute__((weak, visibility("default")));

void __kmpc_critical(WHERE, void **Lock) {
  Lock == &UnnamedLock ? GOMP_critical_start() : GOMP_critical_name_start(Lock);
}
void __kmpc_critical_with_hint(WHERE, void **Lock, uint32_t Hint) {
  __kmpc_critical(Location, Thread, Lock);
}
void __kmpc_end_critical(WHERE, void **Lock) {
  Lock == &UnnamedLock ? GOMP_critical_end() : GOMP_critical_name_end(Lock);
}

void __kmpc_barrier(WHERE) { GOMP_barrier(); }
void __kmpc_flush(void *Location) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
int32_t __kmpc_single(WHERE) { return GOMP_single_start(); }
void __kmpc_end_single(WHERE) {}
int32_t __kmpc_master(WHERE) { return omp_get_thread_num() == 0; }
void __kmpc_end_master(WHERE) {}
int32_t __kmpc_masked(WHERE, int32_t Filter) {
  return omp_get_thread_num() == Filter;
}
void __kmpc_end_masked(WHERE) {}
void __kmpc_ordered(WHERE) { GOMP_ordered_start(); }
void __kmpc_end_ordered(WHERE) { GOMP_ordered_end(); }

/// The answer 1 has each thread add its part itself, here under a lock.
int32_t __kmpc_reduce_nowait(WHERE, int32_t Count, size_t Size, void *Data,
                             void *Combine, void **Lock) {
  GOMP_critical_name_start(Lock);
  return 1;
}
int32_t __kmpc_reduce(WHERE, int32_t Count, size_t Size, void *Data,
                      void *Combine, void **Lock) {
  GOMP_critical_name_start(Lock);
  return 1;
}
void __kmpc_end_reduce_nowait(WHERE, void **Lock) {
  GOMP_critical_name_end(Lock);
}
void __kmpc_end_reduce(WHERE, void **Lock) {
  GOMP_critical_name_end(Lock);
  GOMP_barrier();
}

// Loops. clang counts each from 0 in steps of 1, up to and with Upper.

enum Schedule {
  StaticChunked = 33,
  Dynamic = 35,
  Guided = 36,
  FromEnvironment = 37,
  BalancedChunked = 45,
  OrderedOffset = 32,
  FirstOrdered = 65,
  ScheduleMask = 0xffff
};

struct Share {
  uint64_t First, Count, Stride;
  bool IsLast;
};

static struct Share staticShare(int32_t Schedule, uint64_t Total,
                                int64_t Chunk) {
  uint64_t Threads = omp_get_num_threads();
  uint64_t Me = omp_get_thread_num();
  Schedule &= ScheduleMask;
  if (Schedule == StaticChunked || Schedule == BalancedChunked) {
    uint64_t Size = Chunk < 1 ? 1 : Chunk;
    uint64_t Chunks = ((Total - 1) / Size) + 1;
    uint64_t Busy = Chunks < Threads ? Chunks : Threads;
    Size = Size < Total ? Size : Total;
    return (struct Share){Me * Size, Me < Busy ? Size : 0, Busy * Size,
                          Me == (Chunks - 1) % Threads};
  }
  uint64_t Extra = Total % Threads;
  uint64_t Count = (Total / Threads) + (Me < Extra);
  uint64_t First = (Me * (Total / Threads)) + (Me < Extra ? Me : Extra);
  return (struct Share){First, Count, Total, Count && First + Count == Total};
}

/// A loop whose iterations are handed out as the threads ask.
struct Loop {
  long Next, End, Total;
  bool HasFirst, IsFirst, IsOrdered;
};

/// One for each level of nested regions; deeper ones take turns with these.
enum { MaxLevels = 16 };
static _Thread_local struct Loop Loops[MaxLevels];

static void startLoop(int32_t Schedule, long Total, long Chunk) {
  struct Loop *L = &Loops[omp_get_level() % MaxLevels];
  Schedule &= ScheduleMask;
  *L = (struct Loop){
      .Total = Total, .IsFirst = true, .IsOrdered = Schedule >= FirstOrdered};
  if (L->IsOrdered)
    Schedule -= OrderedOffset;
  // GNU's numbers: 0 from the environment, 1 static, 2 dynamic, 3 guided.
  long Kind = Schedule == FromEnvironment ? 0
              : Schedule == Dynamic       ? 2
              : Schedule == Guided        ? 3
                                          : 1;
  if (Kind == 1 && Schedule != StaticChunked)
    Chunk = 0;
  L->HasFirst = (L->IsOrdered ? GOMP_loop_ordered_start : GOMP_loop_start)(
      0, Total, 1, Kind, Chunk, &L->Next, &L->End, NULL, NULL);
}

static const struct Loop *advanceLoop(void) {
  struct Loop *L = &Loops[omp_get_level() % MaxLevels];
  bool HasMore = L->IsFirst ? L->HasFirst
                 : L->IsOrdered
                     ? GOMP_loop_ordered_runtime_next(&L->Next, &L->End)
                     : GOMP_loop_runtime_next(&L->Next, &L->End);
  L->IsFirst = false;
  if (!HasMore)
    GOMP_loop_end_nowait();
  return HasMore ? L : NULL;
}

#define LOOP_FUNCTIONS(Suffix, Index, Step)                                    \
  void __kmpc_for_static_init_##Suffix(WHERE, int32_t Schedule, int32_t *Last, \
                                       Index *Lower, Index *Upper,             \
                                       Step *Stride, Step One, Step Chunk) {   \
    struct Share S = staticShare(Schedule, (uint64_t)*Upper + 1, Chunk);       \
    *Last = S.IsLast;                                                          \
    *Stride = (Step)S.Stride;                                                  \
    *Lower = S.Count ? (Index)S.First : *Upper + 1;                            \
    *Upper = S.Count ? (Index)(S.First + S.Count - 1) : *Upper;                \
  }                                                                            \
  void __kmpc_dispatch_init_##Suffix(WHERE, int32_t Schedule, Index Lower,     \
                                     Index Upper, Step One, Step Chunk) {      \
    startLoop(Schedule, (long)Upper + 1, Chunk);                               \
  }                                                                            \
  int __kmpc_dispatch_next_##Suffix(WHERE, int32_t *Last, Index *Lower,        \
                                    Index *Upper, Step *Stride) {              \
    const struct Loop *L = advanceLoop();                                      \
    if (!L)                                                                    \
      return 0;                                                                \
    *Last = L->End == L->Total;                                                \
    *Lower = (Index)L->Next;                                                   \
    *Upper = (Index)(L->End - 1);                                              \
    *Stride = 1;                                                               \
    return 1;                                                                  \
  }                                                                            \
  void __kmpc_dispatch_fini_##Suffix(WHERE) {}

LOOP_FUNCTIONS(4, int32_t, int32_t)
LOOP_FUNCTIONS(4u, uint32_t, int32_t)
LOOP_FUNCTIONS(8, int64_t, int64_t)
LOOP_FUNCTIONS(8u, uint64_t, int64_t)

void __kmpc_for_static_fini(WHERE) {}
void __kmpc_dispatch_deinit(WHERE) {}

// Tasks.

/// clang's private copies follow it.
struct Task {
  void *Shared;
  int32_t (*Body)(int32_t, struct Task *);
  int32_t Part;
  int32_t (*Destroy)(int32_t, struct Task *);
};

/// What precedes a Task. Its size keeps any private copy aligned.
struct TaskHeader {
  _Alignas(64) int32_t Flags;
  bool IsRunning;
  /// An untied task submits itself again for each of its parts.
  bool HasNextPart;
};

enum { TaskIsFinal = 2, TaskHasDestructors = 8 };

static struct TaskHeader *headerOf(struct Task *T) {
  return (struct TaskHeader *)T - 1;
}

static size_t roundUp(size_t Size) {
  return (Size + sizeof(struct TaskHeader) - 1) & -sizeof(struct TaskHeader);
}

struct Task *__kmpc_omp_task_alloc(WHERE, int32_t Flags, size_t Size,
                                   size_t SharedSize,
                                   int32_t (*Body)(int32_t, struct Task *)) {
  struct TaskHeader *Header = aligned_alloc(
      sizeof(*Header), sizeof(*Header) + roundUp(Size) + roundUp(SharedSize));
  if (!Header)
    abort();
  *Header = (struct TaskHeader){.Flags = Flags};
  struct Task *T = (struct Task *)(Header + 1);
  *T = (struct Task){(char *)T + roundUp(Size), Body, 0, NULL};
  return T;
}

static void finishTask(struct Task *T) {
  struct TaskHeader *Header = headerOf(T);
  while (Header->HasNextPart) {
    Header->HasNextPart = false;
    T->Body(0, T);
  }
  if (Header->Flags & TaskHasDestructors)
    T->Destroy(0, T);
  free(Header);
}

static void runTask(void *Data) {
  struct Task *T = *(struct Task **)Data;
  headerOf(T)->IsRunning = headerOf(T)->HasNextPart = true;
  finishTask(T);
}

static int32_t submit(struct Task *T, bool MayDefer) {
  if (headerOf(T)->IsRunning)
    headerOf(T)->HasNextPart = true;
  else
    GOMP_task(runTask, (void *)&T, NULL, sizeof(void *), _Alignof(void *),
              MayDefer, headerOf(T)->Flags & TaskIsFinal, NULL, 0, NULL);
  return 0;
}

int32_t __kmpc_omp_task(WHERE, struct Task *T) { return submit(T, true); }

/// Tasks with dependences run at once, in the order that satisfies them all.
int32_t __kmpc_omp_task_with_deps(WHERE, struct Task *T) {
  return submit(T, false);
}
void __kmpc_omp_taskwait_deps_51(WHERE) {}

void __kmpc_omp_task_begin_if0(WHERE, struct Task *T) {
  headerOf(T)->IsRunning = true;
}
void __kmpc_omp_task_complete_if0(WHERE, struct Task *T) { finishTask(T); }
int32_t __kmpc_omp_taskwait(WHERE) {
  GOMP_taskwait();
  return 0;
}
int32_t __kmpc_omp_taskyield(WHERE) {
  GOMP_taskyield();
  return 0;
}
void __kmpc_taskgroup(WHERE) { GOMP_taskgroup_start(); }
void __kmpc_end_taskgroup(WHERE) { GOMP_taskgroup_end(); }
