// The backend's settings, and ptxas.

#include "Child.h"
#include "DeviceJobs.h"
#include "RegisterBounds.h"
#include "spancc/Support/Fields.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Heap.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "spancc/Toolkit/Cache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace spancc {

BackendJob describeBackend(const Planner &P, const Unit &U, Arch Virtual) {
  BackendJob Work;
  Work.Target = Virtual;
  Work.Options = U.Device;
  Work.Libdevice = P.Inv.LibdeviceDir.empty()
                       ? P.Found.Kit.Libdevice
                       : joinPath(P.Inv.LibdeviceDir, "libdevice.10.bc");

  // CuPy keys its cache on the comments of a PTX file.
  Work.Banner = "spancc " SPANCC_VERSION ", LLVM " LLVM_VERSION_STRING
                ", CUDA " +
                P.Found.Kit.Version.getAsString();
  return Work;
}

/// A tool is large, and most commands run it several times.
static std::string digestOfTool(const std::string &Path) {
  static llvm::StringMap<std::string> Known;
  auto [Entry, IsNew] = Known.try_emplace(Path);
  if (IsNew && hasCache())
    if (auto File = llvm::expectedToOptional(readFile(Path)))
      Entry->second = digest((*File)->getBuffer());
  return Entry->second;
}

/// The key of what is made from the contents of \p Files with \p Settings. None
/// if there is no cache, or if a file cannot be read.
static std::optional<std::string> keyFor(StringRef Kind,
                                         ArrayRef<std::string> Files,
                                         std::vector<std::string> Settings) {
  if (!hasCache())
    return std::nullopt;
  for (StringRef Path : Files) {
    auto File = llvm::expectedToOptional(readFile(Path));
    if (!File)
      return std::nullopt;
    Settings.push_back(digest((*File)->getBuffer()));
  }
  return cacheKey(Kind, StringRef(toBytes(Settings)));
}

Error writePTX(const BackendJob &Work, StringRef Path) {
  DeviceOptions Options = Work.Options;
  std::vector<std::string> Files = Work.Inputs;
  llvm::append_values(Files, Work.Libdevice,
                      joinPath(resourceDir(), "builtins.bc"));
  std::optional<std::string> Key = keyFor(
      "ptx", Files, {toBytes(Options), Work.Target.realName(), Work.Banner});
  if (std::optional<CacheEntry> Known =
          Key ? loadFromCache(*Key) : std::nullopt)
    return writeFile(Path, Known->Contents);
  Expected<std::string> PTX = generatePTX(Work);
  if (!PTX)
    return PTX.takeError();
  if (Key)
    storeInCache(*Key, *PTX);
  return writeFile(Path, *PTX);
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
  std::vector<std::string> Command; ///< It lacks the input and the output.
  /// The digest of ptxas and, as that may be a script, its version.
  std::string Identity;
  std::string Input;
  std::string Cubin; ///< Empty for a check.
  /// Gets the input, with the ISA version raised as far as ptxas asked.
  std::string Accepted;
  /// Stands for the input in messages; empty where the user has that file.
  std::string Alias;
  /// For -ptx, whose reader may know more than ptxas does, as OptiX does.
  bool MayFail = false;
  /// Whether kernels may get other bounds. It takes --verbose.
  bool ChoosesBounds = false;
  bool HidesStatistics = false; ///< The user did not ask for --verbose.
  /// For --keep: gets the PTX with those bounds, if there are any.
  std::string Kept;

  PassReport operator()() const;

  std::vector<std::string> commandFor(const std::string &PTX) const;

private:
  Expected<ProgramOutput> runPtxas() const;
  std::string trialCubin() const { return Accepted + ".cubin"; }
  /// A Trial, which makes that file.
  std::string runTrial(StringRef PTX, StringRef Kernel) const;
  Expected<ProgramOutput> runWithBestBounds(Rebounded &Bounds) const;
  Expected<ProgramOutput> runOrRecall(Rebounded &Bounds) const;
};

/// What a ptxas that succeeded made and said.
struct Assembled {
  std::string PTX, Cubin, Out, Err;
  Rebounded Bounds;
  auto fields() { return std::tie(PTX, Cubin, Out, Err, Bounds); }
};

} // namespace

std::vector<std::string> Assembly::commandFor(const std::string &PTX) const {
  std::vector<std::string> Words = Command;
  if (!Cubin.empty())
    llvm::append_values(Words, "-o", Cubin);
  Words.push_back(PTX);
  return Words;
}

Expected<ProgramOutput> Assembly::runPtxas() const {
  auto Original = readFile(Input);
  if (!Original)
    return Original.takeError();

  for (std::string PTX = (*Original)->getBuffer().str();;) {
    if (Error Failure = writeFile(Accepted, PTX))
      return Failure;
    Expected<ProgramOutput> Ptxas = captureProgram(commandFor(Accepted));
    if (!Ptxas || Ptxas->Status == 0)
      return Ptxas;
    std::optional<std::string> Raised = raisePTXVersion(PTX, Ptxas->Err);
    if (!Raised)
      return Ptxas;
    PTX = std::move(*Raised);
  }
}

static std::string replace(StringRef Text, StringRef Old, StringRef New) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, Old);
  return llvm::join(Parts, New);
}

std::string Assembly::runTrial(StringRef PTX, StringRef Kernel) const {
  std::string Source = Accepted + ".trial.ptx";
  std::vector<std::string> Words = Command;
  if (!Kernel.empty())
    llvm::append_values(Words, "--entry", Kernel.str());
  llvm::append_values(Words, "-o", trialCubin(), Source);
  if (llvm::errorToBool(writeFile(Source, PTX)))
    return "";
  auto Said = llvm::expectedToOptional(captureProgram(Words));
  return Said && Said->Status == 0 ? replace(Said->Err, Source, Accepted) : "";
}

/// Makes the cubin with the \p Bounds that do best. Accepted keeps the
/// source's, since the driver may compile it for any GPU.
Expected<ProgramOutput> Assembly::runWithBestBounds(Rebounded &Bounds) const {
  auto Try = [&](StringRef PTX, StringRef Kernel) {
    return runTrial(PTX, Kernel);
  };
  auto Source = readFile(Input);
  if (!Source)
    return Source.takeError();
  std::string Log;
  std::optional<Rebounded> Roomy = giveRoom((*Source)->getBuffer(), Try, Log);
  if (Roomy && !llvm::sys::fs::copy_file(Input, Accepted) &&
      !llvm::sys::fs::rename(trialCubin(), Cubin))
    Bounds = *Roomy;
  Expected<ProgramOutput> Ptxas =
      Bounds.PTX.empty() ? runPtxas() : ProgramOutput{0, "", Log};
  auto Plain = llvm::expectedToOptional(readFile(Accepted));
  if (!Ptxas || Ptxas->Status != 0 || !Plain)
    return Ptxas;

  std::optional<Rebounded> Better = chooseBounds(
      Bounds.PTX.empty() ? (*Plain)->getBuffer() : Bounds.PTX, Ptxas->Err, Try);
  Log = Better ? runTrial(Better->PTX, "") : "";
  if (!Better || Log.empty() || !takesLess(Log, Ptxas->Err) ||
      llvm::sys::fs::rename(trialCubin(), Cubin))
    return Ptxas;
  Ptxas->Err = Log;
  Bounds.PTX = Better->PTX;
  llvm::append_range(Bounds.Changes, Better->Changes);
  return Ptxas;
}

Expected<ProgramOutput> Assembly::runOrRecall(Rebounded &Bounds) const {
  // The options that name a file have "file" in their long form.
  bool NamesFiles = llvm::any_of(llvm::drop_begin(Command), [](StringRef Word) {
    return Word.contains("file") || Word.starts_with("-optf") || Word == "-o" ||
           Word.contains('/');
  });
  std::vector<std::string> Settings = Command;
  Settings.front() = Identity + (ChoosesBounds ? " choosing bounds" : "");
  std::optional<std::string> Key =
      NamesFiles ? std::nullopt : keyFor("cubin", Input, Settings);
  constexpr llvm::StringLiteral InputMark = "<input>";
  if (std::optional<CacheEntry> Entry =
          Key ? loadFromCache(*Key) : std::nullopt) {
    auto Known = fromBytes<Assembled>(Entry->Contents);
    if (Error Failure = llvm::joinErrors(
            writeFile(Accepted, Known.PTX),
            Cubin.empty() ? Error::success() : writeFile(Cubin, Known.Cubin)))
      return Failure;
    Bounds = Known.Bounds;
    return ProgramOutput{0, Known.Out, replace(Known.Err, InputMark, Accepted)};
  }

  Expected<ProgramOutput> Ptxas =
      ChoosesBounds ? runWithBestBounds(Bounds) : runPtxas();
  if (!Ptxas || Ptxas->Status != 0 || !Key)
    return Ptxas;
  auto PTX = llvm::expectedToOptional(readFile(Accepted));
  auto Code = llvm::expectedToOptional(readFile(Cubin));
  if (PTX && (Code || Cubin.empty())) {
    Assembled Made = {(*PTX)->getBuffer().str(),
                      Code ? (*Code)->getBuffer().str() : "", Ptxas->Out,
                      replace(Ptxas->Err, Accepted, InputMark), Bounds};
    storeInCache(*Key, toBytes(Made));
  }
  return Ptxas;
}

PassReport Assembly::operator()() const {
  passOnHugePages();
  Rebounded Bounds;
  Expected<ProgramOutput> Ptxas = runOrRecall(Bounds);
  if (Ptxas && MayFail)
    return {};
  if (Ptxas && HidesStatistics)
    Ptxas->Err = withoutStatistics(Ptxas->Err);
  PassReport Report = toReport("ptxas", std::move(Ptxas));
  Report.Remarks = Bounds.Changes;
  if (!Kept.empty() && !Bounds.PTX.empty())
    if (Error Failure = writeFile(Kept, Bounds.PTX))
      return toReport(std::move(Failure));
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
  Work.Identity = digestOfTool(I.Ptxas->Path) + I.Ptxas->Version.getAsString();
  Work.Cubin = Cubin;
  Work.MayFail = Inv.Makes == Goal::PTX;
  return Work;
}

static void askForStatistics(Assembly &Work) {
  Work.HidesStatistics = llvm::none_of(Work.Command, [](StringRef Word) {
    return Word == "-v" || Word == "--verbose";
  });
  if (Work.HidesStatistics)
    Work.Command.emplace_back("--verbose");
}

/// Returns the path of the PTX that ptxas accepted.
static std::string planPtxas(Planner &P, const Unit &U, const Image &I,
                             StringRef PTX, StringRef Cubin, StringRef Stem) {
  Assembly Work = describeAssembly(P, U, I, Cubin);
  Work.Input = PTX;
  Work.Accepted = (Stem + "." + I.Target.name() + ".accepted.ptx").str();
  if (P.makes(PTX) && !P.Inv.Run.Keep)
    Work.Alias = U.Subject;
  // The user's own PTX is assembled as it is, and relocatable code gets its
  // registers from nvlink.
  Work.ChoosesBounds = P.makes(PTX) && !Cubin.empty() && U.Device.Optimize &&
                       !U.Device.Relocatable;
  if (Work.ChoosesBounds)
    askForStatistics(Work);
  if (P.Inv.Run.Keep)
    Work.Kept =
        joinPath(P.Inv.Run.KeepDir, llvm::sys::path::filename(Stem) + "." +
                                        I.Target.name() + ".bounded.ptx");

  Job J = {.Step = "ptxas",
           .Subject = U.Subject,
           .Target = I.Target.Code.realName(),
           .Inputs = {Work.Input},
           .Outputs = {Work.Accepted},
           .Command = Work.commandFor(Work.Input),
           .Action = Work};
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
  // ptxas may have asked for a later PTX ISA than the backend wrote.
  if (P.makes(PTX) && !Files.empty())
    P.keep(Files.front().PTX, PTX);
  return Files;
}

} // namespace spancc
