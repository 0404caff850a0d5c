// The flags and macros that make clang read a source as nvcc does.

#include "Compiler.h"
#include "spancc/Frontend/HostFlags.h"
#include "spancc/Support/File.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

namespace spancc {

using Arguments = std::vector<std::string>;

static void add(Arguments &Args, ArrayRef<StringRef> Words) {
  for (StringRef Word : Words)
    Args.push_back(Word.str());
}

static void define(Arguments &Args, const Twine &Name, unsigned Value) {
  Args.push_back(("-D" + Name + "=" + Twine(Value)).str());
}

static void addLanguage(Arguments &Args, const Source &Src) {
  // From gcc 13 on, glibc expects _Float32 and its kin, which clang lacks.
  llvm::VersionTuple Gnu = std::min(Src.GnuVersion, llvm::VersionTuple(12, 4));
  Args.push_back("-fgnuc-version=" + Gnu.getAsString());
  // Since version 18 clang mangles some templates differently from g++.
  add(Args,
      {"-std=gnu++17", "-fclang-abi-compat=17", "-fsized-deallocation",
       "-fno-strict-return", "-fbracket-depth=2048", "-fno-spell-checking",
       "-fno-cxx-modules", "-fconstexpr-steps=33554432"});
}

/// Starts from silence, as clang warns of much that nvcc and g++ accept, and
/// makes errors of some of it. These are the warnings that nvcc gives too.
static void addWarnings(Arguments &Args, const Source &Src) {
  Args.emplace_back("-Wno-everything");
  auto Enable = [&](ArrayRef<StringRef> Groups, bool FromHostCompiler) {
    for (StringRef Group : Groups) {
      Args.push_back(("-W" + Group).str());
      if (Src.DeviceWarningsAreErrors)
        Args.push_back(("-Werror=" + Group).str());
      else if (!FromHostCompiler)
        Args.push_back(("-Wno-error=" + Group).str());
    }
  };
  Enable({"return-type", "deprecated-declarations", "#warnings",
          "macro-redefined", "division-by-zero", "shift-count-overflow",
          "shift-count-negative", "return-stack-address", "integer-overflow",
          "unused-result", "attribute-warning"},
         /*FromHostCompiler=*/true);
  Enable({"unused-variable", "array-bounds"}, /*FromHostCompiler=*/false);
  // Without these clang would compile an invalid program to something else.
  add(Args, {"-W#pragma-messages", "-Wno-unused-const-variable",
             "-Werror=return-mismatch", "-Werror=non-pod-varargs",
             "-Werror=address-of-temporary"});
}

static void addModeMacros(Arguments &Args, const Source &Src) {
  unsigned Major = Src.ToolkitVersion.getMajor();
  unsigned Minor = Src.ToolkitVersion.getMinor().value_or(0);
  // Libraries take __CUDA__ to mean clang's dialect.
  add(Args, {"-U__CUDA__", "-U__CUDA_ARCH__", "-U__NVPTX__", "-U__PTX__",
             "-D__CUDACC__", "-D__NVCC__", "-D__NVCC_DIAG_PRAGMA_SUPPORT__",
             "-D__SPANCC__"});
  define(Args, "__CUDACC_VER_MAJOR__", Major);
  define(Args, "__CUDACC_VER_MINOR__", Minor);
  define(Args, "__CUDACC_VER_BUILD__",
         Src.ToolkitVersion.getSubminor().value_or(0));
  define(Args, "__CUDA_API_VER_MAJOR__", Major);
  define(Args, "__CUDA_API_VER_MINOR__", Minor);

  std::set<unsigned> Numbers;
  for (Arch A : Src.Archs)
    Numbers.insert(A.Number * 10);
  Args.push_back("-D__CUDA_ARCH_LIST__=" +
                 llvm::join(llvm::map_range(Numbers,
                                            [](unsigned Number) {
                                              return std::to_string(Number);
                                            }),
                            ","));

  const std::pair<bool, StringRef> Modes[] = {
      {Src.ToolkitVersion >= llvm::VersionTuple(12, 8),
       "__CUDACC_DEVICE_ATOMIC_BUILTINS__"},
      {Src.Device.Relocatable, "__CUDACC_RDC__"},
      {Src.Device.DebugInfo == DeviceDebugInfo::Full, "__CUDACC_DEBUG__"},
      {Src.ExtendedLambda, "__CUDACC_EXTENDED_LAMBDA__"},
      {Src.RelaxedConstexpr, "__CUDACC_RELAXED_CONSTEXPR__"},

      {Src.PerThreadDefaultStream, "CUDA_API_PER_THREAD_DEFAULT_STREAM"}};
  for (auto [IsOn, Name] : Modes)
    if (IsOn)
      define(Args, Name, 1);
}

static void addArchMacros(Arguments &Args, Arch Target) {
  define(Args, "__CUDA_ARCH__", Target.Number * 10);
  define(Args, "CUDA_DOUBLE_MATH_FUNCTIONS", 1);
  // libcu++ would offer it from sm_100 on, but the backend has no such type.
  define(Args, "CCCL_DISABLE_FLOAT128_SUPPORT", 1);
  if (Target.Scope != ArchScope::Portable)
    define(Args, "__CUDA_ARCH_FAMILY_SPECIFIC__", Target.Number * 10);
  if (Target.Scope == ArchScope::Specific) {
    define(Args, "__CUDA_ARCH_SPECIFIC__", Target.Number * 10);
    define(Args, "__CUDA_ARCH_FEAT_SM" + Twine(Target.Number) + "_ALL", 1);
  }
}

static void addIncludes(Arguments &Args, const Source &Src) {
  // A toolkit in /usr/include must keep its place, for #include_next.
  std::vector<std::string> Folders;
  for (const std::string &Folder : Src.ToolkitIncludes)
    if (!llvm::is_contained(Src.HostIncludes, Folder))
      Folders.push_back(Folder);
  Folders.push_back(joinPath(resourceDir(), "include"));
  // The builtin headers go between the C++ library's and the C library's.
  auto IsC = [](StringRef Folder) { return !Folder.contains("/c++/"); };
  auto FirstC = llvm::find_if(Src.HostIncludes, IsC);
  Folders.insert(Folders.end(), Src.HostIncludes.begin(), FirstC);
  Folders.push_back(joinPath(resourceDir(), "clang/include"));
  Folders.insert(Folders.end(), FirstC, Src.HostIncludes.end());
  llvm::append_range(Folders, Src.HostBuiltinIncludes);
  for (const std::string &Folder : Folders)
    add(Args, {"-isystem", Folder});
}

/// Undoes host flags that must not reach kernels.
static void addDeviceOverrides(Arguments &Args, const Source &Src) {
  add(Args, {"-fno-fast-math", "-fmath-errno", "-fno-rounding-math",
             "-fno-sanitize=all", "-fno-stack-protector", "-fno-openmp",
             "-fcf-protection=none", "-Wno-error", "-U_FORTIFY_SOURCE",
             Src.Device.FuseMultiplyAdd ? "-ffp-contract=fast"
                                        : "-ffp-contract=off"});
}

Arguments driverArguments(const Source &Src, std::optional<Arch> Target) {
  Arguments Args = {
      executablePath(),      "--driver-mode=g++",  "-c",   "-nostdinc",
      "--no-default-config", "-Qunused-arguments", "-fPIE"};
  add(Args, {"-resource-dir", joinPath(resourceDir(), "clang"),
             Src.Color ? "-fcolor-diagnostics" : "-fno-color-diagnostics"});
  addLanguage(Args, Src);
  addWarnings(Args, Src);
  addModeMacros(Args, Src);
  if (Target)
    addArchMacros(Args, *Target);
  if (Target && Src.WithoutTextures)
    define(Args, "__SPANCC_WITHOUT_TEXTURES", 1);
  add(Args, {"-include", "spancc/prelude.h"});
  for (auto Flag = Src.Flags.begin(); Flag != Src.Flags.end(); ++Flag)
    if (*Flag != HostOnlyMarker)
      Args.push_back(*Flag);
    else if (Target)
      ++Flag;
  addIncludes(Args, Src);
  if (Target)
    addDeviceOverrides(Args, Src);
  add(Args, {"-x", "c++", "--", Src.Path});
  return Args;
}

Arguments editorArguments(const Source &Src) {
  // The device side checks inline PTX in kernels and passes over it elsewhere,
  // and --hipstdpar lets kernels call plain functions. editor.h needs both.
  Arguments Args = {"-x",
                    "cuda",
                    "--cuda-device-only",
                    "-Xclang",
                    "--hipstdpar",
                    "-Xclang",
                    "-fcuda-allow-variadic-functions",
                    "-nostdinc",
                    "-nocudainc",
                    "-nocudalib",
                    "-U__CUDA_ARCH_LIST__"};
  // The toolkit that clang would find by itself must not matter.
  Args.push_back("--cuda-path=" + resourceDir());
  add(Args, {"--cuda-gpu-arch=sm_90", "--cuda-feature=+ptx88", "-Xclang",
             "-fno-cuda-host-device-constexpr"});
  if (Src.Device.Relocatable)
    Args.emplace_back("-fgpu-rdc");
  addLanguage(Args, Src);
  addWarnings(Args, Src);
  addModeMacros(Args, Src);
  add(Args, {"-include", joinPath(resourceDir(), "include/spancc/editor.h")});
  llvm::append_range(Args, Src.Flags);
  addIncludes(Args, Src);
  return Args;
}

} // namespace spancc
