// host pass ─► per virtual architecture: device pass ─► backend ─► ptxas ─►
// pack

#include "SourceJobs.h"
#include "DeviceFiles.h"
#include "DeviceJobs.h"
#include "Host.h"
#include "Preprocess.h"
#include "spancc/Driver/Sources.h"
#include "spancc/Frontend/HostFlags.h"
#include "spancc/Toolkit/Cache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <map>

namespace spancc {

Expected<Source> describeSources(const Invocation &Inv, const Toolkit &Kit,
                                 const HostCompiler &Compiler,
                                 const TargetList &Targets) {
  if (Expected<uint64_t> Capacity = cacheCapacity(); !Capacity)
    return Capacity.takeError();
  Source Src = Inv.CUDA;
  Expected<HostEnvironment> Host = probeHostCompiler(Compiler, Inv.HostFlags);
  if (!Host)
    return Host.takeError();
  Src.HostBuiltinIncludes = Host->BuiltinIncludes;
  Src.HostIncludes = Host->Includes;
  Src.GnuVersion = Host->GnuVersion;
  Src.ToolkitIncludes = Kit.IncludeDirs;
  Src.ToolkitVersion = Kit.Version;

  Src.Archs = Targets.virtualArchs();
  Src.Device.Relocatable |= llvm::any_of(
      Targets, [](const CodeTarget &T) { return T.Kind == ImageKind::LTO; });
  Src.Color = llvm::errs().has_colors();
  Src.Plain = isPlainRun();
  return Src;
}

Expected<Source> describeSource(const Planner &P, StringRef Path) {
  const Invocation &Inv = P.Inv;
  std::vector<std::string> HostFlags = Inv.HostFlags;
  if (Inv.CUDA.DeviceWarningsAreErrors)
    HostFlags.insert(HostFlags.begin(), "-Werror");
  Expected<std::vector<std::string>> Flags = translateHostFlags(HostFlags);
  if (!Flags)
    return Flags.takeError();
  Expected<Source> Src =
      describeSources(Inv, P.Found.Kit, P.Found.Host, P.Found.Choice.Targets);
  if (!Src)
    return Src;
  Src->Path = Path;
  Src->Flags = std::move(*Flags);
  llvm::append_range(Src->Flags, Inv.ClangFlags);
  llvm::append_range(Src->Flags, Inv.SourceFlags);
  return Src;
}

static Job hostPass(const Source &Src, const std::string &Object,
                    const std::string &Manifest) {
  Job J = {.Step = "host pass",
           .Subject = Src.Path,
           .Outputs = {Object, Manifest},
           .Command = {"spancc:host"},
           .Action = [=] { return compileHost(Src, Object, Manifest); }};
  llvm::append_range(J.Command, Src.Flags);
  llvm::append_values(J.Command, Src.Path, "-o", Object);
  return J;
}

/// Where the shared pass leaves the bitcode for \p Virtual, if it succeeds.
static std::string sharedBitcode(StringRef Manifest, Arch Virtual) {
  return (Manifest + "." + Virtual.virtualName()).str();
}

/// Its output stands for bitcode that it may not make.
static Job sharedPass(const Source &Src, const std::string &Manifest) {
  std::vector<std::string> Bitcode, Targets;
  for (Arch Virtual : Src.Archs) {
    Bitcode.push_back(sharedBitcode(Manifest, Virtual));
    Targets.push_back(Virtual.realName());
  }
  return {.Step = "shared device pass",
          .Subject = Src.Path,
          .Target = llvm::join(Targets, " "),
          .Inputs = {Manifest},
          .Outputs = {Manifest + ".shared"},
          .Command = {"spancc:devices", Src.Path},
          .Action = [=] { return compileDevices(Src, Manifest, Bitcode); }};
}

static Job devicePass(const Source &Src, Arch Virtual,
                      const std::string &Manifest, const std::string &Bitcode) {
  // CMake makes its default list of each `-arch compute_NN` that -v prints.
  Job J = {
      .Step = "device pass",
      .Subject = Src.Path,
      .Target = Virtual.realName(),
      .Outputs = {Bitcode},
      .Command = {"spancc:device", "-arch", Virtual.virtualName()},
      .Action = [=] {
        if (!Manifest.empty() &&
            !llvm::sys::fs::rename(sharedBitcode(Manifest, Virtual), Bitcode))
          return PassReport();
        return compileDevice(Src, Virtual, Manifest, Bitcode);
      }};
  if (!Manifest.empty())
    J.Inputs.push_back(mayShareDevicePass(Src) ? Manifest + ".shared"
                                               : Manifest);
  llvm::append_range(J.Command, Src.Flags);
  llvm::append_values(J.Command, Src.Path, "-o", Bitcode);
  return J;
}

/// Adds the jobs from \p Bitcode to \p Images, which share a virtual
/// architecture.
static std::vector<ImageFile> planImages(Planner &P, const Unit &U,
                                         const std::string &Stem,
                                         const std::string &Bitcode,
                                         ArrayRef<Image> Images) {
  std::vector<ImageFile> Files;
  // LTO images come last, and need nothing more.
  if (Images.front().Target.Kind != ImageKind::LTO) {
    BackendJob Work = describeBackend(P, U, Images.front().Target.Virtual);
    Work.Inputs = {Bitcode};
    std::string PTX = Stem + ".ptx";
    P.add({.Step = "backend",
           .Subject = U.Subject,
           .Target = Work.Target.realName(),
           .Inputs = Work.Inputs,
           .Outputs = {PTX},
           .Command = {"spancc:backend", Bitcode, "-o", PTX},
           .Action = [=] { return toReport(writePTX(Work, PTX)); }});
    P.keep(PTX);
    Files = planAssembly(P, U, Stem, PTX, Images);
  }
  for (const Image &I : Images)
    if (I.Target.Kind == ImageKind::LTO)
      Files.push_back({I, Bitcode, ""});
  return Files;
}

Expected<std::string> planSource(Planner &P, const Input &In, Goal Makes,
                                 StringRef FinalName) {
  if (In.Kind != InputKind::CUDA)
    return planDeviceFile(P, In, Makes);
  Expected<Source> Src = describeSource(P, In.Text);
  if (!Src)
    return Src.takeError();
  Expected<std::vector<Image>> Images = chooseImages(P, Makes);
  if (!Images)
    return Images.takeError();
  std::map<Arch, std::vector<Image>> ByVirtual;
  for (const Image &I : *Images)
    ByVirtual[I.Target.Virtual].push_back(I);

  Unit U = {In.Text, P.claimStem(In.Text), Src->Device};
  HeaderLists Headers(P.Inv.Dependencies.WithCompile);
  std::string HostObject, Manifest;
  if (Makes == Goal::Object) {
    HostObject = U.Stem + ".host.o";
    Manifest = U.Stem + ".manifest";
    P.add(Headers.collect(hostPass(*Src, HostObject, Manifest)));
    planSearchList(P, In.Text);
    if (mayShareDevicePass(*Src))
      P.add(Headers.collect(sharedPass(*Src, Manifest)));
  }

  std::vector<ImageFile> Files;
  for (const auto &[Virtual, Group] : ByVirtual) {
    std::string Stem =
        U.Stem + (ByVirtual.size() > 1 ? "." + Virtual.virtualName() : "");
    std::string Bitcode = Stem + ".bc";
    P.add(Headers.collect(devicePass(*Src, Virtual, Manifest, Bitcode)));
    P.keep(Bitcode);
    llvm::append_range(Files, planImages(P, U, Stem, Bitcode, Group));
  }

  std::string Made = Makes >= Goal::FatBinary
                         ? planPacking(P, U, Files, HostObject)
                         : Files.front().Path;
  if (P.Inv.Dependencies.WithCompile)
    planRule(P, In.Text, Headers, FinalName, Made);
  return Made;
}

} // namespace spancc
