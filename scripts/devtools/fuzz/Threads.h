// Runs the threads of a block in turn, each up to its next barrier. Compilers
// keep accesses on their side of a barrier, so even a race has one outcome.

#ifndef SPANCC_SCRIPTS_DEVTOOLS_FUZZ_THREADS_H
#define SPANCC_SCRIPTS_DEVTOOLS_FUZZ_THREADS_H

#include "Trial.h"
#include <functional>
#include <optional>
#include <span>
#include <ucontext.h>
#include <utility>

constexpr size_t MaxThreads = 3;

struct Thread {
  ucontext_t Context;
  /// The barrier that it waits at and its Steps, until it returns.
  std::optional<std::pair<int, size_t>> Place;
  /// Static, as a local address in PTX may have 32 bits.
  char Stack[1 << 21];
};
inline Thread Threads[MaxThreads], *Current;
inline ucontext_t Scheduler;

[[gnu::used]] inline void meet(int Barrier) {
  Current->Place = {Barrier, Steps};
  swapcontext(&Current->Context, &Scheduler);
}

inline void runThreads(std::span<const unsigned> Numbers,
                       const std::function<void()> &Body) {
  static const std::function<void()> *Shared;
  Shared = &Body;
  for (Thread &Next : std::span(Threads, Numbers.size())) {
    getcontext(&Next.Context);
    Next.Context.uc_stack = {Next.Stack, 0, sizeof(Next.Stack)};
    Next.Context.uc_link = &Scheduler;
    makecontext(&Next.Context, [] { (*Shared)(); }, 0);
    Next.Place.emplace();
  }
  std::optional<std::pair<int, size_t>> Meeting;
  do {
    Meeting.reset();
    for (size_t Next = 0; Next < Numbers.size(); ++Next) {
      Current = &Threads[Next];
      auto Last = std::exchange(Current->Place, std::nullopt);
      if (!Last)
        continue;
      threadIdx.x = Numbers[Next];
      Steps = Last->second;
      swapcontext(&Scheduler, &Current->Context);
      if (!Meeting)
        Meeting = Current->Place;
      else if (Current->Place && Current->Place != Meeting)
        stop("has threads at different barriers");
    }
  } while (Meeting);
}

#endif
