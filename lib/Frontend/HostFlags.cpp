#include "spancc/Frontend/HostFlags.h"
#include "HostWarnings.h"
#include "spancc/Support/Message.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"

namespace spancc {

namespace options = clang::options;
using llvm::opt::Arg;

namespace {
/// In a pattern, a closing '*' stands for any text.
struct Rule {
  StringRef Pattern;
  StringRef Text;
};
} // namespace

/// gcc's flags that clang spells otherwise, with clang's spelling.
static constexpr Rule Respelled[] = {
    {"-fconstexpr-ops-limit=*", "-fconstexpr-steps=*"},
    {"-fmax-errors=*", "-ferror-limit=*"},
    {"-fsignaling-nans", "-ffp-exception-behavior=strict"},
    {"-pedantic-errors", "-pedantic"},
};

/// Flags that change the program in a way that clang cannot, with the way out.
static constexpr StringRef MoveIt =
    "move the host code that needs it to a .cpp file";
static constexpr StringRef NoProfiles =
    "gcc's runtime does not read clang's counters; pass it for .cpp files and "
    "the link alone";
static constexpr Rule Refused[] = {
    {"--coverage", NoProfiles},
    {"-coverage", NoProfiles},
    {"-fprofile-arcs", NoProfiles},
    {"-fprofile-generate*", NoProfiles},
    {"-ftest-coverage", NoProfiles},
    {"-fexec-charset=*", MoveIt},
    {"-fnon-call-exceptions", MoveIt},
    {"-fopenacc", MoveIt},
    {"-fplugin*", MoveIt},
    {"-fsingle-precision-constant", "write the constants with the suffix 'f'"},
    {"-fabi-version=*", "clang has only the current C++ ABI; remove it"},
};

/// Flags that cannot change what a correct program does, and that clang lacks
/// or reads otherwise. "-fno-x" is matched as "-fx".
static constexpr StringRef Harmless[] = {
    // The ABI and the character set that clang has anyway.
    "-fabi-version=0", "-fexec-charset=UTF-8", "-fexec-charset=utf-8",
    // Diagnostics, reports and the compiler's own workings.
    "-fanalyzer*", "-fcallgraph-info*", "-fconcepts-diagnostics-depth=*",
    "-fconstexpr-cache-depth=*", "-fconstexpr-loop-limit=*", "-fdiagnostics-*",
    "-fdump-*", "-fmem-report", "-fopt-info*", "-fpch-*", "-fpermissive",
    "-fpretty-templates", "-frandom-seed=*", "-ftime-report",
    "-ftrack-macro-expansion*", "-fcanonical-system-headers",
    "-fworking-directory", "-pass-exit-codes", "-pipe", "-v", "-save-temps*",
    "-specs=*", "--specs=*", "-B*",
    // The form of debug information.
    "-fvar-tracking*", "-femit-struct-debug-*", "-gstatement-frontiers",
    "-gvariable-location-views", "-gsplit-dwarf",
    // The object holds machine code, which a link with -flto takes as it is.
    "-flto*", "-ffat-lto-objects", "-fuse-linker-plugin", "-fwhole-program",
    // Optimisations.
    "--param*", "-faggressive-loop-optimizations", "-falign-jumps*",
    "-falign-labels*", "-fauto-profile*", "-fbranch-probabilities",
    "-fcrossjumping", "-fdevirtualize*", "-fearly-inlining", "-fgcse*",
    "-fgraphite*", "-fguess-branch-probability", "-fif-conversion*",
    "-finline-limit*", "-fipa-*", "-fira-*", "-fisolate-erroneous-paths-*",
    "-flifetime-dse*", "-floop-*", "-fmove-loop-*", "-foptimize-strlen",
    "-fpartial-inlining", "-fpredictive-commoning", "-fprofile-correction",
    "-fprofile-use*", "-freorder-*", "-fsched*", "-fsimd-cost-model=*",
    "-fsplit-loops", "-fsplit-paths", "-fstack-reuse=*", "-fthread-jumps",
    "-ftoplevel-reorder", "-ftree-*", "-funswitch-loops", "-fvect-cost-model*",
    "-fversion-loops-for-strides", "-maccumulate-outgoing-args",
    "-mavx256-split-unaligned-*", "-minline-all-stringops",
    // clang makes no unique symbols, and takes literal suffixes by -std.
    "-fgnu-unique", "-fext-numeric-literals", "-fcoroutines",
    // Read by the link alone.
    "-static-lib*", "-no-pie", "-pie", "-rdynamic", "-shared*", "-static",
    "-fuse-ld=*"};

/// Flags that nvcc's device compiler never sees, and that clang would apply to
/// kernels too. They are matched as the harmless ones are.
static constexpr StringRef HostOnly[] = {"-p",
                                         "-pg",
                                         "-masm=*",
                                         "-mfentry",
                                         "-mindirect-branch*",
                                         "-mfunction-return=*",
                                         "-mtls-dialect=*",
                                         "-Wa,*",
                                         "-fbuiltin*",
                                         "-fcx-*",
                                         "-fdelete-null-pointer-checks",
                                         "-fexcess-precision=*",
                                         "-ffp-exception-behavior=*",
                                         "-finline*",
                                         "-finstrument-functions*",
                                         "-fjump-tables",
                                         "-foptimize-sibling-calls",
                                         "-fpatchable-function-entry=*",
                                         "-fsplit-stack",
                                         "-fstack-*",
                                         "-fstrict-enums",
                                         "-fstrict-overflow",
                                         "-ftrapping-math",
                                         "-ftrapv",
                                         "-ftrivial-auto-var-init=*",
                                         "-funroll-loops",
                                         "-fwrapv",
                                         "-fzero-call-used-regs=*"};

static bool matches(StringRef Pattern, StringRef Flag) {
  return Pattern.consume_back("*") ? Flag.starts_with(Pattern)
                                   : Flag == Pattern;
}

static const Rule *findRule(ArrayRef<Rule> Rules, StringRef Flag) {
  const Rule *Found = llvm::find_if(
      Rules, [&](const Rule &R) { return matches(R.Pattern, Flag); });
  return Found == Rules.end() ? nullptr : Found;
}

static bool isAmong(ArrayRef<StringRef> Patterns, StringRef Flag) {
  std::string Positive = Flag.str();
  if (Flag.substr(2).starts_with("no-"))
    Positive.erase(2, 3);
  return llvm::any_of(
      Patterns, [&](StringRef Pattern) { return matches(Pattern, Positive); });
}

static std::string respell(const Rule &R, StringRef Flag) {
  StringRef Text = R.Text;
  return Text.consume_back("*")
             ? (Text + Flag.drop_front(R.Pattern.size() - 1)).str()
             : Text.str();
}

static bool isLinkOnly(const llvm::opt::Option &Option) {
  return Option.matches(options::OPT_Link_Group) ||
         Option.hasFlag(options::LinkerInput) ||
         Option.matches(options::OPT_INPUT);
}

static Error refuse(StringRef Flag, StringRef WayOut) {
  return makeError("the host compiler flag " + quote(Flag) +
                   " cannot be applied to a CUDA source, whose host code clang "
                   "compiles; " +
                   WayOut);
}

namespace {
struct Translation {
  std::vector<std::string> Flags;
  std::vector<std::string> Warnings;
};
} // namespace

static Error translate(const Arg &A, const llvm::opt::ArgList &Args,
                       Translation &Out) {
  StringRef Flag = Args.getArgString(A.getIndex());
  const llvm::opt::Option &Option = A.getOption();
  if (isAmong(Harmless, Flag))
    return Error::success();
  if (const Rule *R = findRule(Refused, Flag))
    return refuse(Flag, R->Text);
  if (const Rule *R = findRule(Respelled, Flag)) {
    Out.Flags.push_back(respell(*R, Flag));
    return Error::success();
  }
  if (Flag.starts_with("-W") && !Flag.substr(3).starts_with(",")) {
    Out.Warnings.push_back(Flag.str());
    return Error::success();
  }
  if (Option.matches(options::OPT_UNKNOWN) ||
      Option.hasFlag(options::Unsupported))
    return refuse(Flag, "remove it, or " + MoveIt.str());
  if (isLinkOnly(Option) ||
      Option.matches(options::OPT_clang_ignored_gcc_optimization_f_Group))
    return Error::success();

  llvm::opt::ArgStringList Words;
  A.render(Args, Words);
  llvm::append_range(Out.Flags, Words);
  return Error::success();
}

/// The link is g++'s, so the code must suit gcc's runtime libraries.
static void addGNURuntimeFlags(const llvm::opt::ArgList &Args,
                               std::vector<std::string> &Flags) {
  // The version that libgomp has. Device passes are to see it too, as in nvcc.
  if (Args.hasFlag(options::OPT_fopenmp, options::OPT_fno_openmp, false))
    llvm::append_values(Flags, "-U_OPENMP", "-D_OPENMP=201511");
  // libubsan lacks this check.
  if (Args.hasArg(options::OPT_fsanitize_EQ))
    Flags.emplace_back("-fno-sanitize=function");
}

/// Fills \p Result with all that can be kept, even where it fails.
static Error translateAll(ArrayRef<std::string> Flags,
                          std::vector<std::string> &Result) {
  if (Flags.empty())
    return Error::success();
  SmallVector<const char *> Words(
      llvm::map_range(Flags, [](const std::string &F) { return F.c_str(); }));
  unsigned MissingIndex = 0;
  unsigned MissingCount = 0;
  llvm::opt::InputArgList Args = clang::getDriverOptTable().ParseArgs(
      Words, MissingIndex, MissingCount,
      llvm::opt::Visibility(options::ClangOption));
  Error Failures =
      MissingCount ? makeError("the host compiler flag " +
                               quote(Flags[MissingIndex]) + " lacks its value")
                   : Error::success();

  Translation Out;
  for (const Arg *A : Args)
    Failures = llvm::joinErrors(std::move(Failures), translate(*A, Args, Out));
  addGNURuntimeFlags(Args, Out.Flags);
  for (const std::string &Flag : Out.Flags) {
    if (isAmong(HostOnly, Flag))
      Result.push_back(HostOnlyMarker.str());
    Result.push_back(Flag);
  }
  for (const std::string &Flag : translateHostWarnings(Out.Warnings))
    llvm::append_values(Result, HostOnlyMarker.str(), Flag);
  return Failures;
}

Expected<std::vector<std::string>>
translateHostFlags(ArrayRef<std::string> Flags) {
  std::vector<std::string> Result;
  if (Error Failure = translateAll(Flags, Result))
    return Failure;
  return Result;
}

std::vector<std::string>
translateHostFlagsForEditor(ArrayRef<std::string> Flags) {
  std::vector<std::string> Result;
  llvm::consumeError(translateAll(Flags, Result));
  llvm::erase(Result, HostOnlyMarker);
  for (std::string &Flag : Result)
    if (StringRef Name = Flag; Name.consume_front("-Werror="))
      Flag = "-W" + Name.str();
  return Result;
}

} // namespace spancc
