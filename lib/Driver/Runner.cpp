// Runs a plan's jobs, as many at once as there are slots.

#include "Child.h"
#include "Reports.h"
#include "Scratch.h"
#include "Slots.h"
#include "Transcript.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include <map>
#include <sys/prctl.h>

namespace spancc {

namespace fs = llvm::sys::fs;

/// What a job is expected to need until one has shown that they need more.
static constexpr uint64_t LeastJobMemory = uint64_t(256) << 20;

/// How often to ask again for a token or for memory that another process has.
static constexpr timespec SlotRetry = {0, 50'000'000};

namespace {

/// Holds back the signals that would end the driver before it has cleaned up.
/// Its destructor lets the one that came take effect.
class HeldSignals {
public:
  HeldSignals();
  HeldSignals(const HeldSignals &) = delete;
  HeldSignals &operator=(const HeldSignals &) = delete;
  ~HeldSignals();

  const sigset_t &originalMask() const { return Original; }

  /// Sleeps until a child ends, or \p Limit passes. False if interrupted.
  bool wait(const timespec *Limit);

private:
  sigset_t Awaited = {};
  sigset_t Original = {};
  int Interruption = 0;
};

class Scheduler {
public:
  Scheduler(const Plan &P, const RunOptions &Options, HeldSignals &Signals);

  /// Returns with no child left running.
  Error run();

  const JobResults &results() const { return Results; }

  /// Whether the job that makes \p File, if there is one, has succeeded.
  bool isMade(StringRef File) const;

private:
  Error runUntilDone();
  std::optional<size_t> nextReady() const;
  void collect();
  void discardOutputs(size_t Index) const;

  const Plan &P;
  const RunOptions &Options;
  HeldSignals &Signals;
  Slots FreeSlots;
  llvm::StringMap<size_t> Makers;
  std::map<size_t, Child> Running;
  JobResults Results;
  uint64_t JobMemory = LeastJobMemory;
};

} // namespace

HeldSignals::HeldSignals() {
  sigemptyset(&Awaited);
  for (int Signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE}) {
    struct sigaction Action = {};
    sigaction(Signal, nullptr, &Action);
    if (Action.sa_handler != SIG_IGN) // As under nohup.
      sigaddset(&Awaited, Signal);
  }
  // An inherited SIG_IGN would discard the children's exit statuses.
  std::signal(SIGCHLD, SIG_DFL);
  sigaddset(&Awaited, SIGCHLD);
  sigaddset(&Awaited, SIGXFSZ);
  sigprocmask(SIG_BLOCK, &Awaited, &Original);
}

HeldSignals::~HeldSignals() {
  if (Interruption != 0) {
    std::signal(Interruption, SIG_DFL);
    raise(Interruption);
  }
  // This drops a pending SIGXFSZ: the write that raised it gave an error.
  std::signal(SIGXFSZ, SIG_IGN);
  sigprocmask(SIG_SETMASK, &Original, nullptr);
  std::signal(SIGXFSZ, SIG_DFL);
}

bool HeldSignals::wait(const timespec *Limit) {
  int Signal = sigtimedwait(&Awaited, nullptr, Limit);
  if (Signal > 0 && Signal != SIGCHLD && Signal != SIGXFSZ)
    Interruption = Signal;
  return Interruption == 0;
}

Scheduler::Scheduler(const Plan &P, const RunOptions &Options,
                     HeldSignals &Signals)
    : P(P), Options(Options), Signals(Signals), FreeSlots(Options.Threads),
      Results(P.Jobs.size()) {
  for (auto [Index, J] : llvm::enumerate(P.Jobs))
    for (StringRef Output : J.Outputs)
      Makers[Output] = Index;
  // A stopped job's own children then come to us, to be waited for.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

bool Scheduler::isMade(StringRef File) const {
  auto Maker = Makers.find(File);
  if (Maker == Makers.end())
    return true;
  const std::optional<JobResult> &Result = Results[Maker->second];
  return Result && Result->Failure.empty();
}

std::optional<size_t> Scheduler::nextReady() const {
  for (auto [Index, J] : llvm::enumerate(P.Jobs))
    if (!Results[Index] && !Running.contains(Index) &&
        llvm::all_of(J.Inputs, [&](StringRef File) { return isMade(File); }))
      return Index;
  return std::nullopt;
}

/// The host compiler writes in place, and cannot clean up when it is killed.
void Scheduler::discardOutputs(size_t Index) const {
  for (StringRef Output : P.Jobs[Index].Outputs)
    if (fs::get_file_type(Output, /*Follow=*/false) ==
        fs::file_type::regular_file)
      std::ignore = fs::remove(Output);
}

void Scheduler::collect() {
  for (auto It = Running.begin(); It != Running.end();) {
    std::optional<JobResult> Result = It->second.poll();
    if (!Result) {
      ++It;
      continue;
    }
    JobMemory = std::max(JobMemory, Result->PeakMemory);
    if (Result->WasSignalled)
      discardOutputs(It->first);
    Results[It->first] = std::move(Result);
    It = Running.erase(It);
    FreeSlots.release();
  }
}

Error Scheduler::runUntilDone() {
  while (true) {
    std::optional<size_t> Next = nextReady();
    if (!Next && Running.empty())
      return Error::success();
    if (Next && FreeSlots.tryAcquire(JobMemory)) {
      const Job &J = P.Jobs[*Next];
      if (Options.Verbose)
        printJob(J);
      Expected<Child> Started =
          Child::start(J, Signals.originalMask(), !Options.TraceFile.empty());
      if (!Started)
        return Started.takeError();
      Running.emplace(*Next, *Started);
      continue;
    }
    if (!Signals.wait(Next ? &SlotRetry : nullptr))
      return makeError("interrupted");
    collect();
  }
}

Error Scheduler::run() {
  Error Outcome = runUntilDone();
  for (auto &[Index, Process] : Running) {
    Process.stop();
    discardOutputs(Index);
  }
  return Outcome;
}

static Error deliver(const Delivery &D) {
  auto Contents = readFile(D.From);
  if (!Contents)
    return Contents.takeError();
  if (Error Failure = writeFile(D.To, (*Contents)->getBuffer()))
    return Failure;
  if (!D.IsExecutable || !fs::is_regular_file(D.To))
    return Error::success();
  auto Mode = static_cast<fs::perms>(fs::all_all & ~fs::getUmask());
  if (std::error_code Cause = fs::setPermissions(D.To, Mode))
    return makeError("cannot make " + quote(D.To) +
                     " executable: " + Cause.message());
  return Error::success();
}

Error runPlan(const Plan &P, const RunOptions &Options) {
  HeldSignals Signals;
  Scheduler Jobs(P, Options, Signals);
  Scratch Folder;
  if (Error Failure = Folder.create(P.Scratch))
    return Failure;
  if (Error Failure = Jobs.run())
    return Failure;

  printMessages(P, Jobs.results(), Options.Verbose);
  Error Failures = describeFailures(P, Jobs.results());
  for (const Delivery &D : P.Deliveries)
    if (Jobs.isMade(D.From))
      if (Error Failure = deliver(D))
        return llvm::joinErrors(std::move(Failures), std::move(Failure));
  return llvm::joinErrors(std::move(Failures),
                          writeTimings(P, Jobs.results(), Options));
}

} // namespace spancc
