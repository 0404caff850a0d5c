#include "spancc/Launcher/Checkup.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "spancc/Target/ArchParser.h"
#include "spancc/Target/ArchTable.h"
#include "spancc/Target/RunsOn.h"
#include "spancc/Toolkit/Root.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

namespace spancc {

using llvm::VersionTuple;

/// The value of \p Result; its error becomes a problem.
template <typename T>
static std::optional<T> take(Expected<T> Result, Checkup &Report) {
  if (Result)
    return std::move(*Result);
  Report.Problems.push_back(toString(Result.takeError()));
  return std::nullopt;
}

static void examineTorch(Checkup &Report) {
  Report.Library = take(findActiveTorch(), Report).value_or(std::nullopt);
  if (Report.Library)
    Report.TorchTargets =
        take(readTorchTargets(*Report.Library), Report).value_or(TargetList());
}

static void examineToolkits(Checkup &Report) {
  Report.Toolkits = listToolkits(Report.Library);
  Report.Kit = take(
      Report.Library ? findToolkitFor(*Report.Library) : findToolkit(), Report);
  Report.Assemblers =
      findAssemblers(Report.Kit.value_or(Toolkit()), Report.Library);
  if (Report.Kit)
    take(toolkitRoot(*Report.Kit), Report);
}

static void checkArchVariables(Checkup &Report) {
  for (StringRef Name : {"SPANCC_ARCHS", "TORCH_CUDA_ARCH_LIST", "CUDAARCHS"})
    if (std::optional<std::string> Text = getVariable(Name))
      take(parseArchList(*Text, Name), Report);
}

static void checkAssemblers(Checkup &Report) {
  std::map<std::string, std::vector<std::string>> ByCommand;
  for (const ArchInfo &Info : allArchs()) {
    Arch A{Info.Number};
    if (pickAssembler(Report.Assemblers, A))
      continue;
    if (std::optional<std::string> Command = assemblerInstallCommand(A))
      ByCommand[*Command].push_back(A.realName());
  }
  for (const auto &[Command, Names] : ByCommand)
    Report.Notes.push_back(
        "no ptxas assembles " + llvm::join(Names, " ") +
        ", so they get PTX alone; for machine code, run: " + Command);
}

/// \p Owner is what brings the runtime of \p Release.
static void checkRuntime(Checkup &Report, const DeviceDriver &Driver,
                         VersionTuple Release, const std::string &Owner) {
  if (Driver.CUDAVersion.getMajor() < Release.getMajor())
    Report.Problems.push_back(
        "the driver, for CUDA " + Driver.CUDAVersion.getAsString() +
        ", is too old for the runtime of " + Owner + "; update it to " +
        std::to_string(firstDriverForToolkit(Release)) +
        " or later, or use CUDA " +
        std::to_string(Driver.CUDAVersion.getMajor()));
  for (const Device &GPU : Driver.Devices) {
    if (!findArch(GPU.Architecture))
      continue;
    if (std::optional<VersionTuple> Last = lastToolkit(GPU.Architecture);
        Last && Last->getMajor() < Release.getMajor())
      Report.Problems.push_back("the runtime of " + Owner + " cannot drive " +
                                GPU.Name + " (" + GPU.Architecture.realName() +
                                "); use CUDA " + Last->getAsString() +
                                " or older");
  }
}

static void checkTorchCode(Checkup &Report, const Torch &Library,
                           const Device &GPU) {
  std::string Subject = GPU.Name + " (" + GPU.Architecture.realName() + ")";
  std::string Remedy =
      "; install a torch that was built for " + GPU.Architecture.realName();
  RunMode Mode = runsOn(Report.TorchTargets, GPU.Architecture);
  if (Mode == RunMode::No)
    Report.Problems.push_back(Library.describe() + " has no code for " +
                              Subject + Remedy);
  if (Mode == RunMode::JIT)
    Report.Notes.push_back(Library.describe() + " has only PTX for " + Subject +
                           ", which the driver must compile first" + Remedy);
}

static void examineDevices(Checkup &Report) {
  Expected<DeviceDriver> Driver = queryDeviceDriver();
  if (!Driver) {
    Report.WhyNoDriver = toString(Driver.takeError());
    return;
  }
  Report.Driver = *Driver;
  const std::optional<Torch> &Library = Report.Library;
  // The toolkit has torch's major, so one check speaks for both.
  if (Library && Library->CUDAVersion)
    checkRuntime(Report, *Driver, *Library->CUDAVersion,
                 Library->describe() + ", CUDA " +
                     Library->CUDAVersion->getAsString());
  else if (Report.Kit)
    checkRuntime(Report, *Driver, Report.Kit->Version, Report.Kit->describe());
  if (Library && !Report.TorchTargets.empty())
    for (const Device &GPU : Driver->Devices)
      checkTorchCode(Report, *Library, GPU);
}

Checkup examineMachine() {
  Checkup Report;
  examineTorch(Report);
  examineToolkits(Report);
  checkAssemblers(Report);
  Report.Compiler = take(findHostCompiler(""), Report);
  if (Report.Compiler)
    Report.Host = take(probeHostCompiler(*Report.Compiler), Report);
  checkArchVariables(Report);
  examineDevices(Report);
  // Machines often have several GPUs of one kind.
  for (std::vector<std::string> *List : {&Report.Problems, &Report.Notes})
    List->erase(llvm::unique(*List), List->end());
  return Report;
}

} // namespace spancc
