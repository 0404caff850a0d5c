// The clang command that reads one source as an nvcc command would.

#include "spancc/CompDB/Rewrite.h"
#include "spancc/Driver/Sources.h"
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

static Expected<Words> cudaCommand(const Invocation &Inv, const Toolkit &Kit,
                                   Words Flags) {
  Expected<HostCompiler> Compiler = findHostCompiler(Inv.HostCompiler);
  // The build may have run on a machine with other compilers.
  if (!Compiler) {
    llvm::consumeError(Compiler.takeError());
    Compiler = findHostCompiler("");
  }
  if (!Compiler)
    return Compiler.takeError();
  // They only fill a macro, so a list that cannot be read is no obstacle.
  std::optional<TargetChoice> Choice =
      llvm::expectedToOptional(chooseTargets(Inv));
  Expected<Source> Src = describeSources(
      Inv, Kit, *Compiler,
      Choice ? Choice->Targets
             : TargetList{CodeTarget::ptx(defaultArch(Kit.Version))});
  if (!Src)
    return Src.takeError();
  Src->Flags = std::move(Flags);
  Src->DeviceWarningsAreErrors = false;

  Words Command = {"clang++"};
  llvm::append_range(Command, editorArguments(*Src));
  return Command;
}

static Words hostCommand(const Input &File, const Toolkit &Kit,
                         const Words &Flags) {
  bool IsC = File.Kind == InputKind::C;
  Words Command = {IsC ? "clang" : "clang++", "-x", IsC ? "c" : "c++"};
  for (const std::string &Flag : Flags)
    if (!IsC || !StringRef(Flag).contains("-std=c++"))
      Command.push_back(Flag);
  for (const std::string &Folder : Kit.IncludeDirs)
    if (Folder != "/usr/include")
      llvm::append_values(Command, "-isystem", Folder);
  return Command;
}

Expected<llvm::json::Object> describeForEditor(const Invocation &Original,
                                               const Input &File,
                                               StringRef Directory,
                                               StringRef Compiler) {
  Invocation Inv = anchor(Original, Directory, Compiler);
  Expected<Toolkit> Kit = toolkitOf(Inv);
  if (!Kit)
    return Kit.takeError();

  Words Flags = translateHostFlagsForEditor(Inv.HostFlags);
  llvm::append_range(Flags, Inv.SourceFlags);
  Words Command;
  if (File.Kind != InputKind::CUDA)
    Command = hostCommand(File, *Kit, Flags);
  else if (Error Failure = cudaCommand(Inv, *Kit, Flags).moveInto(Command))
    return Failure;
  llvm::append_values(Command, "-c", File.Text);

  return llvm::json::Object{
      {"directory", jsonText(Directory)},
      {"file", jsonText(absoluteIn(Directory, File.Text))},
      {"arguments", llvm::json::Array(llvm::map_range(Command, jsonText))}};
}

} // namespace spancc
