// `spancc run`: runs a build with spancc as its CUDA compiler.

#include "Subcommands.h"
#include "spancc/Launcher/Environment.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdlib>

namespace spancc {

static constexpr llvm::StringLiteral Usage =
    "usage: spancc run [OPTIONS] -- COMMAND [ARGS...]";

static void exportVariables(const Variables &Values) {
  for (const auto &[Name, Value] : Values)
    setenv(Name.c_str(), Value.c_str(), /*replace=*/1);
}

static Expected<std::vector<std::string>> prepare(ArrayRef<const char *> Args) {
  LaunchOptions Options;
  if (Error Failure = consumeLaunchOptions(Args, Options))
    return Failure;
  if (!Args.empty() && Args.front()[0] == '-')
    if (StringRef Word = Args.consume_front(); Word != "--")
      return makeError("unknown option " + quote(Word) + "; " + Usage);
  if (Args.empty())
    return makeError("no command to run; " + Usage);
  std::vector<std::string> Command(Args.begin(), Args.end());

  Expected<Variables> ForHook = hookVariables(Options);
  if (!ForHook)
    return ForHook.takeError();
  Expected<Variables> ForToolkit = toolkitVariables(Options);
  if (ForToolkit)
    exportVariables(*ForToolkit);
  else if (mayBringOwnTorch(Command))
    reportWarning("going on, since an isolated build may bring its own CUDA: " +
                  toString(ForToolkit.takeError()));
  else
    return ForToolkit.takeError();
  exportVariables(*ForHook);
  return Command;
}

int runMain(ArrayRef<const char *> Args) {
  if (!Args.empty() && isHelpOption(Args.front())) {
    llvm::outs() << Usage
                 << "\n\nRuns COMMAND with spancc as its CUDA compiler.\n\n"
                 << launchOptionsHelp();
    return 0;
  }
  Expected<std::vector<std::string>> Command = prepare(Args);
  if (!Command) {
    reportError(Command.takeError());
    return 1;
  }
  reportError(replaceProcess(*Command));
  return 127; // As a shell does.
}

} // namespace spancc
