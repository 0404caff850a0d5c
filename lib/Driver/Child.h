// One job in a process of its own, where it can crash or be killed alone.

#ifndef SPANCC_LIB_DRIVER_CHILD_H
#define SPANCC_LIB_DRIVER_CHILD_H

#include "spancc/Driver/Plan.h"
#include "spancc/Support/Process.h"
#include <array>
#include <chrono>
#include <csignal>

namespace spancc {

struct JobResult {
  using Clock = std::chrono::steady_clock;

  /// Why it failed, as in "was killed by SIGKILL"; empty after success.
  std::string Failure;
  bool WasSignalled = false;
  std::string Out;
  std::string Err;
  std::vector<std::string> Diagnostics;
  std::vector<std::string> Remarks;
  std::string Trace; ///< The JSON of LLVM's time profiler.
  Clock::time_point Start, End;
  uint64_t PeakMemory = 0; ///< In bytes.
};

/// One entry per job of a plan; none for a job that did not run.
using JobResults = std::vector<std::optional<JobResult>>;

class Child {
public:
  /// The child runs with the signal mask \p Mask, in a process group of its
  /// own.
  static Expected<Child> start(const Job &J, const sigset_t &Mask, bool Trace);

  /// The result, if the child has ended. After that, call nothing more.
  std::optional<JobResult> poll();

  /// Ends the child and all that it started, and waits for them.
  void stop();

private:
  enum Channel : uint8_t { Out, Err, Report, ChannelCount };

  [[noreturn]] void run(const Job &J, bool Trace) const;

  pid_t ID = 0;
  /// Files in memory, so that a full disk loses no message.
  std::array<int, ChannelCount> Files = {};
  JobResult::Clock::time_point Start;
};

/// The report of an Action that ran ptxas or nvlink. Each line that is more
/// than information is a diagnostic, to be shown once for all architectures.
PassReport toReport(StringRef Program, Expected<ProgramOutput> Output);

} // namespace spancc

#endif
