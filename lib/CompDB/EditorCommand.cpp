// The clang command that reads one source as an nvcc command would.

#include "spancc/CompDB/Rewrite.h"
#include "spancc/Driver/Targets.h"
#include "spancc/Frontend/HostFlags.h"
#include "spancc/Support/File.h"
#include "spancc/Support/JSON.h"
#include "spancc/Target/ArchTable.h"
#include "spancc/Toolkit/HostCompiler.h"
#include "spancc/Toolkit/Toolkit.h"
#include "llvm/Support/Path.h"

namespace spancc {

namespace path = llvm::sys::path;
using Words = std::vector<std::string>;

static std::string absoluteIn(StringRef Directory, StringRef Path) {
  return path::is_absolute(Path) ? Path.str() : joinPath(Directory, Path);
}

/// \p Inv with folders that are right wherever this process runs. The last is
/// that of the command's own nvcc, so that its toolkit is the one found.
static Invocation anchor(Invocation Inv, StringRef Directory,
                         StringRef Compiler) {
  if (path::has_parent_path(Compiler))
    Inv.IncludeDirs.push_back(
        joinPath(path::parent_path(path::parent_path(Compiler)), "include"));
  for (std::string &Folder : Inv.IncludeDirs)
    Folder = absoluteIn(Directory, Folder);
  if (path::has_parent_path(Inv.HostCompiler))
    Inv.HostCompiler = absoluteIn(Directory, Inv.HostCompiler);
  return Inv;
}

static Expected<Toolkit> toolkitOf(const Invocation &Inv) {
  Expected<std::optional<Torch>> Library = findTorch(Inv.IncludeDirs);
  if (!Library)
    return Library.takeError();
  return findToolkit(Inv.IncludeDirs, *Library);
}

static void addCUDAFlags(const Invocation &Inv, const Toolkit &Kit,
                         Words &Command) {
  Source Src = Inv.CUDA;
  Src.ToolkitVersion = Kit.Version;
  // They only fill a macro, so a list that cannot be read is no obstacle.
  std::optional<TargetChoice> Choice =
      llvm::expectedToOptional(chooseTargets(Inv));
  Src.Archs = Choice ? Choice->Targets.virtualArchs()
                     : std::vector{defaultArch(Kit.Version)};

  llvm::append_values(Command, "--cuda-host-only", "-nocudainc", "-nocudalib",
                      "-std=gnu++17", "-fgpu-defer-diag", "-Xclang",
                      "-fcuda-allow-variadic-functions");
  // What nvcc and g++ accept, and clang by default does not.
  llvm::append_values(Command, "-Wno-c++11-narrowing", "-Wno-register",
                      "-Wno-reserved-user-defined-literal",
                      "-Wno-missing-template-arg-list-after-template-kw",
                      "-Wno-unknown-attributes", "-Wno-vla-cxx-extension",
                      "-Wno-invalid-constexpr", "-Wno-pass-failed");
  if (Src.Device.Relocatable)
    Command.emplace_back("-fgpu-rdc");
  llvm::append_range(Command, versionAndModeMacros(Src));
  std::string Shipped = joinPath(resourceDir(), "editor");
  llvm::append_values(Command, "-include", joinPath(Shipped, "editor.h"),
                      "-idirafter", joinPath(Shipped, "fallback"));
}

static void addIncludes(const Invocation &Inv, const Toolkit &Kit, bool IsCXX,
                        Words &Command) {
  for (const std::string &Folder : Kit.IncludeDirs)
    if (Folder != "/usr/include")
      llvm::append_values(Command, "-isystem", Folder);

  // Without the build's host compiler, clang finds a libstdc++ by itself.
  auto Compiler = llvm::expectedToOptional(findHostCompiler(Inv.HostCompiler));
  auto Host = Compiler ? llvm::expectedToOptional(
                             probeHostCompiler(*Compiler, Inv.HostFlags))
                       : std::nullopt;
  if (!Host)
    return;
  for (StringRef Folder : Host->Includes)
    if (IsCXX && Folder.contains("/c++/"))
      llvm::append_values(Command, "-stdlib++-isystem", Folder.str());
  for (const std::string &Folder : Host->BuiltinIncludes)
    llvm::append_values(Command, "-idirafter", Folder);
}

Expected<llvm::json::Object> describeForEditor(const Invocation &Original,
                                               const Input &File,
                                               StringRef Directory,
                                               StringRef Compiler) {
  Invocation Inv = anchor(Original, Directory, Compiler);
  Expected<Toolkit> Kit = toolkitOf(Inv);
  if (!Kit)
    return Kit.takeError();

  bool IsCUDA = File.Kind == InputKind::CUDA;
  bool IsC = File.Kind == InputKind::C;
  Words Command = {IsC ? "clang" : "clang++", "-x",
                   IsCUDA ? "cuda"
                   : IsC  ? "c"
                          : "c++"};
  if (IsCUDA)
    addCUDAFlags(Inv, *Kit, Command);
  llvm::append_range(Command, translateHostFlagsForEditor(Inv.HostFlags));
  for (const std::string &Flag : Inv.SourceFlags)
    if (!IsC || !StringRef(Flag).starts_with("-std="))
      Command.push_back(Flag);
  addIncludes(Inv, *Kit, !IsC, Command);
  llvm::append_values(Command, "-c", File.Text);

  return llvm::json::Object{
      {"directory", jsonText(Directory)},
      {"file", jsonText(absoluteIn(Directory, File.Text))},
      {"arguments", llvm::json::Array(llvm::map_range(Command, jsonText))}};
}

} // namespace spancc
