#include "DeviceLink.h"
#include "Child.h"
#include "Host.h"
#include "LTO.h"
#include "Modules.h"
#include "Stubs.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "spancc/Target/ArchTable.h"
#include "spancc/Target/RunsOn.h"
#include "llvm/Support/Path.h"

namespace spancc {

namespace path = llvm::sys::path;

namespace {

/// The planning of one device link.
class DeviceLinker {
public:
  DeviceLinker(Planner &P, ArrayRef<Input> Inputs, StringRef FinalName);

  Expected<std::string> plan(Goal Makes);

private:
  Expected<std::vector<Image>> chooseLinks();
  Error checkHasPTX(Arch GPU) const;
  const std::string &pathOf(Module &M);
  bool isOptimized(const Module &M, Arch Real) const;
  std::string assemble(StringRef PTX, const Image &Real);
  std::string planOptimized(const Image &Real);
  std::vector<std::string> planInputs(const Image &Real);
  Error planNvlink(const Image &Target);

  Planner &P;
  ArrayRef<Input> Inputs;
  std::vector<Module> Modules;
  bool HasDeviceFiles;
  Unit U;

  std::vector<ImageFile> Cubins;
  LinkedModules Registry;
};

} // namespace

static bool isDeviceFile(const Input &In) {
  return In.Kind >= InputKind::PTX && In.Kind <= InputKind::FatBinary;
}

DeviceLinker::DeviceLinker(Planner &P, ArrayRef<Input> Inputs,
                           StringRef FinalName)
    : P(P), Inputs(Inputs), Modules(findModules(P, Inputs)),
      HasDeviceFiles(llvm::any_of(Inputs, isDeviceFile)),
      U{FinalName.str(), P.claimStem("a_dlink"), P.Inv.CUDA.Device,
        /*IsLinked=*/!P.Inv.Link.Partial} {
  U.Device.Relocatable = true;
}

/// The architectures for which every module has machine code or our IR.
static TargetList commonTargets(ArrayRef<Module> Modules) {
  TargetList Common;
  if (Modules.empty())
    return Common;
  std::vector<Arch> Candidates = Modules.front().OurIR;
  for (const CodeTarget &Image : Modules.front().Images)
    Candidates.push_back(Image.Code);
  for (Arch A : Candidates)
    if (llvm::all_of(Modules, [&](const Module &M) {
          return M.Images.contains(ImageKind::SASS, A) ||
                 llvm::is_contained(M.OurIR, A);
        }))
      Common.add(CodeTarget::sass(A));
  return Common;
}

/// For a target that is left to the driver.
Error DeviceLinker::checkHasPTX(Arch GPU) const {
  for (const Module &M : Modules)
    if (!M.OurIR.empty() && runsOn(M.Images, GPU) == RunMode::No)
      return makeError(quote(path::filename(M.Name)) +
                       " has IR but no PTX for " + GPU.realName() +
                       ", for which no machine code is made; compile it "
                       "without -dlto");
  return Error::success();
}

/// The real architectures. Where there is none, one virtual architecture, for
/// which nvlink only lists the modules: the driver links their PTX.
Expected<std::vector<Image>> DeviceLinker::chooseLinks() {
  TargetList Wanted = P.Found.Choice.Targets;
  // The objects' list may have come from a torch that this command cannot see.
  if (TargetList Common = commonTargets(Modules);
      P.Found.Choice.DecidedBy == "default" && !Common.empty())
    Wanted = Common;

  TargetList Links;
  for (const CodeTarget &Target : Wanted)
    if (Target.Kind != ImageKind::PTX)
      Links.add(CodeTarget::sass(Target.Code));

  std::vector<Image> Real, Virtual;
  for (const CodeTarget &Target : Links.empty() ? Wanted : Links) {
    Image I = chooseImage(P.assemblers(), Target);
    if (I.Target.Kind == ImageKind::SASS) {
      Real.push_back(I);
      continue;
    }
    if (Error Failure = checkHasPTX(Target.Code))
      return Failure;
    Virtual = {I};
  }
  return Real.empty() ? Virtual : Real;
}

/// Writes out a member of an archive the first time that it is needed alone.
const std::string &DeviceLinker::pathOf(Module &M) {
  if (!M.Path.empty())
    return M.Path;
  M.Path = P.claimStem(StringRef(M.Name).rsplit('(').second) + ".o";
  P.add({.Step = "unpacking",
         .Subject = M.Name,
         .Outputs = {M.Path},
         .Command = {"spancc:unpack", M.Name, "-o", M.Path},
         .Action = [M] { return toReport(writeFile(M.Path, M.Member)); }});
  return M.Path;
}

/// Without -dlto, our IR is used only where nvlink would find nothing.
bool DeviceLinker::isOptimized(const Module &M, Arch Real) const {
  return llvm::any_of(M.OurIR, [&](Arch A) { return canAssemble(A, Real); }) &&
         (P.Inv.LTO || runsOn(M.Images, Real) == RunMode::No);
}

std::string DeviceLinker::assemble(StringRef PTX, const Image &Real) {
  return planAssembly(P, U, P.claimStem(PTX), PTX, Real).front().Path;
}

/// Returns the path of the PTX of the modules that are optimised together, or
/// nothing if there are none.
std::string DeviceLinker::planOptimized(const Image &Real) {
  std::vector<std::string> Objects;
  for (Module &M : Modules)
    if (isOptimized(M, Real.Target.Code))
      Objects.push_back(pathOf(M));
  if (Objects.empty())
    return "";
  llvm::append_range(Registry.Optimized, Objects);
  bool IsWhole =
      Objects.size() == Modules.size() && !HasDeviceFiles && U.IsLinked;
  return planLTO(P, U, Real, Objects, IsWhole);
}

std::vector<std::string> DeviceLinker::planInputs(const Image &Real) {
  bool IsReal = Real.Target.Kind == ImageKind::SASS;
  std::string Optimized = IsReal ? planOptimized(Real) : "";
  std::vector<std::string> Files;
  if (!Optimized.empty())
    Files.push_back(assemble(Optimized, Real));
  for (const Input &In : llvm::make_filter_range(Inputs, isDeviceFile))
    Files.push_back(In.Kind == InputKind::PTX && IsReal
                        ? assemble(In.Text, Real)
                        : In.Text);
  llvm::append_range(Registry.DeviceFiles, Files);
  for (Module &M : Modules)
    if (Optimized.empty() || !isOptimized(M, Real.Target.Code))
      Files.push_back(pathOf(M));
  return Files;
}

static std::vector<std::string> nvlinkFlags(const Planner &P, StringRef Nvlink,
                                            ArrayRef<Module> Modules) {
  const Invocation &Inv = P.Inv;
  std::vector<std::string> Flags = Inv.Link.NvlinkFlags;
  llvm::append_values(Flags, "-m64", "-cpu-arch=X86_64");
  if (Inv.CUDA.Device.DebugInfo == DeviceDebugInfo::Full)
    Flags.emplace_back("--debug");
  if (Inv.ResourceUsage)
    Flags.emplace_back("--verbose");
  if (Inv.Quiet)
    Flags.emplace_back("--disable-warnings");
  else if (Inv.CUDA.DeviceWarningsAreErrors)
    Flags.emplace_back("--warning-as-error");

  // nvlink optimises the IR in nvcc's objects itself.
  auto IsIR = [](const CodeTarget &T) { return T.Kind == ImageKind::LTO; };
  if (Inv.LTO && llvm::any_of(Modules, [&](const Module &M) {
        return llvm::any_of(M.Images, IsIR);
      }))
    llvm::append_values(Flags, "-dlto",
                        "-nvvmpath=" +
                            joinPath(path::parent_path(Nvlink), "../nvvm"));

  std::vector<std::string> Folders = Inv.Link.LibraryDirs;
  llvm::append_range(Folders, P.Found.Kit.LibraryDirs);
  std::optional<std::string> Runtime = findArchive(Folders, "cudadevrt");
  if (Inv.Link.Partial)
    Flags.emplace_back("--relocatable-link");
  else if (Inv.Link.DeviceRuntime && Runtime)
    Flags.push_back(*Runtime); // nvlink would write a -L into the cubin.
  return Flags;
}

Error DeviceLinker::planNvlink(const Image &Target) {
  if (!Target.Ptxas)
    return missingAssembler(Target.Target.Code);
  Expected<std::string> Nvlink =
      findDeviceLinker(P.assemblers(), *Target.Ptxas, Target.AssembledAs);
  if (!Nvlink)
    return Nvlink.takeError();

  bool IsReal = Target.Target.Kind == ImageKind::SASS;
  std::string Name =
      IsReal ? Target.AssembledAs.realName() : Target.AssembledAs.virtualName();
  std::string List = U.Stem + "." + Name + ".reg.c";
  Registry.Lists.push_back(List);
  Job J = {.Step = "nvlink",
           .Subject = U.Subject,
           .Target = Target.Target.Code.realName(),
           .Inputs = planInputs(Target),
           .Outputs = {List},
           .Command = {*Nvlink, "--arch=" + Name,
                       "--register-link-binaries=" + List}};
  llvm::append_range(J.Command, J.Inputs);
  llvm::append_range(J.Command, nvlinkFlags(P, *Nvlink, Modules));
  if (IsReal) {
    std::string Cubin = U.Stem + "." + Name + ".cubin";
    J.Outputs.push_back(Cubin);
    llvm::append_values(J.Command, "-o", Cubin);
    Cubins.push_back({Target, Cubin, ""});
    P.keep(Cubin);
  }
  J.Action = [Command = J.Command] {
    return toReport("nvlink", captureProgram(Command));
  };
  P.add(std::move(J));
  return Error::success();
}

Expected<std::string> DeviceLinker::plan(Goal Makes) {
  // PyTorch and CMake run a device link whether or not there is work for it.
  bool HasWork = !Modules.empty() || HasDeviceFiles;
  std::vector<Image> Targets;
  if (HasWork)
    if (Error Failure = chooseLinks().moveInto(Targets))
      return Failure;
  if (Makes <= Goal::Cubin &&
      (Targets.size() != 1 || Targets.front().Target.Kind != ImageKind::SASS))
    return makeError(
        HasWork ? "a device link to -ptx or -cubin needs one real architecture"
                : "no input has relocatable device code; compile with -dc");
  if (Makes == Goal::PTX) {
    if (!llvm::all_of(Modules,
                      [&](const Module &M) {
                        return isOptimized(M, Targets.front().Target.Code);
                      }) ||
        HasDeviceFiles)
      return makeError("-dlink -ptx needs -dlto, and only objects that spancc "
                       "compiled with -dlto");
    return planOptimized(Targets.front());
  }

  for (const Image &Target : Targets)
    if (Error Failure = planNvlink(Target))
      return Failure;
  if (Makes == Goal::Cubin)
    return Cubins.front().Path;
  if (Makes == Goal::FatBinary)
    return planPacking(P, U, Cubins);
  if (U.IsLinked)
    return planPacking(P, U, Cubins, planLinkStub(P, U, Registry));
  if (Cubins.empty())
    return makeError("-r needs a real architecture for the device code");
  return planPacking(P, U, Cubins, planModuleStub(P, U, Cubins.front().Path));
}

Expected<std::string> planDeviceLink(Planner &P, ArrayRef<Input> Inputs,
                                     Goal Makes, StringRef FinalName) {
  return DeviceLinker(P, Inputs, FinalName).plan(Makes);
}

Expected<std::string> planLinkerScript(Planner &P) {
  Arch Any = defaultArch(P.Found.Kit.Version);
  const Assembler *Ptxas = pickAssembler(P.assemblers(), Any);
  if (!Ptxas)
    return missingAssembler(Any);
  Expected<std::string> Nvlink = findDeviceLinker(P.assemblers(), *Ptxas, Any);
  if (!Nvlink)
    return Nvlink.takeError();

  const LinkOptions &Link = P.Inv.Link;
  std::string Script = P.claimStem("host") + ".lds";
  std::vector<std::string> Command = {*Nvlink,
                                      "-m64",
                                      "--host-ccbin",
                                      P.Found.Host.Path,
                                      "-o",
                                      Script,
                                      Link.AugmentScript
                                          ? "--gen-host-linker-script=lcs-aug"
                                          : "--gen-host-linker-script=lcs-abs"};
  if (Link.Shared || Link.Partial)
    Command.emplace_back(Link.Partial ? "-r" : "--shared");
  P.add({.Step = "nvlink",
         .Subject = "the host linker script",
         .Outputs = {Script},
         .Command = std::move(Command)});
  return Script;
}

} // namespace spancc
