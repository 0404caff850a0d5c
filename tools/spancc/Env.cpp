// `spancc env`: prints what `spancc run` would export.

#include "Subcommands.h"
#include "spancc/Launcher/Environment.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "spancc/Toolkit/Toolkit.h"
#include "llvm/Support/raw_ostream.h"

namespace spancc {

static constexpr llvm::StringLiteral Help =
    "usage: eval \"$(spancc env [OPTIONS])\"\n\n"
    "Prints the exports that make spancc a shell's CUDA compiler.\n\n"
    "  --null          print NAME=VALUE pairs, each ended by a zero byte\n"
    "  --root          print the toolkit-shaped root alone, for CUDA_HOME\n"
    "  --requirements  print the pip packages that the active torch lacks\n";

static Error printRequirements() {
  Expected<Torch> Library = requireTorch();
  if (!Library)
    return Library.takeError();
  for (const std::string &Requirement : missingRequirements(*Library))
    llvm::outs() << Requirement << '\n';
  return Error::success();
}

static Error printEnvironment(ArrayRef<const char *> Args) {
  LaunchOptions Options;
  StringRef Form;
  while (true) {
    if (Error Failure = consumeLaunchOptions(Args, Options))
      return Failure;
    if (Args.empty())
      break;
    StringRef Word = Args.consume_front();
    if (Word != "--null" && Word != "--root" && Word != "--requirements")
      return makeError("unknown option " + quote(Word) +
                       "; see 'spancc env --help'");
    if (!Form.empty() && Form != Word)
      return makeError("choose one of " + quote(Form) + " and " + quote(Word));
    Form = Word;
  }
  if (Form == "--requirements")
    return printRequirements();

  Expected<Variables> Values = toolkitVariables(Options);
  if (!Values)
    return Values.takeError();
  if (Form == "--root") {
    llvm::outs() << Values->at("CUDA_HOME") << '\n';
    return Error::success();
  }
  Expected<Variables> ForHook = hookVariables(Options);
  if (!ForHook)
    return ForHook.takeError();
  Values->merge(*ForHook);
  for (const auto &[Name, Value] : *Values)
    if (Form == "--null")
      llvm::outs() << Name << '=' << Value << '\0';
    else
      llvm::outs() << "export " << Name << '=' << quoteForShell(Value) << '\n';
  return Error::success();
}

int envMain(ArrayRef<const char *> Args) {
  if (!Args.empty() && isHelpOption(Args.front())) {
    llvm::outs() << Help << launchOptionsHelp();
    return 0;
  }
  if (Error Failure = printEnvironment(Args)) {
    reportError(std::move(Failure));
    return 1;
  }
  return 0;
}

} // namespace spancc
