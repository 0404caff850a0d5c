#include "spancc/Options/Invocation.h"
#include "Arguments.h"
#include "Inputs.h"
#include "ReplacedTools.h"
#include "spancc/Options/Words.h"
#include "spancc/Support/Message.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace spancc {

static void addError(Error &Failures, const Twine &Message) {
  Failures = llvm::joinErrors(std::move(Failures), makeError(Message));
}

static bool forwardsToCompiler(const Arguments &Args) {
  return Args.has(OPT_forward_to_compiler, OPT_forward_to_both);
}

static bool forwardsToLinker(const Arguments &Args) {
  return Args.has(OPT_forward_to_linker, OPT_forward_to_both);
}

/// Whether the command was written for gcc and has no CUDA in it. nvcc's
/// variables are no part of such a command.
static bool isHostCommand(const Arguments &Args) {
  bool HasFiles = false;
  for (const Argument &A : Args) {
    if (A.ID == OPT_INPUT) {
      InputKind Kind = classifyInput(A.Value, Args.value(OPT_language));
      if (Kind == InputKind::CUDA || Kind == InputKind::PTX)
        return false;
      HasFiles = true;
    } else if (A.ID != OPT_INVALID && !A.isForeign() &&
               !A.option().hasFlag(SharedWithGCC)) {
      return false;
    }
  }
  // PyTorch asks `$CXX -v` to learn which compiler it has.
  return Args.has(OPT_GCC) || (Args.has(OPT_verbose) && !HasFiles);
}

static std::string adviceFor(const Argument &A) {
  if (!A.isForeign() || !A.Value.empty())
    return "";
  if (std::optional<std::string> Nearest = nearestOption(A.Words.front());
      Nearest && *Nearest != A.Words.front())
    return "; did you mean " + quote(*Nearest) + "?";
  return A.ID == OPT_GCC ? "; give the host compiler's flags with -Xcompiler"
                         : "";
}

static Error checkArguments(const Arguments &Args, bool AcceptHostFlags) {
  bool Forwards = forwardsToCompiler(Args) || forwardsToLinker(Args);
  Error Failures = Error::success();
  for (const Argument &A : Args) {
    if ((A.isForeign() && Forwards) || (A.ID == OPT_GCC && AcceptHostFlags))
      continue;
    if (!A.Fault.empty()) {
      addError(Failures, A.Fault + A.Origin + adviceFor(A));
    } else if (A.option().matches(OPT_Refused)) {
      StringRef Reason = A.option().getHelpText();
      addError(Failures, quote(A.Words.front()) + A.Origin +
                             " is not supported: " +
                             Reason.take_front().lower() + Reason.drop_front());
    }
  }
  return Failures;
}

static Error checkCombinations(const Arguments &Args) {
  Error Failures = Error::success();
  auto Refuse = [&](bool Clash, StringRef Message) {
    if (Clash)
      addError(Failures, Message);
  };
  bool Relocatable = Args.boolean(OPT_rdc, false);
  bool WithCompile =
      Args.has(OPT_deps_with_compile, OPT_user_deps_with_compile);
  Refuse(Args.has(OPT_device_c) && !Args.boolean(OPT_rdc, true),
         "-dc contradicts -rdc=false");
  Refuse(Args.has(OPT_device_w) && Relocatable, "-dw contradicts -rdc=true");
  Refuse(Args.has(OPT_extensible) && Relocatable, "-ewp contradicts -rdc=true");
  Refuse(Args.has(OPT_dlto, OPT_lto) && Args.has(OPT_device_debug),
         "-dlto cannot be combined with -G; use -lineinfo");
  Refuse(Args.has(OPT_preprocess) && WithCompile,
         "-MD and -MMD cannot be combined with -E; use -M");
  Refuse(Args.has(OPT_deps_output) && !WithCompile &&
             !Args.has(OPT_deps, OPT_user_deps),
         "-MF needs one of -M, -MM, -MD and -MMD");
  Refuse(Args.has(OPT_tools_patch) && !Args.has(OPT_ptx, OPT_cubin, OPT_fatbin),
         "--compile-as-tools-patch needs one of -ptx, -cubin and -fatbin");
  return Failures;
}

static void warnOfRedefinitions(const Arguments &Args, Invocation &Inv) {
  llvm::DenseMap<unsigned, StringRef> Values;
  for (const Argument &A : Args) {
    if (A.ID == OPT_INPUT || A.isForeign() || takesList(A.ID))
      continue;
    StringRef &Earlier = Values.try_emplace(A.ID, A.Value).first->second;
    if (Earlier != A.Value)
      Inv.Warnings.push_back(quote(A.option().getPrefixedName()) +
                             " is given twice; " + quote(A.Value) + A.Origin +
                             " replaces " + quote(Earlier));
    Earlier = A.Value;
  }
}

static Query readQuery(const Arguments &Args) {
  if (Args.has(OPT_help))
    return Query::Help;
  if (Args.has(OPT_help_markdown))
    return Query::OptionTable;
  if (Args.has(OPT_version))
    return Query::Version;
  if (Args.has(OPT_list_archs))
    return Args.has(OPT_list_codes) ? Query::ArchsAndCodes : Query::Archs;
  return Args.has(OPT_list_codes) ? Query::Codes : Query::None;
}

/// Of several phases, the earliest wins.
static void readGoal(const Arguments &Args, Invocation &Inv) {
  bool StopsAtSources = Args.has(OPT_deps, OPT_user_deps, OPT_preprocess,
                                 OPT_compile, OPT_device_c, OPT_device_w);
  Inv.DeviceLink = Args.has(OPT_device_link) && !StopsAtSources;
  Inv.LTO = Args.has(OPT_dlto, OPT_lto);
  if (Args.has(OPT_deps, OPT_user_deps))
    Inv.Makes = Goal::Dependencies;
  else if (Args.has(OPT_preprocess))
    Inv.Makes = Goal::Preprocessed;
  else if (Args.has(OPT_ptx))
    Inv.Makes = Goal::PTX;
  else if (Args.has(OPT_cubin))
    Inv.Makes = Goal::Cubin;
  else if (Args.has(OPT_fatbin))
    Inv.Makes = Goal::FatBinary;
  else if (StopsAtSources || (Inv.DeviceLink && !Args.has(OPT_lib)))
    Inv.Makes = Goal::Object;
  else if (Args.has(OPT_lib))
    Inv.Makes = Goal::Archive;
  else if (Args.value(OPT_linker_script) == "gen-lcs")
    Inv.Makes = Goal::LinkerScript;
  else if (Args.has(OPT_run))
    Inv.RunArguments = Args.toolWords(OPT_run_args);
}

static void readInputs(const Arguments &Args, Invocation &Inv) {
  auto Add = [&](InputKind Kind, StringRef Text) {
    Inv.Inputs.push_back({Kind, Text.str()});
  };
  for (const Argument &A : Args) {
    if (A.ID == OPT_INPUT) {
      std::string Path =
          A.Value == "-" ? StdinPath.str() : unquotePath(A.Value);
      Add(classifyInput(Path, Args.value(OPT_language)), Path);
    } else if (A.ID == OPT_library) {
      for (StringRef Name : A.Items)
        Add(InputKind::Library, unquotePath(Name));
    } else if (A.ID == OPT_Xlinker) {
      for (StringRef Word : toolWords(A)) {
        Add(InputKind::LinkerFlag, "-Xlinker");
        Add(InputKind::LinkerFlag, Word);
      }
    } else if (A.isForeign() &&
               (A.Words.front().starts_with("-Wl,") ||
                (forwardsToLinker(Args) && !forwardsToCompiler(Args)))) {
      for (StringRef Word : A.Words)
        Add(InputKind::LinkerFlag, Word);
    }
  }
}

static void readSourceFlags(const Arguments &Args, Invocation &Inv) {
  std::vector<std::string> &Flags = Inv.SourceFlags;
  for (const Argument &A : Args) {
    for (const std::string &Item : A.Items) {
      if (A.ID == OPT_define || A.ID == OPT_undefine)
        Flags.push_back((A.ID == OPT_define ? "-D" : "-U") + Item);
      else if (A.ID == OPT_include_path)
        Flags.push_back("-I" + unquotePath(Item));
      else if (A.ID == OPT_system_include)
        llvm::append_values(Flags, "-isystem", unquotePath(Item));
      else if (A.ID == OPT_pre_include)
        llvm::append_values(Flags, "-include", unquotePath(Item));
      if (A.ID == OPT_include_path || A.ID == OPT_system_include)
        Inv.IncludeDirs.push_back(unquotePath(Item));
    }
  }
  // The headers beside stdin are those of the current folder.
  if (llvm::is_contained(Inv.Words, "-") && Args.has(OPT_language))
    Flags.emplace_back("-iquote.");
  if (Args.has(OPT_std))
    Flags.push_back("-std=" + Args.value(OPT_std).str());
  if (Args.has(OPT_extensible))
    Flags.emplace_back("-D__CUDACC_EWP__");
}

static void readHostFlags(const Arguments &Args, Invocation &Inv) {
  std::vector<std::string> &Flags = Inv.HostFlags;
  bool ToLinkerAlone = forwardsToLinker(Args) && !forwardsToCompiler(Args);
  for (const Argument &A : Args) {
    if (A.ID == OPT_Xcompiler)
      llvm::append_range(Flags, toolWords(A));
    else if (A.isForeign() && !ToLinkerAlone &&
             !A.Words.front().starts_with("-Wl,"))
      llvm::append_range(Flags, A.Words);
  }
  static constexpr std::pair<OptionID, const char *> Renamed[] = {
      {OPT_optimize, "-O"},
      {OPT_debug, "-g"},
      {OPT_profile, "-pg"},
      {OPT_no_exceptions, "-fno-exceptions"},
      {OPT_template_depth, "-ftemplate-depth="},
      {OPT_template_backtrace, "-ftemplate-backtrace-limit="},
      {OPT_random_seed, "-frandom-seed="},
      {OPT_Wno_deprecated, "-Wno-deprecated-declarations"},
      {OPT_no_warnings, "-w"}};
  for (auto [ID, Flag] : Renamed)
    if (Args.has(ID))
      Flags.push_back(Flag + Args.value(ID).str());
  Inv.HostCompiler = unquotePath(Args.value(OPT_ccbin));
}

static void readDeviceOptions(const Arguments &Args, DeviceOptions &Device) {
  Device.Optimize = !Args.has(OPT_device_debug) || Args.has(OPT_dopt);
  if (!Device.Optimize)
    Device.DebugInfo = DeviceDebugInfo::Full;
  else if (Args.has(OPT_device_debug, OPT_line_info))
    Device.DebugInfo = DeviceDebugInfo::Lines;
  Device.Relocatable = Args.boolean(OPT_rdc, false) ||
                       Args.has(OPT_device_c, OPT_device_link, OPT_extensible,
                                OPT_dlto, OPT_lto);
  Device.FastMath = Args.has(OPT_fast_math);
  Device.FlushDenormals = Args.boolean(OPT_ftz, Device.FastMath);
  Device.PreciseDivision = Args.boolean(OPT_prec_div, !Device.FastMath);
  Device.PreciseSqrt = Args.boolean(OPT_prec_sqrt, !Device.FastMath);
  Device.FuseMultiplyAdd = Args.boolean(OPT_fmad, true);
  Device.RestrictPointers = Args.has(OPT_restrict);
  Device.KeepDeviceFunctions =
      Args.has(OPT_keep_device_functions, OPT_tools_patch);
  Device.LimitsRegisters =
      Args.has(OPT_max_registers) ||
      llvm::any_of(Args.toolWords(OPT_Xptxas), [](StringRef Word) {
        return Word.contains("-maxrregcount");
      });
  Device.Entries = Args.items(OPT_entries);
}

static void readDialect(const Arguments &Args, Source &CUDA) {
  readDeviceOptions(Args, CUDA.Device);
  CUDA.ExtendedLambda = Args.has(OPT_extended_lambda, OPT_expt_extended_lambda);
  CUDA.RelaxedConstexpr = Args.has(OPT_relaxed_constexpr);
  CUDA.PerThreadDefaultStream = Args.value(OPT_default_stream) == "per-thread";
  CUDA.StaticTemplateStubs = Args.boolean(OPT_static_stubs, true);
  CUDA.HiddenDeviceEntities = Args.boolean(OPT_hidden_entities, true);
}

static void readArchFlags(const Arguments &Args, ArchFlags &Archs) {
  Archs.Arch = Args.value(OPT_arch);
  for (const Argument &A : Args) {
    if (A.ID == OPT_gpu_code)
      Archs.Codes.push_back(A.Value);
    else if (A.ID == OPT_gencode)
      Archs.Gencodes.push_back(A.Value);
  }
}

static void readAssemblerFlags(const Arguments &Args, Invocation &Inv) {
  std::vector<std::string> &Flags = Inv.AssemblerFlags;
  Flags = Args.toolWords(OPT_Xptxas);
  if (Args.has(OPT_max_registers))
    Flags.push_back("-maxrregcount=" + Args.value(OPT_max_registers).str());
  if (Args.value(OPT_fast_compile, "0") != "0")
    Flags.push_back("--Ofast-compile=" + Args.value(OPT_fast_compile).str());
  if (Args.has(OPT_sanitize))
    Flags.push_back("-sanitize=" + Args.value(OPT_sanitize).str());
  if (Args.boolean(OPT_stack_protector, false))
    Flags.emplace_back("--device-stack-protector=true");
  if (Args.has(OPT_tools_patch))
    Flags.emplace_back("--compile-as-tools-patch");
  Inv.ResourceUsage = Args.has(OPT_resource_usage);
}

static void readDependencyOptions(const Arguments &Args,
                                  DependencyOptions &Deps) {
  Deps.WithCompile =
      Args.has(OPT_deps_with_compile, OPT_user_deps_with_compile) &&
      !Args.has(OPT_deps, OPT_user_deps);
  Deps.SystemHeaders = !Args.has(OPT_user_deps, OPT_user_deps_with_compile);
  Deps.PhonyTargets = Args.has(OPT_deps_phony);
  Deps.File = unquotePath(Args.value(OPT_deps_output));
  Deps.Target = Args.value(OPT_deps_target);
}

static void readLinkOptions(const Arguments &Args, LinkOptions &Link) {
  Link.Runtime = llvm::StringSwitch<RuntimeLibrary>(Args.value(OPT_cudart))
                     .Case("none", RuntimeLibrary::None)
                     .Case("shared", RuntimeLibrary::Shared)
                     .Case("lazy", RuntimeLibrary::Lazy)
                     .Default(RuntimeLibrary::Static);
  Link.DeviceRuntime = Args.value(OPT_cudadevrt) != "none";
  Link.Shared = Args.has(OPT_shared);
  Link.Partial = Args.has(OPT_relocatable_link);
  Link.SkipDeviceLink = Args.has(OPT_no_device_link);
  Link.UseScript = Args.value(OPT_linker_script) == "use-lcs";
  Link.AugmentScript = Args.has(OPT_augment_script);
  for (StringRef Folder : Args.items(OPT_library_path))
    Link.LibraryDirs.push_back(unquotePath(Folder));
  Link.NvlinkFlags = Args.toolWords(OPT_Xnvlink);
  Link.Archiver = unquotePath(Args.value(OPT_archiver));
  Link.ArchiverFlags = Args.toolWords(OPT_Xarchive);
}

static void readRunOptions(const Arguments &Args, RunOptions &Run) {
  Run.DryRun = Args.has(OPT_dryrun);
  Run.Verbose = Args.has(OPT_verbose);
  Run.Clean = Args.has(OPT_clean);
  llvm::to_integer(Args.value(OPT_threads, "0"), Run.Threads, 10);
  Run.Keep = Args.has(OPT_keep, OPT_save_temps);
  Run.KeepDir = unquotePath(Args.value(OPT_keep_dir));
  Run.ScratchBesideOutput = Args.has(OPT_objdir_as_tempdir);
  Run.TimeFile = Args.value(OPT_time);
  StringRef Trace = Args.value(OPT_time_trace);
  if (Trace == "-")
    Trace = Args.value(OPT_output, "trace");
  if (!Trace.empty())
    Run.TraceFile = unquotePath(Trace) + ".json";
}

static Invocation readHostCommand(const Arguments &Args) {
  Invocation Inv;
  Inv.IsHostCommand = true;
  for (const Argument &A : Args)
    llvm::append_range(Inv.Words, A.Words);
  readGoal(Args, Inv);
  if (llvm::is_contained(Inv.Words, "-S") ||
      llvm::is_contained(Inv.Words, "-fsyntax-only"))
    Inv.Makes = Goal::Object;
  readInputs(Args, Inv);
  readSourceFlags(Args, Inv);
  readLinkOptions(Args, Inv.Link);
  return Inv;
}

Expected<Invocation> parseInvocation(ArrayRef<std::string> Words,
                                     const ParseOptions &Options) {
  if (Options.AcceptHostFlags) {
    ParseOptions Bare = Options;
    Bare.ReadEnvironment = false;
    Expected<Arguments> Args = Arguments::read(Words, Bare);
    if (!Args)
      return Args.takeError();
    if (isHostCommand(*Args))
      return readHostCommand(*Args);
  }

  Expected<Arguments> Args = Arguments::read(Words, Options);
  if (!Args)
    return Args.takeError();
  if (Error Failures = checkArguments(*Args, Options.AcceptHostFlags))
    return Failures;
  if (Error Failures = checkCombinations(*Args))
    return Failures;

  Invocation Inv;
  for (const Argument &A : *Args)
    llvm::append_range(Inv.Words, A.Words);
  warnOfRedefinitions(*Args, Inv);
  Inv.Asks = readQuery(*Args);
  Inv.Output = unquotePath(Args->value(OPT_output));
  Inv.OutputDir = unquotePath(Args->value(OPT_output_dir));
  Inv.LibdeviceDir = unquotePath(Args->value(OPT_libdevice_dir));
  readGoal(*Args, Inv);
  readInputs(*Args, Inv);
  readArchFlags(*Args, Inv.Archs);
  readSourceFlags(*Args, Inv);
  readHostFlags(*Args, Inv);
  readDialect(*Args, Inv.CUDA);
  readAssemblerFlags(*Args, Inv);
  readDependencyOptions(*Args, Inv.Dependencies);
  readLinkOptions(*Args, Inv.Link);
  readRunOptions(*Args, Inv.Run);
  if (Error Failures = llvm::joinErrors(readDiagnosticOptions(*Args, Inv),
                                        readPackingOptions(*Args, Inv.Packing)))
    return Failures;
  return Inv;
}

} // namespace spancc
