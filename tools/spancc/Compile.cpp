// nvcc's command line.

#include "Subcommands.h"
#include "spancc/CompDB/Recorder.h"
#include "spancc/Driver/Driver.h"
#include "spancc/Support/Message.h"

namespace spancc {

int exitStatus(Error Outcome) {
  int Status = Outcome ? 1 : 0;
  reportError(std::move(Outcome));
  return Status;
}

static Error compile(const Invocation &Inv) {
  // First, since an editor is needed most for a source that does not compile.
  if (Error Failure = recordCompilation(Inv))
    reportWarning("the command is not recorded: " +
                  llvm::toString(std::move(Failure)));
  return runDriver(Inv);
}

int compileMain(ArrayRef<const char *> Args, bool NamedNvcc) {
  std::vector<std::string> Words(Args.begin(), Args.end());
  Expected<Invocation> Inv =
      parseInvocation(Words, {.AcceptHostFlags = !NamedNvcc});
  return exitStatus(Inv ? compile(*Inv) : Inv.takeError());
}

int replayMain(ArrayRef<const char *> Args) {
  // The first two words are there only for sccache to see.
  if (Args.size() < 2 || StringRef(Args[1]) != "-E")
    return exitStatus(
        makeError("'replay' only runs a line of --dryrun --keep"));
  std::vector<std::string> Words(Args.begin() + 2, Args.end());
  Expected<Invocation> Inv = parseInvocation(Words, {.ReadEnvironment = false});
  if (!Inv)
    return exitStatus(Inv.takeError());
  Inv->Run.DryRun = false;
  return exitStatus(compile(*Inv));
}

} // namespace spancc
