// `spancc doctor`: what was found, what does not fit, and what to do.

#include "Arguments.h"
#include "Subcommands.h"
#include "spancc/Launcher/Checkup.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "spancc/Target/ArchTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace spancc {

using Lines = std::vector<std::string>;

static void printSection(StringRef Title, const Lines &Body) {
  llvm::outs() << Title << '\n';
  for (const std::string &Line : Body.empty() ? Lines{"none"} : Body)
    llvm::outs() << "  " << Line << '\n';
}

static Lines describeToolkits(const Checkup &Report) {
  Lines Body;
  for (const Toolkit &Kit : Report.Toolkits) {
    std::string Line = Kit.describe() + " (from " + Kit.Origin + ")";
    if (Report.Kit && Report.Kit->Home == Kit.Home)
      Line += ", in use";
    if (!Kit.Missing.empty())
      Line += ", lacks " + Kit.describeMissing();
    Body.push_back(Line);
  }
  return Body;
}

/// The architectures that get \p Ptxas, or for null, that get none.
static std::string archsOf(const Checkup &Report, const Assembler *Ptxas) {
  Lines Names;
  for (const ArchInfo &Info : allArchs())
    if (pickAssembler(Report.Assemblers, Arch{Info.Number}) == Ptxas)
      Names.push_back(Arch{Info.Number}.realName());
  return llvm::join(Names, " ");
}

static Lines describeAssemblers(const Checkup &Report) {
  Lines Body;
  for (const Assembler &Ptxas : Report.Assemblers) {
    Body.push_back(Ptxas.Version.getAsString() + " at " + quote(Ptxas.Path));
    std::string Names = archsOf(Report, &Ptxas);
    Body.push_back("  " + (Names.empty() ? "not needed" : Names));
  }
  if (std::string Names = archsOf(Report, nullptr); !Names.empty())
    Body.push_back("PTX alone for " + Names);
  return Body;
}

static Lines describeHostCompiler(const Checkup &Report) {
  if (!Report.Compiler || !Report.Host)
    return {};
  return {(Report.Host->IsClang ? "clang " : "gcc ") +
          Report.Host->Version.getAsString() + " at " +
          quote(Report.Compiler->Path)};
}

static Lines describeTorch(const Checkup &Report) {
  if (!Report.Library)
    return {};
  const Torch &Library = *Report.Library;
  if (!Library.HasCUDA)
    return {Library.describe(), "CPU-only"};
  std::string Release =
      Library.CUDAVersion ? " " + Library.CUDAVersion->getAsString() : "";
  return {Library.describe(),
          "built with CUDA" + Release + " for " + Report.TorchTargets.str()};
}

static Lines describeDriver(const Checkup &Report) {
  if (!Report.Driver)
    return {Report.WhyNoDriver + "; building needs none"};
  const DeviceDriver &Driver = *Report.Driver;
  return {(Driver.Version ? Driver.Version->getAsString() + ", " : "") +
          "for CUDA up to " + Driver.CUDAVersion.getAsString()};
}

static Lines describeDevices(const Checkup &Report) {
  Lines Body;
  if (Report.Driver)
    for (const Device &GPU : Report.Driver->Devices)
      Body.push_back(GPU.Name + " (" + GPU.Architecture.realName() + ")");
  return Body;
}

int doctorMain(ArrayRef<const char *> Args) {
  if (!Args.empty() && Arguments(Args).takeHelp()) {
    llvm::outs() << "usage: spancc doctor\n\nShows what spancc finds here and "
                    "what to mend. It exits with 1 if there is a problem.\n";
    return 0;
  }
  if (!Args.empty()) {
    reportError(makeError("unknown option " + quote(Args.front()) +
                          "; 'spancc doctor' takes none"));
    return 1;
  }
  Checkup Report = examineMachine();
  printSection("spancc", {SPANCC_VERSION " at " + quote(executablePath())});
  printSection("Toolkits", describeToolkits(Report));
  printSection("ptxas", describeAssemblers(Report));
  printSection("Host compiler", describeHostCompiler(Report));
  printSection("PyTorch", describeTorch(Report));
  printSection("Driver", describeDriver(Report));
  printSection("GPUs", describeDevices(Report));
  if (!Report.Notes.empty())
    printSection("Notes", Report.Notes);
  printSection("Problems", Report.Problems);
  return Report.Problems.empty() ? 0 : 1;
}

} // namespace spancc
