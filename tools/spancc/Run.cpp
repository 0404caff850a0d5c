// spancc run: runs a build with spancc as its CUDA compiler.

#include "LaunchArguments.h"
#include "Subcommands.h"
#include "spancc/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdlib>

namespace spancc {

static constexpr llvm::StringLiteral Usage =
    R"(usage: spancc run [OPTION...] -- COMMAND [ARG...]

Runs COMMAND with spancc as its CUDA compiler.

)";

static void exportVariables(const Variables &Values) {
  for (const auto &[Name, Value] : Values)
    setenv(Name.c_str(), Value.c_str(), /*replace=*/1);
}

static Expected<std::vector<std::string>> parseCommand(Arguments Args,
                                                       LaunchOptions &Options) {
  std::vector<std::string> Command;
  while (Command.empty() && !Args.empty() && !Args.takeFlag("--")) {
    if (takeLaunchOption(Args, Options))
      continue;
    Expected<StringRef> Program = Args.takeOperand("run");
    if (!Program)
      return Program.takeError();
    Command.push_back(Program->str());
  }
  while (!Args.empty())
    Command.push_back(Args.take().str());
  if (Command.empty())
    return makeError("no command to run; see 'spancc run --help'");
  return Command;
}

static Error prepareEnvironment(const LaunchOptions &Options,
                                ArrayRef<std::string> Command) {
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
  return Error::success();
}

int runMain(ArrayRef<const char *> Args) {
  if (!Args.empty() && Arguments(Args).takeHelp()) {
    llvm::outs() << Usage << LaunchOptionsHelp;
    return 0;
  }
  LaunchOptions Options = inheritedLaunchOptions();
  Expected<std::vector<std::string>> Command =
      parseCommand(Arguments(Args), Options);
  if (Error Failure = Command ? prepareEnvironment(Options, *Command)
                              : Command.takeError()) {
    reportError(std::move(Failure));
    return 1;
  }
  reportError(replaceProcess(*Command));
  return 127; // As a shell does.
}

} // namespace spancc
