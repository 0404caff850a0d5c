#include "spancc/Support/Process.h"
#include "spancc/Support/Message.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Process.h"
#include <array>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace spancc {

std::optional<std::string> getVariable(StringRef Name) {
  std::optional<std::string> Value = llvm::sys::Process::GetEnv(Name);
  return Value && !Value->empty() ? Value : std::nullopt;
}

std::string quoteForShell(StringRef Word) {
  if (!Word.empty() && llvm::all_of(Word, [](char C) {
        return llvm::isAlnum(C) || StringRef("%+,-./:=@_").contains(C);
      }))
    return Word.str();
  std::string Quoted = "'";
  for (char C : Word)
    Quoted += C == '\'' ? StringRef("'\\''") : StringRef(&C, 1);
  return Quoted + "'";
}

std::string formatCommand(ArrayRef<std::string> Command) {
  return llvm::join(llvm::map_range(Command, quoteForShell), " ");
}

/// The null-ended array that exec takes. It points into \p Words.
static std::vector<char *> toArgv(ArrayRef<std::string> Words) {
  std::vector<char *> Argv;
  for (const std::string &Word : Words)
    Argv.push_back(const_cast<char *>(Word.c_str()));
  Argv.push_back(nullptr);
  return Argv;
}

static Error cannotRun(StringRef Program, int Cause) {
  return makeError("cannot run " + quote(Program) + ": " +
                   llvm::sys::StrError(Cause));
}

Error replaceProcess(ArrayRef<std::string> Command) {
  std::vector<char *> Argv = toArgv(Command);
  execvp(Argv.front(), Argv.data());
  return cannotRun(Command.front(), errno);
}

static std::vector<std::string> untranslatedEnvironment() {
  std::vector<std::string> Variables = {"LC_ALL=C"};
  for (char **Variable = environ; *Variable; ++Variable)
    if (!StringRef(*Variable).starts_with("LC_ALL="))
      Variables.emplace_back(*Variable);
  return Variables;
}

/// Reads both pipes to their ends, and closes them.
static void drain(int OutPipe, int ErrPipe, ProgramOutput &Result) {
  std::array<pollfd, 2> Pipes = {{{OutPipe, POLLIN, 0}, {ErrPipe, POLLIN, 0}}};
  std::array<char, 4096> Chunk;
  while (Pipes[0].fd >= 0 || Pipes[1].fd >= 0) {
    llvm::sys::RetryAfterSignal(-1, poll, Pipes.data(), Pipes.size(), -1);
    for (pollfd &Pipe : Pipes) {
      if (Pipe.revents == 0)
        continue;
      ssize_t Size = read(Pipe.fd, Chunk.data(), Chunk.size());
      if (Size > 0) {
        (Pipe.fd == OutPipe ? Result.Out : Result.Err)
            .append(Chunk.data(), Size);
        continue;
      }
      close(Pipe.fd);
      Pipe.fd = -1;
    }
  }
}

Expected<ProgramOutput> captureProgram(ArrayRef<std::string> Command) {
  std::array<int, 2> Out, Err;
  if (pipe2(Out.data(), O_CLOEXEC) != 0 || pipe2(Err.data(), O_CLOEXEC) != 0)
    return cannotRun(Command.front(), errno);

  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_addopen(&Actions, STDIN_FILENO, "/dev/null",
                                   O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&Actions, Out[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, Err[1], STDERR_FILENO);
  std::vector<std::string> Environment = untranslatedEnvironment();
  pid_t Child = 0;
  int Cause = posix_spawnp(&Child, Command.front().c_str(), &Actions, nullptr,
                           toArgv(Command).data(), toArgv(Environment).data());
  posix_spawn_file_actions_destroy(&Actions);
  close(Out[1]);
  close(Err[1]);

  ProgramOutput Result;
  drain(Out[0], Err[0], Result);
  if (Cause != 0)
    return cannotRun(Command.front(), Cause);
  int Status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  Result.Status =
      WIFSIGNALED(Status) ? 128 + WTERMSIG(Status) : WEXITSTATUS(Status);
  return Result;
}

} // namespace spancc
