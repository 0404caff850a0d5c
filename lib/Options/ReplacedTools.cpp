#include "ReplacedTools.h"
#include "spancc/Support/Message.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace spancc {

namespace {
/// An option of another tool: `--name=a`, or `--name a b` for the list "a,b".
struct ToolOption {
  std::string Name; ///< Without its dashes.
  std::vector<std::string> Values;
};
} // namespace

static std::vector<ToolOption> groupOptions(ArrayRef<std::string> Words) {
  std::vector<ToolOption> Options;
  for (StringRef Word : Words) {
    if (Word.starts_with('-') || Options.empty()) {
      auto [Name, Value] = Word.ltrim('-').split('=');
      Options.push_back({Name.str(), {}});
      Word = Value;
    }
    for (StringRef Value : llvm::split(Word, ','))
      if (!Value.empty())
        Options.back().Values.push_back(Value.str());
  }
  return Options;
}

static void warnUnchecked(Invocation &Inv, const Twine &What) {
  Inv.Warnings.push_back(
      (What + " asks for a check that spancc does not make").str());
}

static Error readFrontendOption(const ToolOption &Option, Invocation &Inv) {
  std::vector<std::string> &Suppressed = Inv.CUDA.SuppressedDiagnostics;
  StringRef Name = Option.Name;
  if (Name == "diag_suppress" || Name == "diag_remark") {
    llvm::append_range(Suppressed, Option.Values);
  } else if (Name == "diag_warning" || Name == "diag_warn") {
    for (const std::string &ID : Option.Values)
      std::erase(Suppressed, ID);
  } else if (Name == "diag_error") {
    warnUnchecked(Inv, "making " + quote(llvm::join(Option.Values, ",")) +
                           " an error");
  } else if (Name == "promote_warnings") {
    Inv.CUDA.DeviceWarningsAreErrors = true;
  } else if (Name == "w" || Name == "no_warnings") {
    Inv.ClangFlags.emplace_back("-w");
  } else if (!llvm::is_contained({"display_error_number",
                                  "no_display_error_number", "remarks",
                                  "brief_diagnostics", "error_limit",
                                  "wrap_diagnostics", "no_wrap_diagnostics"},
                                 Name)) {
    return makeError("-Xcudafe " + quote("--" + Option.Name) +
                     " is not supported: it is for NVIDIA's frontend, which "
                     "spancc does not run; leave it out");
  }
  return Error::success();
}

static void readErrorKind(StringRef Kind, Invocation &Inv) {
  if (Kind == "all-warnings")
    Inv.CUDA.DeviceWarningsAreErrors = true;
  else if (Kind == "deprecated-declarations")
    Inv.HostFlags.emplace_back("-Werror=deprecated-declarations");
  else if (Kind == "reorder")
    Inv.ClangFlags.emplace_back("-Werror=reorder");
  else if (Kind != "cross-execution-space-call") // That is always an error.
    warnUnchecked(Inv, "--Werror " + Kind);
}

Error readDiagnosticOptions(const Arguments &Args, Invocation &Inv) {
  Inv.Quiet = Args.has(OPT_no_warnings);
  Inv.WarnOfOldTargets = !Args.has(OPT_Wno_old_targets);
  if (Args.has(OPT_Wreorder))
    Inv.ClangFlags.emplace_back("-Wreorder");
  if (Args.boolean(OPT_brief_diagnostics, false))
    Inv.ClangFlags.emplace_back("-fno-caret-diagnostics");
  for (StringRef Kind : Args.items(OPT_Werror))
    readErrorKind(Kind, Inv);

  std::vector<ToolOption> Options = groupOptions(Args.toolWords(OPT_Xcudafe));
  for (const Argument &A : Args) {
    if (A.ID == OPT_diag_suppress)
      Options.push_back({"diag_suppress", A.Items});
    else if (A.ID == OPT_diag_warn)
      Options.push_back({"diag_warning", A.Items});
    else if (A.ID == OPT_diag_error)
      Options.push_back({"diag_error", A.Items});
  }
  Error Failures = Error::success();
  for (const ToolOption &Option : Options)
    Failures =
        llvm::joinErrors(std::move(Failures), readFrontendOption(Option, Inv));
  return Failures;
}

static std::optional<CompressMode> parseCompressMode(StringRef Name) {
  return llvm::StringSwitch<std::optional<CompressMode>>(Name)
      .Case("default", CompressMode::Default)
      .Case("none", CompressMode::None)
      .Case("speed", CompressMode::Speed)
      .Case("balance", CompressMode::Balance)
      .Case("size", CompressMode::Size)
      .Default(std::nullopt);
}

Error readPackingOptions(const Arguments &Args, FatBinaryOptions &Packing) {
  std::vector<ToolOption> Options = groupOptions(Args.toolWords(OPT_Xfatbin));
  if (Args.has(OPT_compress_mode))
    Options.push_back({"compress-mode", {Args.value(OPT_compress_mode).str()}});
  if (Args.has(OPT_no_compress))
    Options.push_back({"compress", {"false"}});

  for (const auto &[Name, Values] : Options) {
    std::string Value = llvm::join(Values, ",");
    std::optional<CompressMode> Mode = parseCompressMode(Value);
    if (Name == "compress-all")
      Packing.CompressAll = true;
    else if (Name == "compress-mode" && Mode)
      Packing.Mode = *Mode;
    else if (Name == "compress" && Value == "false")
      Packing.Mode = CompressMode::None;
    else if (Name != "compress" && Name != "compress-level")
      return makeError("-Xfatbin " +
                       quote("-" + Name + (Value.empty() ? "" : "=") + Value) +
                       " is not supported: spancc writes the fat binary "
                       "itself, and takes only the options for compression");
  }
  return Error::success();
}

} // namespace spancc
