#include "spancc/Driver/Targets.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "spancc/Target/ArchParser.h"
#include "spancc/Target/ArchTable.h"
#include "spancc/Toolkit/Device.h"
#include "spancc/Toolkit/Toolkit.h"
#include <csignal>

namespace spancc {

static Expected<ArchRequest> readVariable(StringRef Name) {
  return parseArchList(getVariable(Name).value_or(""), Name);
}

static Expected<ArchRequest> readFlags(const ArchFlags &Flags) {
  ArchRequest Request;
  if (!Flags.Arch.empty() || !Flags.Codes.empty())
    if (Error Failure =
            parseArchAndCode(Flags.Arch, Flags.Codes).moveInto(Request))
      return Failure;
  for (StringRef Gencode : Flags.Gencodes) {
    Expected<TargetList> Targets = parseGencode(Gencode);
    if (!Targets)
      return Targets.takeError();
    Request.Targets.add(*Targets);
  }
  return Request;
}

static Expected<TargetList> nativeTargets() {
  // libcuda's threads inherit this mask, and so never take a signal for which
  // the scheduler waits.
  sigset_t All, Earlier;
  sigfillset(&All);
  pthread_sigmask(SIG_BLOCK, &All, &Earlier);
  Expected<DeviceDriver> Driver = queryDeviceDriver();
  pthread_sigmask(SIG_SETMASK, &Earlier, nullptr);
  if (!Driver)
    return Driver.takeError();
  TargetList Targets;
  for (const Device &GPU : Driver->Devices)
    Targets.add(CodeTarget::sass(GPU.Architecture));
  if (Targets.empty())
    return makeError("the driver shows none");
  return Targets;
}

static Error addTorchTargets(const Torch &Library, TargetChoice &Choice) {
  Expected<TargetList> Targets = readTorchTargets(Library);
  if (!Targets)
    return Targets.takeError();
  if (Choice.Targets.empty()) {
    Choice.DecidedBy = "libtorch";
    Choice.Explanation = "libtorch, of " + Library.describe();
  }
  Choice.Targets.add(*Targets);
  Choice.TorchVersion = Library.Version;
  return Error::success();
}

static void addNativeTargets(TargetChoice &Choice) {
  Expected<TargetList> Targets = nativeTargets();
  if (!Targets) {
    Choice.Warnings.push_back("'native' in " + Choice.Explanation +
                              " is passed over, as there is no GPU: " +
                              llvm::toString(Targets.takeError()));
    return;
  }
  if (Choice.Targets.empty()) {
    Choice.DecidedBy = "native";
    Choice.Explanation = "this machine's GPUs, for " + Choice.Explanation;
  }
  Choice.Targets.add(*Targets);
}

/// Leaves the targets empty where \p Request names none that can be had.
static Error resolve(const ArchRequest &Request, const Invocation &Inv,
                     const std::optional<Torch> &Library,
                     TargetChoice &Choice) {
  Choice.Targets = Request.Targets;
  if (Request.All || Request.AllMajor || Request.Common) {
    Expected<Toolkit> Kit = findToolkit(Inv.IncludeDirs, Library);
    if (!Kit)
      return Kit.takeError();
    Choice.Targets = Request.expand(Kit->Version);
  }
  if (Request.Torch) {
    Expected<Torch> Active = requireTorch(Inv.IncludeDirs);
    if (!Active)
      return Active.takeError();
    if (Error Failure = addTorchTargets(*Active, Choice))
      return Failure;
  }
  if (Request.Native)
    addNativeTargets(Choice);
  return Error::success();
}

Expected<TargetChoice> chooseTargets(const Invocation &Inv) {
  std::optional<Torch> Library;
  if (Error Failure = findTorch(Inv.IncludeDirs).moveInto(Library))
    return Failure;
  TargetChoice Choice;
  if (Library)
    Choice.TorchVersion = Library->Version;

  for (StringRef Origin :
       {"SPANCC_ARCHS", "flags", "TORCH_CUDA_ARCH_LIST", "CUDAARCHS"}) {
    // What the launcher filled in is only for commands that have nothing else.
    if (Origin == "TORCH_CUDA_ARCH_LIST" && !userSetTorchList() &&
        (Library || getVariable("CUDAARCHS")))
      continue;
    bool IsFlags = Origin == "flags";
    Expected<ArchRequest> Request =
        IsFlags ? readFlags(Inv.Archs) : readVariable(Origin);
    if (!Request)
      return Request.takeError();
    Choice.DecidedBy = Origin;
    Choice.Explanation = IsFlags ? "the command's flags" : Origin;
    if (Error Failure = resolve(*Request, Inv, Library, Choice))
      return Failure;
    if (!Choice.Targets.empty())
      return Choice;
  }

  if (Library) {
    if (Error Failure = addTorchTargets(*Library, Choice))
      return Failure;
    return Choice;
  }

  Expected<Toolkit> Kit = findToolkit(Inv.IncludeDirs);
  if (!Kit)
    return Kit.takeError();
  Arch Default = defaultArch(Kit->Version);
  Choice.Targets = {CodeTarget::sass(Default), CodeTarget::ptx(Default)};
  Choice.DecidedBy = "default";
  Choice.Explanation = "nvcc's default for CUDA " + Kit->release();
  return Choice;
}

} // namespace spancc
