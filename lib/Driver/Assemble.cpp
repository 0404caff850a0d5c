// The backend's settings, and ptxas.

#include "Child.h"
#include "DeviceJobs.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

namespace spancc {

BackendJob describeBackend(const Planner &P, const Unit &U, Arch Virtual,
                           ArrayRef<Image> Images) {
  BackendJob Work;
  Work.Target = Virtual;
  Work.Options = U.Device;
  Work.Libdevice = P.Inv.LibdeviceDir.empty()
                       ? P.Found.Kit.Libdevice
                       : joinPath(P.Inv.LibdeviceDir, "libdevice.10.bc");
  for (const Image &I : Images)
    if (I.Ptxas)
      Work.NewestPTX = std::min(Work.NewestPTX, I.Ptxas->newestPTX());
  // CuPy keys its cache on the comments of a PTX file.
  Work.Banner = "spancc " SPANCC_VERSION ", LLVM " LLVM_VERSION_STRING
                ", CUDA " +
                P.Found.Kit.Version.getAsString();
  return Work;
}

Error writePTX(const BackendJob &Work, StringRef Path) {
  Expected<std::string> PTX = generatePTX(Work);
  return PTX ? writeFile(Path, *PTX) : PTX.takeError();
}

std::vector<std::string> codeFlagsForPtxas(const Invocation &Inv,
                                           const DeviceOptions &Device) {
  std::vector<std::string> Flags = Inv.AssemblerFlags;
  if (!Device.FuseMultiplyAdd)
    Flags.emplace_back("--fmad=false");
  if (Device.DebugInfo == DeviceDebugInfo::Full)
    llvm::append_values(Flags, "-g", "--dont-merge-basicblocks",
                        "--return-at-end");
  if (Device.DebugInfo == DeviceDebugInfo::Lines)
    Flags.emplace_back("--generate-line-info");
  if (Device.Relocatable)
    Flags.emplace_back("--compile-only");
  return Flags;
}

namespace {

/// One run of ptxas, which assembles or only checks.
struct Assembly {
  std::vector<std::string> Command; ///< It lacks the input.
  std::string Input;
  /// Gets the input, with the ISA version raised as far as ptxas asked.
  std::string Accepted;
  /// Stands for the input in messages; empty where the user has that file.
  std::string Alias;
  /// For -ptx, whose reader may know more than ptxas does, as OptiX does.
  bool MayFail = false;

  PassReport operator()() const;

private:
  Expected<ProgramOutput> runPtxas() const;
};

} // namespace

Expected<ProgramOutput> Assembly::runPtxas() const {
  auto Original = readFile(Input);
  if (!Original)
    return Original.takeError();
  std::vector<std::string> Words = Command;
  Words.push_back(Accepted);
  for (std::string PTX = (*Original)->getBuffer().str();;) {
    if (Error Failure = writeFile(Accepted, PTX))
      return Failure;
    Expected<ProgramOutput> Ptxas = captureProgram(Words);
    if (!Ptxas || Ptxas->Status == 0)
      return Ptxas;
    std::optional<std::string> Raised = raisePTXVersion(PTX, Ptxas->Err);
    if (!Raised)
      return Ptxas;
    PTX = std::move(*Raised);
  }
}

PassReport Assembly::operator()() const {
  Expected<ProgramOutput> Ptxas = runPtxas();
  if (Ptxas && MayFail)
    return {};
  PassReport Report = toReport("ptxas", std::move(Ptxas));
  // Without the temporary file's name and line, all architectures say the same.
  for (std::string &Line : Report.Diagnostics) {
    auto [Before, After] = StringRef(Line).split(Accepted);
    if (After.contains(';'))
      Line = Alias.empty()
                 ? (Before + Input + After).str()
                 : (Before + Alias + ";" + After.split(';').second).str();
  }
  return Report;
}

static Assembly describeAssembly(const Planner &P, const Unit &U,
                                 const Image &I, StringRef Cubin) {
  const Invocation &Inv = P.Inv;
  // For a virtual architecture ptxas checks, and generates no code.
  Assembly Work;
  Work.Command = {I.Ptxas->Path, "-m64",
                  "-arch=" + (Cubin.empty() ? I.AssembledAs.virtualName()
                                            : I.AssembledAs.realName())};
  llvm::append_range(Work.Command, codeFlagsForPtxas(Inv, U.Device));
  if (Inv.Quiet)
    Work.Command.emplace_back("--disable-warnings");
  else if (Inv.CUDA.DeviceWarningsAreErrors)
    Work.Command.emplace_back("--warning-as-error");
  if (Inv.ResourceUsage && !U.Device.Relocatable && !Cubin.empty())
    Work.Command.emplace_back("--verbose");
  if (!Cubin.empty())
    llvm::append_values(Work.Command, "-o", Cubin.str());
  Work.MayFail = Inv.Makes == Goal::PTX;
  return Work;
}

/// Returns the path of the PTX that ptxas accepted.
static std::string planPtxas(Planner &P, const Unit &U, const Image &I,
                             StringRef PTX, StringRef Cubin, StringRef Stem) {
  Assembly Work = describeAssembly(P, U, I, Cubin);
  Work.Input = PTX;
  Work.Accepted = (Stem + "." + I.Target.name() + ".accepted.ptx").str();
  if (P.makes(PTX) && !P.Inv.Run.Keep)
    Work.Alias = U.Subject;

  Job J = {.Step = "ptxas",
           .Subject = U.Subject,
           .Target = I.Target.Code.realName(),
           .Inputs = {Work.Input},
           .Outputs = {Work.Accepted},
           .Command = Work.Command,
           .Action = Work};
  J.Command.push_back(Work.Input);
  if (!Cubin.empty())
    J.Outputs.push_back(Cubin.str());
  P.add(std::move(J));
  return Work.Accepted;
}

std::vector<ImageFile> planAssembly(Planner &P, const Unit &U, StringRef Stem,
                                    StringRef PTX, ArrayRef<Image> Images) {
  std::vector<ImageFile> Files;
  for (const Image &I : Images) {
    if (I.Target.Kind == ImageKind::SASS) {
      std::string Cubin = Stem.str() +
                          (Images.size() > 1 ? "." + I.Target.name() : "") +
                          ".cubin";
      Files.push_back({I, Cubin, planPtxas(P, U, I, PTX, Cubin, Stem)});
      P.keep(Cubin);
    } else if (I.Target.Kind == ImageKind::PTX && !Files.empty()) {
      // Assembling it has checked it.
      ImageFile Assembled = Files.front();
      Files.push_back({{I.Target, Assembled.What.Ptxas, I.AssembledAs},
                       Assembled.PTX,
                       Assembled.PTX});
    } else if (I.Target.Kind == ImageKind::PTX) {
      std::string Checked =
          I.Ptxas ? planPtxas(P, U, I, PTX, "", Stem) : PTX.str();
      Files.push_back({I, Checked, Checked});
    }
  }
  return Files;
}

} // namespace spancc
