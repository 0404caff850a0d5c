// What a kernel sees of a trial, whether it comes from source or from PTX.

#ifndef SPANCC_SCRIPTS_DEVTOOLS_FUZZ_TRIAL_H
#define SPANCC_SCRIPTS_DEVTOOLS_FUZZ_TRIAL_H

using size_t = unsigned long;

// NOLINTBEGIN(readability-identifier-naming): CUDA's names.
struct Coordinate {
  unsigned x;
};
inline Coordinate threadIdx, blockIdx, blockDim, gridDim;
// NOLINTEND(readability-identifier-naming)

/// How far behind each array its contents at the launch are kept. No round
/// number, so that a stray index does not land there.
constexpr size_t LaunchCopy = 0x19e3779b000;

/// Ends the run of a kernel.
[[noreturn]] void stop(const char *Reason);

/// Waits for the block's other threads, which must come to the same \p Barrier.
void meet(int Barrier);

/// Tells apart the trips that a thread has made of loops around barriers.
inline size_t Steps;

inline long TripsLeft;
inline void tick() {
  if (--TripsLeft < 0)
    stop("does not end");
}

#endif
