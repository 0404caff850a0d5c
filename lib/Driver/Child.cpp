#include "Child.h"
#include "spancc/Support/Message.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/TimeProfiler.h"
#include <cstring>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace spancc {

/// A report travels as records: one of these, the text, and a zero byte.
enum RecordTag : char { DiagnosticTag = 'D', RemarkTag = 'R', TraceTag = 'T' };

static constexpr int SignalBase = 128;
static constexpr unsigned TraceGranularityMicroseconds = 500;

PassReport toReport(Error Outcome) {
  PassReport Report;
  llvm::handleAllErrors(std::move(Outcome), [&](const llvm::ErrorInfoBase &E) {
    Report.Diagnostics.push_back("spancc: error: " + E.message() + "\n");
    Report.Failed = true;
  });
  return Report;
}

static std::string describeStatus(int Status) {
  if (Status == 0)
    return "";
  if (Status == 1)
    return "failed";
  int Signal = Status - SignalBase;
  if (Signal <= 0 || Signal >= NSIG)
    return "failed with status " + std::to_string(Status);
  std::string Name =
      "signal " + std::to_string(Signal) + " (" + strsignal(Signal) + ")";
  if (Signal == SIGKILL)
    return "was killed by " + Name +
           ", probably for lack of memory; run fewer steps at once with "
           "--threads, MAX_JOBS or make's -j";
  bool Crashed =
      llvm::is_contained({SIGSEGV, SIGABRT, SIGILL, SIGBUS, SIGFPE}, Signal);
  return (Crashed ? "crashed with " : "was ended by ") + Name;
}

PassReport toReport(StringRef Program, Expected<ProgramOutput> Output) {
  if (!Output)
    return toReport(Output.takeError());
  PassReport Report;
  llvm::outs() << Output->Out;
  for (StringRef Line : llvm::split(Output->Err, '\n')) {
    if (Line.starts_with(Program.str() + " info") || Line.starts_with(' '))
      llvm::errs() << Line << "\n";
    else if (!Line.empty())
      Report.Diagnostics.push_back(Line.str());
  }
  Report.Failed = Output->Status != 0;
  if (Output->Status > SignalBase && Output->Status < SignalBase + NSIG)
    Report.Diagnostics.push_back("spancc: error: " + Program.str() + " " +
                                 describeStatus(Output->Status));
  return Report;
}

static bool runAction(const Job &J, bool Trace, int ReportFile) {
  // A write past `ulimit -f` is then an error that names its file.
  sigset_t FileSize;
  sigemptyset(&FileSize);
  sigaddset(&FileSize, SIGXFSZ);
  sigprocmask(SIG_BLOCK, &FileSize, nullptr);

  if (Trace)
    llvm::timeTraceProfilerInitialize(TraceGranularityMicroseconds, J.Step);
  PassReport Report = J.Action();

  llvm::raw_fd_ostream Out(ReportFile, /*shouldClose=*/false);
  for (StringRef Text : Report.Diagnostics)
    Out << char(DiagnosticTag) << Text << '\0';
  for (StringRef Text : Report.Remarks)
    Out << char(RemarkTag) << Text << '\0';
  if (Trace) {
    Out << char(TraceTag);
    llvm::timeTraceProfilerWrite(Out);
  }
  llvm::outs().flush();
  return !Report.Failed;
}

void Child::run(const Job &J, bool Trace) const {
  dup2(Files[Out], STDOUT_FILENO);
  dup2(Files[Err], STDERR_FILENO);
  if (J.Action)
    _exit(runAction(J, Trace, Files[Report]) ? 0 : 1);
  reportError(replaceProcess(J.Command));
  _exit(1);
}

Expected<Child> Child::start(const Job &J, const sigset_t &Mask, bool Trace) {
  auto CannotStart = [&] {
    return makeError("cannot start the " + J.Step + " for " + quote(J.Subject) +
                     ": " + llvm::sys::StrError());
  };
  Child C;
  for (int &File : C.Files) {
    File = memfd_create("spancc", MFD_CLOEXEC);
    if (File < 0)
      return CannotStart();
  }
  llvm::outs().flush();
  pid_t Parent = getpid();
  C.Start = JobResult::Clock::now();
  C.ID = fork();
  if (C.ID < 0)
    return CannotStart();
  // Both sides set the group, as either may run first.
  setpgid(C.ID, C.ID);
  if (C.ID != 0)
    return C;

  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != Parent)
    _exit(1);
  std::signal(SIGTERM, SIG_DFL);
  sigprocmask(SIG_SETMASK, &Mask, nullptr);
  C.run(J, Trace);
}

static std::string readAndClose(int File) {
  auto Buffer = llvm::MemoryBuffer::getOpenFile(File, "", /*FileSize=*/-1);
  close(File);
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

std::optional<JobResult> Child::poll() {
  int Status = 0;
  rusage Usage = {};
  if (wait4(ID, &Status, WNOHANG, &Usage) != ID)
    return std::nullopt;

  JobResult Result;
  Result.Start = Start;
  Result.End = JobResult::Clock::now();
  Result.PeakMemory = static_cast<uint64_t>(Usage.ru_maxrss) * 1024;
  Result.WasSignalled = WIFSIGNALED(Status);
  Result.Failure =
      describeStatus(Result.WasSignalled ? SignalBase + WTERMSIG(Status)
                                         : WEXITSTATUS(Status));
  if (Result.WasSignalled)
    stop();
  Result.Out = readAndClose(Files[Out]);
  Result.Err = readAndClose(Files[Err]);
  std::string Records = readAndClose(Files[Report]);
  for (StringRef Record : llvm::split(Records, '\0')) {
    if (Record.starts_with(DiagnosticTag))
      Result.Diagnostics.push_back(Record.drop_front().str());
    else if (Record.starts_with(RemarkTag))
      Result.Remarks.push_back(Record.drop_front().str());
    else if (Record.starts_with(TraceTag))
      Result.Trace = Record.drop_front();
  }
  return Result;
}

void Child::stop() {
  // SIGTERM lets gcc remove its own temporary files.
  kill(-ID, SIGTERM);
  kill(-ID, SIGCONT);
  while (waitpid(-ID, nullptr, 0) > 0) {
  }
}

} // namespace spancc
