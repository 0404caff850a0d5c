#include "Scratch.h"
#include "spancc/Support/Message.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <array>
#include <csignal>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace spancc {

namespace fs = llvm::sys::fs;

/// Starts a process that removes \p Path once this one and its forked jobs are
/// gone. It is the only way to clean up after SIGKILL.
static pid_t startSweeper(StringRef Path) {
  std::array<int, 2> Pipe = {};
  if (pipe2(Pipe.data(), O_CLOEXEC) != 0)
    return 0;
  pid_t Child = fork();
  if (Child != 0) {
    close(Pipe[0]);
    return std::max(Child, 0);
  }
  setsid();
  for (int File : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, Pipe[1]})
    close(File);
  char Byte = 0;
  llvm::sys::RetryAfterSignal(-1, read, Pipe[0], &Byte, 1);
  std::ignore = fs::remove_directories(Path);
  _exit(0);
}

Error Scratch::create(StringRef Folder) {
  if (std::error_code Cause =
          fs::create_directory(Folder, /*IgnoreExisting=*/false, fs::owner_all))
    return makeError("cannot make a temporary folder in " +
                     quote(llvm::sys::path::parent_path(Folder)) + ": " +
                     Cause.message() + "; set TMPDIR to another place");
  Path = Folder;
  Sweeper = startSweeper(Path);
  return Error::success();
}

Scratch::~Scratch() {
  if (!Path.empty())
    std::ignore = fs::remove_directories(Path);
  if (Sweeper != 0) {
    kill(Sweeper, SIGKILL);
    waitpid(Sweeper, nullptr, 0);
  }
}

} // namespace spancc
