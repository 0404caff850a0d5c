#include "Images.h"
#include "spancc/Support/Message.h"
#include "spancc/Target/ArchTable.h"
#include "spancc/Target/RunsOn.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

namespace spancc {

Image chooseImage(ArrayRef<Assembler> Assemblers, CodeTarget Target) {
  if (Target.Kind == ImageKind::LTO)
    return {Target, nullptr, Target.Code};
  if (const Assembler *Ptxas = pickAssembler(Assemblers, Target.Code))
    return {Target, Ptxas, Target.Code};

  Target = CodeTarget::ptx(Target.Virtual);
  for (const ArchInfo &Info : allArchs()) {
    Arch Later = {Info.Number, Target.Code.Scope};
    if (!findArch(Later) || !canAssemble(Target.Code, Later))
      continue;
    const Assembler *Ptxas = pickAssembler(Assemblers, Later);
    if (Ptxas && Ptxas->newestPTX() >= firstPTXVersion(Target.Code))
      return {Target, Ptxas, Later};
  }
  return {Target, nullptr, Target.Code};
}

static std::string adviceFor(ArrayRef<Arch> Archs) {
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Commands;
  for (Arch A : Archs)
    if (std::optional<std::string> Command = assemblerInstallCommand(A))
      Commands.insert("`" + *Command + "`");
  std::string Toolkits = "name a toolkit that has one in SPANCC_TOOLKITS";
  return Commands.empty()
             ? Toolkits
             : "run " + llvm::join(Commands, " and ") + ", or " + Toolkits;
}

static std::string realNames(ArrayRef<Arch> Archs) {
  return llvm::join(llvm::map_range(Archs, std::mem_fn(&Arch::realName)), ", ");
}

Error missingAssembler(Arch A) {
  return makeError("no ptxas here assembles " + A.realName() + "; " +
                   adviceFor(A));
}

static void warnOfRuntime(Planner &P) {
  const Toolkit &Kit = P.Found.Kit;
  std::map<llvm::VersionTuple, std::set<Arch>> Dropped;
  for (const CodeTarget &Target : P.Found.Choice.Targets) {
    std::optional<llvm::VersionTuple> Last = lastToolkit(Target.Code);
    if (Last && Last->getMajor() < Kit.Version.getMajor())
      Dropped[*Last].insert(Target.Code);
  }
  if (Dropped.empty() || !P.Inv.WarnOfOldTargets)
    return;

  std::vector<Toolkit> Installed = listToolkits(P.Found.Library);
  std::vector<std::string> Clauses;
  for (const auto &[Last, Archs] : Dropped) {
    Clauses.push_back(realNames(llvm::to_vector(Archs)) +
                      " (the last that can is CUDA " + Last.getAsString());
    auto Fit = llvm::find_if(Installed, [&](const Toolkit &Other) {
      return Other.canCompile() && Other.Version.getMajor() == Last.getMajor();
    });
    Clauses.back() +=
        Fit == Installed.end() ? ")" : "; there is " + Fit->describe() + ")";
  }
  P.warn("the runtime of CUDA " + Kit.release() + " cannot drive " +
         llvm::join(Clauses, " or ") +
         "; to run there, name such a toolkit in SPANCC_CUDA_PATH");
}

/// -arch=sm_90a brings compute_90a and compute_90, which -ptx and -cubin leave
/// out again.
static Expected<TargetList> singleTarget(const Planner &P, Goal Makes) {
  const TargetChoice &Choice = P.Found.Choice;
  const ArchFlags &Flags = P.Inv.Archs;
  bool IsExact = Choice.DecidedBy == "flags" &&
                 (!Flags.Codes.empty() || !Flags.Gencodes.empty());
  CodeTarget Main = *llvm::max_element(Choice.Targets, [](auto &A, auto &B) {
    return std::tie(A.Virtual.Scope, B.Kind) <
           std::tie(B.Virtual.Scope, A.Kind);
  });
  bool IsSingle = llvm::all_of(Choice.Targets, [&](const CodeTarget &Other) {
    if (Makes == Goal::Cubin && (IsExact || Other.Kind == ImageKind::SASS))
      return Other == Main;
    return IsExact ? Other.Virtual == Main.Virtual
                   : Other.Virtual.Number == Main.Virtual.Number;
  });
  StringRef Flag = Makes == Goal::PTX ? "-ptx" : "-cubin";
  if (!IsSingle)
    return makeError(Flag + " makes one image, but " +
                     quote(Choice.Targets.str()) + " came from " +
                     Choice.Explanation + "; name one, or use -fatbin");
  if (Makes == Goal::PTX)
    return TargetList{CodeTarget::ptx(Main.Virtual)};
  if (Main.Kind != ImageKind::SASS || P.Inv.LTO)
    return makeError("-cubin needs a real architecture such as " +
                     Main.Code.realName() + ", and no -dlto");
  return TargetList{Main};
}

/// Under -dlto, -arch=sm_80 means lto_80 as in nvcc. SASS that was asked for in
/// any other way stays.
static TargetList withLTO(const Planner &P) {
  const ArchFlags &Flags = P.Inv.Archs;
  StringRef DecidedBy = P.Found.Choice.DecidedBy;
  bool IsShorthand =
      DecidedBy == "default" ||
      (DecidedBy == "flags" && Flags.Codes.empty() && Flags.Gencodes.empty());
  TargetList Targets;
  for (const CodeTarget &Target : P.Found.Choice.Targets) {
    if (Target.Kind != ImageKind::SASS || !IsShorthand)
      Targets.add(Target);
    if (Target.Kind == ImageKind::SASS)
      Targets.add(CodeTarget::lto(Target.Virtual));
  }
  return Targets;
}

Expected<std::vector<Image>> chooseImages(Planner &P, Goal Makes) {
  TargetList Wanted = P.Inv.LTO ? withLTO(P) : P.Found.Choice.Targets;
  if (Makes == Goal::PTX || Makes == Goal::Cubin)
    if (Error Failure = singleTarget(P, Makes).moveInto(Wanted))
      return Failure;

  std::map<CodeTarget, Image> Images;
  std::vector<Arch> Unassembled;
  bool AllChecked = true;
  for (const CodeTarget &Target : Wanted) {
    Image I = chooseImage(P.assemblers(), Target);
    Images.emplace(I.Target, I);
    if (I.Target.Kind == Target.Kind)
      continue;
    if (Makes == Goal::Cubin)
      return missingAssembler(Target.Code);
    Unassembled.push_back(Target.Code);
    AllChecked &= I.Ptxas != nullptr;
  }
  if (!Unassembled.empty())
    P.warn("no ptxas here assembles " + realNames(Unassembled) + ", so " +
           (AllChecked ? "" : "unchecked ") +
           "PTX is embedded for the driver to compile; for machine code, " +
           adviceFor(Unassembled));
  if (Makes == Goal::Object)
    warnOfRuntime(P);
  auto Sorted = llvm::make_second_range(Images);
  return std::vector<Image>(Sorted.begin(), Sorted.end());
}

} // namespace spancc
