// spancc inspect: what a binary holds, and whether it will run.

#include "Arguments.h"
#include "Subcommands.h"
#include "spancc/Object/Report.h"
#include "spancc/Support/File.h"
#include "spancc/Support/JSON.h"
#include "spancc/Target/ArchParser.h"
#include "spancc/Target/ArchTable.h"
#include "spancc/Toolkit/Device.h"
#include "spancc/Toolkit/Toolkit.h"
#include "llvm/ADT/StringExtras.h"

namespace spancc {

namespace json = llvm::json;

static constexpr llvm::StringLiteral Usage =
    R"(usage: spancc inspect [OPTION...] FILE...

Shows the device code in objects, archives, shared libraries, executables, fat
binaries, cubins, .ptx files, wheels and folders.

  --list            one line of the images, such as 'sm_80 compute_80'
  --json            everything, as JSON
  --runs-on GPU     will it run on sm_86, 8.6, T4, 'RTX 3090' or native?
  --driver VERSION  ... with this driver, such as 535.104?
  --require LIST    does every fat binary have these images? 'torch' asks for
                    the images and the CUDA major of the installed torch
  --verify          decompress every image, not only the first 32 MiB

Exit status: 0 yes, 1 no, 2 a file cannot be read or an option is wrong.
)";

namespace {
enum Status : uint8_t { Yes, No, Trouble };

struct InspectOptions {
  bool Help = false;
  bool List = false;
  bool JSON = false;
  ScanOptions Scan;
  std::optional<StringRef> Driver;
  std::vector<StringRef> GPUs;
  std::vector<StringRef> Requirements;
  std::vector<StringRef> Paths;
};

struct Answer {
  std::string Summary;
  std::vector<Obstacle> Obstacles;
};

struct Question {
  std::string Text; ///< "--runs-on sm_86".
  std::function<Answer(const Inventory &)> Ask;
};

/// Reports on each path in turn.
class Inspector {
public:
  Inspector(const InspectOptions &Options, ArrayRef<Question> Questions)
      : Options(Options), Questions(Questions) {}

  void inspect(StringRef Path);
  int finish();

private:
  void visit(const Inventory &Binary);
  void record(StringRef Path, const Question &Asked, const Answer &Given);

  const InspectOptions &Options;
  ArrayRef<Question> Questions;
  Status Worst = Yes;
  std::string Text;
  json::Array Files, Answers, Errors;
};
} // namespace

static Expected<InspectOptions> parseOptions(Arguments Args) {
  InspectOptions Options;
  while (!Args.empty()) {
    if (Args.takeHelp()) {
      Options.Help = true;
    } else if (Args.takeFlag("--list")) {
      Options.List = true;
    } else if (Args.takeFlag("--json")) {
      Options.JSON = true;
    } else if (Args.takeFlag("--verify")) {
      Options.Scan.VerifiedBytes = UINT64_MAX;
    } else if (auto GPUs = Args.takeValue("--runs-on")) {
      Options.GPUs.push_back(*GPUs);
    } else if (auto Driver = Args.takeValue("--driver")) {
      Options.Driver = Driver;
    } else if (auto List = Args.takeValue("--require")) {
      Options.Requirements.push_back(*List);
    } else if (Args.takeFlag("--")) {
      while (!Args.empty())
        Options.Paths.push_back(Args.take());
    } else if (Error Failure = Args.takeOperand("inspect").moveInto(
                   Options.Paths.emplace_back())) {
      return Failure;
    }
  }
  if (Options.Paths.empty() && !Options.Help)
    return makeError("no file to inspect; see 'spancc inspect --help'");
  if (Options.List && Options.JSON)
    return makeError("give only one of --list and --json");
  if (Options.Driver && Options.GPUs.empty())
    return makeError("--driver needs --runs-on");
  return Options;
}

/// The branch of a driver, or of the CUDA version that nvidia-smi shows for it.
static unsigned driverBranch(llvm::VersionTuple Version) {
  return Version.getMajor() >= 100 ? Version.getMajor()
                                   : driverOfToolkit(Version);
}

static Expected<unsigned> parseDriver(StringRef Text) {
  llvm::VersionTuple Version;
  unsigned NewestCUDA = lastKnownToolkit().getMajor();
  if (Version.tryParse(Text.trim().ltrim("rR")) || Version.getMajor() < 10 ||
      (Version.getMajor() > NewestCUDA && Version.getMajor() < 100))
    return makeError("invalid --driver " + quote(Text) +
                     "; expected a version such as 535.104.05");
  return driverBranch(Version);
}

static Question runsOnQuestion(Arch GPU, std::optional<unsigned> Driver) {
  std::string Where = " on " + GPU.realName();
  if (Driver)
    Where += " with driver " + std::to_string(*Driver);
  return {"runs" + Where, [=](const Inventory &Binary) {
            Verdict Result = judge(Binary, GPU, Driver);
            std::string Summary = describe(Result.Mode).str() + Where;
            if (Result.Mode != RunMode::No && !Driver)
              Summary += ", from driver " + std::to_string(Result.Driver);
            if (!Result.Caveat.empty())
              Summary += " (" + Result.Caveat + ")";
            return Answer{Summary, Result.Obstacles};
          }};
}

static Error addRunsOn(StringRef Name, std::optional<unsigned> Driver,
                       std::vector<Question> &Questions) {
  if (!Name.trim().equals_insensitive("native")) {
    Expected<Arch> GPU = parseGPU(Name, "--runs-on");
    if (GPU)
      Questions.push_back(runsOnQuestion(*GPU, Driver));
    return GPU.takeError();
  }

  Expected<DeviceDriver> Machine = queryDeviceDriver();
  if (!Machine || Machine->Devices.empty())
    return makeError("--runs-on native finds no GPU: " +
                     (Machine ? "the driver shows none"
                              : llvm::toString(Machine.takeError())));
  unsigned Installed =
      driverBranch(Machine->Version.value_or(Machine->CUDAVersion));
  std::set<Arch> GPUs;
  for (const Device &GPU : Machine->Devices)
    if (GPUs.insert(GPU.Architecture).second)
      Questions.push_back(
          runsOnQuestion(GPU.Architecture, Driver.value_or(Installed)));
  return Error::success();
}

static Question imagesQuestion(const TargetList &Required) {
  std::string Text = "has " + Required.str();
  return {Text, [=](const Inventory &Binary) {
            std::vector<Obstacle> Missing = findMissing(Binary, Required);
            return Answer{Missing.empty() ? Text
                                          : "does not have " + Required.str(),
                          Missing};
          }};
}

static Question majorQuestion(const Torch &Library, unsigned Major) {
  std::string Name = Library.describe();
  return {"is built for CUDA " + std::to_string(Major),
          [=](const Inventory &Binary) -> Answer {
            std::optional<llvm::VersionTuple> Toolkit = Binary.toolkit();
            if (!Toolkit)
              return {"shows no CUDA major to compare with " + Name, {}};
            if (Toolkit->getMajor() == Major)
              return {"has the CUDA major of " + Name, {}};
            return {"does not have the CUDA major of " + Name,
                    {{"it is built for CUDA " + Toolkit->getAsString() +
                      ", and torch for CUDA " + std::to_string(Major)}}};
          }};
}

static Error addRequirement(StringRef List, std::vector<Question> &Questions) {
  Expected<ArchRequest> Request = parseArchList(List, "--require");
  if (!Request)
    return Request.takeError();
  if (Request->empty() || Request->Native)
    return makeError("--require " + quote(List) +
                     " names no image; to ask about this machine, use "
                     "--runs-on native");

  if (Request->All || Request->AllMajor || Request->Common) {
    Expected<Toolkit> Kit = findToolkit();
    if (!Kit)
      return Kit.takeError();
    Request->Targets = Request->expand(Kit->Version);
  }
  if (Request->Torch) {
    Expected<Torch> Library = requireTorch();
    if (!Library)
      return Library.takeError();
    Expected<TargetList> Targets = readTorchTargets(*Library);
    if (!Targets)
      return Targets.takeError();
    Request->Targets.add(*Targets);
    if (Library->CUDAVersion)
      Questions.push_back(
          majorQuestion(*Library, Library->CUDAVersion->getMajor()));
  }
  Questions.push_back(imagesQuestion(Request->Targets));
  return Error::success();
}

static Expected<std::vector<Question>>
makeQuestions(const InspectOptions &Options) {
  std::optional<unsigned> Driver;
  if (Options.Driver)
    if (Error Failure = parseDriver(*Options.Driver).moveInto(Driver))
      return Failure;
  std::vector<Question> Questions;
  for (StringRef GPU : Options.GPUs)
    if (Error Failure = addRunsOn(GPU, Driver, Questions))
      return Failure;
  for (StringRef List : Options.Requirements)
    if (Error Failure = addRequirement(List, Questions))
      return Failure;
  return Questions;
}

void Inspector::record(StringRef Path, const Question &Asked,
                       const Answer &Given) {
  bool IsYes = Given.Obstacles.empty();
  Worst = std::max(Worst, IsYes ? Yes : No);
  Answers.push_back(json::Object{{"path", jsonText(Path)},
                                 {"question", Asked.Text},
                                 {"answer", IsYes},
                                 {"obstacles", Given.Obstacles}});
  if (Options.JSON || (Options.List && IsYes))
    return;
  llvm::raw_string_ostream Buffer(Text);
  llvm::raw_ostream &Out =
      Options.List ? static_cast<llvm::raw_ostream &>(llvm::errs()) : Buffer;
  Out << escapeControls(Path) << ": " << Given.Summary << '\n';
  for (const Obstacle &Problem : Given.Obstacles)
    printObstacle(Problem, Out);
}

void Inspector::visit(const Inventory &Binary) {
  if (Options.JSON) {
    Files.push_back(toJSON(Binary));
  } else if (!Options.List && Questions.empty()) {
    llvm::raw_string_ostream Out(Text);
    Out << (Text.empty() ? "" : "\n");
    printReport(Binary, Out);
  }
  if (Binary.neededModules())
    for (const Question &Asked : Questions)
      record(Binary.Path, Asked, Asked.Ask(Binary));
}

void Inspector::inspect(StringRef Path) {
  TargetList Targets;
  bool HasCode = false;
  bool IsEmpty = true;
  Error Failure = scanPath(Path, Options.Scan, [&](const Inventory &Binary) {
    Targets.add(Binary.targets());
    HasCode |= Binary.neededModules() > 0;
    IsEmpty = false;
    visit(Binary);
  });
  if (Failure) {
    Worst = Trouble;
    llvm::visitErrors(Failure, [&](const llvm::ErrorInfoBase &Cause) {
      Errors.push_back(jsonText(Cause.message()));
    });
    reportError(std::move(Failure));
    return;
  }

  if (Options.List)
    Text += (Options.Paths.size() > 1 ? escapeControls(Path) + ": " : "") +
            Targets.str() + '\n';
  else if (IsEmpty && Questions.empty())
    Text += escapeControls(Path) + ": no device code\n";
  // A build that has silently left out its CUDA code must not pass.
  if (!HasCode)
    for (const Question &Asked : Questions)
      record(Path, Asked,
             {"no to '" + Asked.Text + "'", {{"it has no device code"}}});
}

int Inspector::finish() {
  if (Options.JSON)
    Text = formatJSON(json::Object{{"version", 1},
                                   {"files", std::move(Files)},
                                   {"answers", std::move(Answers)},
                                   {"errors", std::move(Errors)}});
  if (Error Failure = writeFile("-", Text)) {
    reportError(std::move(Failure));
    return Trouble;
  }
  return Worst;
}

static Expected<int> inspect(ArrayRef<const char *> Args) {
  Expected<InspectOptions> Options = parseOptions(Arguments(Args));
  if (!Options)
    return Options.takeError();
  if (Options->Help) {
    llvm::outs() << Usage;
    return Yes;
  }
  Expected<std::vector<Question>> Questions = makeQuestions(*Options);
  if (!Questions)
    return Questions.takeError();
  Inspector Session(*Options, *Questions);
  for (StringRef Path : Options->Paths)
    Session.inspect(Path);
  return Session.finish();
}

int inspectMain(ArrayRef<const char *> Args) {
  Expected<int> Result = inspect(Args);
  if (Result)
    return *Result;
  reportError(Result.takeError());
  return Trouble;
}

} // namespace spancc
