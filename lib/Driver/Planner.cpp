#include "Planner.h"
#include "DeviceLink.h"
#include "Host.h"
#include "Modules.h"
#include "Preprocess.h"
#include "SourceJobs.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace spancc {

namespace path = llvm::sys::path;

/// Leaves room for the longest suffix within a file system's 255 bytes.
static constexpr size_t MaxStem = 180;

Planner::Planner(const Invocation &Inv, const Setup &Found)
    : Inv(Inv), Found(Found) {
  std::string Parent = getVariable("TMPDIR").value_or("/tmp");
  if (Inv.Run.ScratchBesideOutput && Inv.Makes == Goal::Object)
    Parent = path::parent_path(outputPath("a.o"));
  SmallString<32> Name;
  llvm::sys::fs::createUniquePath("spancc-%%%%%%%%%%%%", Name,
                                  /*MakeAbsolute=*/false);
  Result.Scratch = joinPath(Parent, Name);
}

ArrayRef<Assembler> Planner::assemblers() {
  if (!Assemblers)
    Assemblers = findAssemblers(Found.Kit, Found.Library);
  return *Assemblers;
}

std::string Planner::claimStem(StringRef Path) {
  std::string Base = path::stem(Path).take_front(MaxStem).str();
  std::string Stem = Base;
  for (unsigned Copy = 2; !Stems.insert(Stem).second; ++Copy)
    Stem = Base + "-" + std::to_string(Copy);
  return Result.Scratch + "/" + Stem;
}

void Planner::warn(const Twine &Message) {
  if (!llvm::is_contained(Result.Warnings, Message.str()))
    Result.Warnings.push_back(Message.str());
}

void Planner::deliver(StringRef From, StringRef To, bool IsExecutable) {
  if (To != "-" && !Delivered.insert(To).second)
    warn(quote(To) + " is written twice, and the later one stays");
  Result.Deliveries.push_back({From.str(), To.str(), IsExecutable});
}

void Planner::keep(StringRef File, StringRef Replaces) {
  StringRef Name = path::filename(Replaces.empty() ? File : Replaces);
  if (Inv.Run.Keep)
    Result.Deliveries.push_back({File.str(), joinPath(Inv.Run.KeepDir, Name)});
}

std::string Planner::outputPath(const Twine &DefaultName) const {
  return Inv.Output.empty() ? joinPath(Inv.OutputDir, DefaultName) : Inv.Output;
}

bool Planner::makes(StringRef File) const {
  return llvm::any_of(Result.Jobs, [&](const Job &J) {
    return llvm::is_contained(J.Outputs, File);
  });
}

const TargetList *Planner::relocatableImages(StringRef Object) const {
  auto Entry = Relocatable.find(Object);
  return Entry == Relocatable.end() ? nullptr : &Entry->second;
}

Plan Planner::take() {
  llvm::append_range(Result.Deliveries, Rules);
  if (Assemblers)
    Result.Assemblers = std::move(*Assemblers);
  return std::move(Result);
}

static StringRef suffixOf(Goal Makes) {
  switch (Makes) {
  case Goal::PTX:
    return ".ptx";
  case Goal::Cubin:
    return ".cubin";
  case Goal::FatBinary:
    return ".fatbin";
  default:
    return ".o";
  }
}

/// For the goals that make one output of each source.
static Error planEachSource(Planner &P) {
  for (const Input &In : P.Inv.Inputs) {
    if (!In.isFile() || In.Kind == InputKind::Object)
      continue;
    std::string Output =
        P.outputPath(path::stem(In.Text) + suffixOf(P.Inv.Makes));
    if (In.isHostSource()) {
      if (P.Inv.Makes == Goal::Object)
        planHostCompile(P, In, Output);
      continue;
    }
    Expected<std::string> Made = planSource(P, In, P.Inv.Makes, Output);
    if (!Made)
      return Made.takeError();
    P.deliver(*Made, Output);
  }
  return Error::success();
}

/// Returns the command's inputs with each source replaced by its object.
static Expected<std::vector<Input>> planObjects(Planner &P) {
  std::vector<Input> Inputs = P.Inv.Inputs;
  for (Input &In : Inputs) {
    bool IsDeviceCode =
        In.Kind >= InputKind::PTX && In.Kind <= InputKind::FatBinary;
    if (In.Kind >= InputKind::Object || (IsDeviceCode && P.Inv.DeviceLink))
      continue;
    std::string Object;
    if (In.isHostSource()) {
      Object = P.claimStem(In.Text) + ".o";
      planHostCompile(P, In, Object);
    } else if (Error Failure =
                   planSource(P, In, Goal::Object, ruleTargetOf(P.Inv, In.Text))
                       .moveInto(Object)) {
      return Failure;
    }
    P.keep(Object);
    In = {InputKind::Object, Object};
  }
  return Inputs;
}

/// For the goals that make one output of all the inputs.
static Error planLinks(Planner &P) {
  const Invocation &Inv = P.Inv;
  Expected<std::vector<Input>> Inputs = planObjects(P);
  if (!Inputs)
    return Inputs.takeError();

  if (Inv.DeviceLink && Inv.Makes <= Goal::Object) {
    std::string Output = P.outputPath("a_dlink" + suffixOf(Inv.Makes));
    Expected<std::string> Made = planDeviceLink(P, *Inputs, Inv.Makes, Output);
    if (!Made)
      return Made.takeError();
    P.deliver(*Made, Output);
    return Error::success();
  }

  bool IsArchive = Inv.Makes == Goal::Archive;
  std::string Output = P.outputPath(IsArchive ? "a.a" : "a.out");
  if (IsArchive
          ? Inv.DeviceLink
          : !Inv.Link.SkipDeviceLink && !findModules(P, *Inputs).empty()) {
    Expected<std::string> Made =
        planDeviceLink(P, *Inputs, Goal::Object, Output);
    if (!Made)
      return Made.takeError();
    P.keep(*Made);
    Inputs->insert(Inputs->begin(), {InputKind::Object, *Made});
  }
  return IsArchive ? planArchive(P, *Inputs, Output)
                   : planHostLink(P, *Inputs, Output);
}

static Error planGoal(Planner &P) {
  if (P.Inv.Makes <= Goal::Preprocessed)
    return planPreprocessing(P);
  if (P.Inv.Makes == Goal::LinkerScript) {
    Expected<std::string> Script = planLinkerScript(P);
    if (!Script)
      return Script.takeError();
    P.deliver(*Script, P.Inv.Output.empty() ? "-" : P.Inv.Output);
    return Error::success();
  }
  bool Links = P.Inv.DeviceLink || P.Inv.Makes > Goal::Object;
  return Links ? planLinks(P) : planEachSource(P);
}

Expected<Plan> planJobs(const Invocation &Inv, const Setup &Found) {
  Planner P(Inv, Found);
  if (Error Failure = planGoal(P))
    return Failure;
  return P.take();
}

} // namespace spancc
