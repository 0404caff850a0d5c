// nvcc's command line, as types. The defaults are nvcc's.

#ifndef SPANCC_OPTIONS_INVOCATION_H
#define SPANCC_OPTIONS_INVOCATION_H

#include "spancc/Frontend/Source.h"
#include "spancc/Object/FatBinary.h"
#include <optional>
#include <string>
#include <vector>

namespace spancc {

/// What a command makes of its inputs.
enum class Goal : uint8_t {
  Dependencies, ///< -M.
  Preprocessed, ///< -E.
  PTX,
  Cubin,
  FatBinary,
  Object,
  Archive,
  Program,      ///< Also a shared library, and the object of -r.
  LinkerScript, ///< --host-linker-script gen-lcs.
};

/// A question that a command asks instead of making anything.
enum class Query : uint8_t {
  None,
  Help,
  OptionTable,
  Version,
  Archs,        ///< --list-gpu-arch.
  Codes,        ///< --list-gpu-code.
  ArchsAndCodes ///< Both.
};

enum class InputKind : uint8_t {
  CUDA,
  C,
  CXX,
  PreprocessedC,
  PreprocessedCXX,
  PTX,
  Cubin,
  FatBinary,
  Object,     ///< Also an archive or a shared library.
  Unknown,    ///< A file whose suffix says nothing.
  Library,    ///< The name after -l.
  LinkerFlag, ///< One word for the host compiler's link.
};

/// The text of the input that was given as "-".
constexpr llvm::StringLiteral StdinPath = "/dev/stdin";

struct Input {
  InputKind Kind;
  std::string Text;

  bool isFile() const { return Kind <= InputKind::Unknown; }
  bool isHostSource() const {
    return Kind >= InputKind::C && Kind <= InputKind::PreprocessedCXX;
  }
};

/// Left as text, as SPANCC_ARCHS replaces even flags that name no known GPU.
struct ArchFlags {
  std::string Arch;
  std::vector<std::string> Codes;
  std::vector<std::string> Gencodes;
};

struct DependencyOptions {
  bool WithCompile = false;  ///< -MD, -MMD.
  bool SystemHeaders = true; ///< Off under -MM and -MMD.
  bool PhonyTargets = false; ///< -MP.
  std::string File;          ///< -MF.
  std::string Target;        ///< -MT.
};

enum class RuntimeLibrary : uint8_t { None, Static, Shared, Lazy };

struct LinkOptions {
  RuntimeLibrary Runtime = RuntimeLibrary::Static;
  bool DeviceRuntime = true; ///< --cudadevrt.
  bool Shared = false;
  bool Partial = false;        ///< -r.
  bool SkipDeviceLink = false; ///< -nodlink.
  bool UseScript = false;      ///< --host-linker-script use-lcs.
  bool AugmentScript = false;  ///< -aug-hls.
  std::vector<std::string> LibraryDirs;
  std::vector<std::string> NvlinkFlags;
  std::string Archiver;
  std::vector<std::string> ArchiverFlags;
};

/// How the jobs are run. None of it changes what they make.
struct RunOptions {
  bool DryRun = false;
  bool Verbose = false;
  bool Clean = false;
  unsigned Threads = 0; ///< 0 leaves it to the cores.
  bool Keep = false;
  std::string KeepDir;
  bool ScratchBesideOutput = false; ///< --objdir-as-tempdir.
  std::string TimeFile;
  std::string TraceFile;
};

struct Invocation {
  /// The words of the command, with option files and variables expanded.
  std::vector<std::string> Words;
  /// A command written for gcc with no CUDA source in it, as CC=spancc gives.
  /// Only Words, Makes, Inputs, the source flags and Link are then set.
  bool IsHostCommand = false;
  std::vector<std::string> Warnings;

  Query Asks = Query::None;
  Goal Makes = Goal::Program;
  bool DeviceLink = false; ///< -dlink: Makes is the form of the linked code.
  bool LTO = false;        ///< -dlto.
  /// With --run: the arguments of the program.
  std::optional<std::vector<std::string>> RunArguments;

  /// In the order given, which a link depends on.
  std::vector<Input> Inputs;
  std::string Output;
  std::string OutputDir;
  ArchFlags Archs;

  /// -I, -isystem, -D, -U, -include and -std, which gcc and clang read alike.
  std::vector<std::string> SourceFlags;
  /// The folders of -I and -isystem.
  std::vector<std::string> IncludeDirs;
  /// For the host compiler, one word each: -Xcompiler, -O, -g and their kin.
  std::vector<std::string> HostFlags;
  /// Warning flags for the passes over CUDA sources alone.
  std::vector<std::string> ClangFlags;
  std::string HostCompiler; ///< -ccbin.
  bool Quiet = false;       ///< -w.
  bool WarnOfOldTargets = true;

  /// What the options say about every CUDA source. The driver adds the path,
  /// the flags, the architectures and all that comes from the toolkit.
  Source CUDA;
  std::string LibdeviceDir;
  /// The options of ptxas that change the code, which a JIT also has to see.
  std::vector<std::string> AssemblerFlags;
  bool ResourceUsage = false;
  FatBinaryOptions Packing;

  DependencyOptions Dependencies;
  LinkOptions Link;
  RunOptions Run;
};

struct ParseOptions {
  /// Whether gcc's own flags are taken too, as under the name spancc.
  bool AcceptHostFlags = false;
  /// Whether NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS are read.
  bool ReadEnvironment = true;
  /// Where option files with relative names lie; empty is the current folder.
  std::string WorkingDir;
};

/// Parses \p Args, which lack the program's name, and reports every mistake in
/// them. It does not ask for inputs: see checkInputs.
Expected<Invocation> parseInvocation(ArrayRef<std::string> Args,
                                     const ParseOptions &Options = {});

/// Refuses inputs that are absent from the command or do not suit its goal.
Error checkInputs(const Invocation &Inv);

} // namespace spancc

#endif
