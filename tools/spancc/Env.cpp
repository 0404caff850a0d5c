// spancc env: prints what `spancc run` would export.

#include "LaunchArguments.h"
#include "Subcommands.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Process.h"
#include "spancc/Toolkit/Toolkit.h"

namespace spancc {

static constexpr llvm::StringLiteral Usage =
    R"usage(usage: eval "$(spancc env [OPTION...])"

Prints the exports that make spancc a shell's CUDA compiler.

  --null          print NAME=VALUE pairs, each ended by a zero byte
  --root          print the toolkit-shaped root alone, for CUDA_HOME
  --requirements  print the pip packages that the active torch lacks
)usage";

static Expected<std::string> formatRequirements() {
  Expected<Torch> Library = requireTorch();
  if (!Library)
    return Library.takeError();
  std::string Text;
  for (const std::string &Requirement : missingRequirements(*Library))
    Text += Requirement + '\n';
  return Text;
}

static Expected<std::string> formatVariables(const LaunchOptions &Options,
                                             StringRef Form) {
  Expected<Variables> Values = toolkitVariables(Options);
  if (!Values)
    return Values.takeError();
  if (Form == "--root")
    return Values->at("CUDA_HOME") + '\n';
  Expected<Variables> ForHook = hookVariables(Options);
  if (!ForHook)
    return ForHook.takeError();
  Values->merge(*ForHook);
  std::string Text;
  for (const auto &[Name, Value] : *Values)
    Text += Form == "--null"
                ? Name + '=' + Value + '\0'
                : "export " + Name + '=' + quoteForShell(Value) + '\n';
  return Text;
}

static Expected<std::string> answer(Arguments Args) {
  LaunchOptions Options = inheritedLaunchOptions();
  StringRef Form;
  while (!Args.empty()) {
    if (Args.takeHelp())
      return (Usage + LaunchOptionsHelp).str();
    if (takeLaunchOption(Args, Options))
      continue;
    StringRef Word = Args.take();
    if (Word != "--null" && Word != "--root" && Word != "--requirements")
      return makeError("unknown option " + quote(Word) +
                       "; see 'spancc env --help'");
    if (!Form.empty() && Form != Word)
      return makeError("give only one of " + Form + " and " + Word);
    Form = Word;
  }
  return Form == "--requirements" ? formatRequirements()
                                  : formatVariables(Options, Form);
}

int envMain(ArrayRef<const char *> Args) {
  Expected<std::string> Text = answer(Arguments(Args));
  if (Error Failure = Text ? writeFile("-", *Text) : Text.takeError()) {
    reportError(std::move(Failure));
    return 1;
  }
  return 0;
}

} // namespace spancc
