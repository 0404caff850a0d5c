// spancc archs: the targets that a command would be compiled for.

#include "Arguments.h"
#include "Subcommands.h"
#include "spancc/Driver/Targets.h"
#include "spancc/Support/File.h"
#include "spancc/Support/JSON.h"
#include "spancc/Target/ArchTable.h"
#include "spancc/Toolkit/Assembler.h"
#include "llvm/ADT/StringExtras.h"

namespace spancc {

namespace json = llvm::json;

static constexpr llvm::StringLiteral Usage =
    R"(usage: spancc archs [--format=FORMAT] [NVCC_ARGUMENT...]

Prints the targets that a command with those arguments is compiled for, and on
stderr who decided.

  --format=list     sm_80 sm_86 compute_86 (the default)
  --format=torch    8.0;8.6+PTX
  --format=cmake    80-real;86
  --format=gencode  nvcc's -gencode flags
  --format=json     also what each target can do; --json is the same
  --available       instead, every target that this machine can compile for
)";

static json::Value toJSON(const Abilities &Can) {
  return json::Object{{"tensor_cores", Can.TensorCores},
                      {"fp16", Can.FP16},
                      {"bf16", Can.BF16},
                      {"int8_dot_product", Can.Int8DotProduct},
                      {"fp8", Can.FP8},
                      {"clusters", Can.Clusters}};
}

static json::Value toJSON(const CodeTarget &Target) {
  static constexpr StringRef Kinds[] = {"sass", "ptx", "lto"};
  const ArchInfo &Info = *findArch(Target.Code);
  std::optional<llvm::VersionTuple> Last = lastToolkit(Target.Code);
  return json::Object{
      {"name", Target.name()},
      {"kind", Kinds[llvm::to_underlying(Target.Kind)]},
      {"compiled_as", Target.Virtual.virtualName()},
      {"compute_capability", Arch{Info.Number}.dottedName()},
      {"generation", Info.Generation},
      // Code can use only what the architecture it is compiled as has.
      {"abilities", toJSON(abilitiesOf(Target.Virtual))},
      {"first_toolkit", firstToolkit(Target.Code).getAsString()},
      {"last_toolkit", Last ? json::Value(Last->getAsString()) : nullptr},
      {"first_driver", firstDriverForArch(Target.Code)},
      {"last_driver", Info.LastDriver}};
}

static std::string formatAsJSON(const TargetChoice &Choice) {
  json::Array Targets;
  for (const CodeTarget &Target : Choice.Targets)
    Targets.push_back(toJSON(Target));
  return formatJSON(json::Object{{"version", 1},
                                 {"decided_by", Choice.DecidedBy},
                                 {"list", Choice.Targets.str()},
                                 {"targets", std::move(Targets)}});
}

static Expected<std::string> format(const TargetChoice &Choice,
                                    StringRef Format) {
  std::string Name = Format.lower();
  if (Name == "list")
    return Choice.Targets.str() + '\n';
  if (Name == "torch")
    return formatForTorch(Choice.Targets) + '\n';
  if (Name == "cmake")
    return formatForCMake(Choice.Targets) + '\n';
  if (Name == "gencode")
    return llvm::join(formatAsGencode(Choice.Targets), " ") + '\n';
  if (Name == "json")
    return formatAsJSON(Choice);
  return makeError("unknown format " + quote(Format) +
                   "; the formats are list, torch, cmake, gencode and json");
}

/// PTX for every architecture, and SASS for those that some ptxas assembles.
static Expected<TargetChoice> availableTargets(const Invocation &Inv) {
  Expected<Toolkit> Kit = findToolkit(Inv.IncludeDirs);
  if (!Kit)
    return Kit.takeError();
  std::vector<Assembler> Assemblers = findAssemblers(*Kit);
  TargetChoice Choice;
  Choice.DecidedBy = "available";
  Choice.Explanation = "the assemblers that were found";
  for (const ArchInfo &Info : allArchs()) {
    for (ArchScope Scope :
         {ArchScope::Portable, ArchScope::Family, ArchScope::Specific}) {
      Arch A = {Info.Number, Scope};
      if (findArch(A))
        Choice.Targets.add(CodeTarget::ptx(A));
      if (pickAssembler(Assemblers, A))
        Choice.Targets.add(CodeTarget::sass(A));
    }
  }
  return Choice;
}

static Error printArchs(Arguments Args) {
  StringRef Format = "list";
  bool Available = false;
  std::vector<std::string> Command;
  while (!Args.empty()) {
    if (Args.takeHelp())
      return writeFile("-", Usage);
    if (std::optional<StringRef> Value = Args.takeValue("--format"))
      Format = *Value;
    else if (Args.takeFlag("--json"))
      Format = "json";
    else if (Args.takeFlag("--available"))
      Available = true;
    else
      Command.push_back(Args.take().str());
  }

  Expected<Invocation> Inv = parseInvocation(Command);
  if (!Inv)
    return Inv.takeError();
  Expected<TargetChoice> Choice =
      Available ? availableTargets(*Inv) : chooseTargets(*Inv);
  if (!Choice)
    return Choice.takeError();
  Expected<std::string> Text = format(*Choice, Format);
  if (!Text)
    return Text.takeError();
  for (const std::string &Warning : Choice->Warnings)
    reportWarning(Warning);
  reportNote("decided by " + Choice->Explanation);
  return writeFile("-", *Text);
}

int archsMain(ArrayRef<const char *> Args) {
  return exitStatus(printArchs(Arguments(Args)));
}

} // namespace spancc
