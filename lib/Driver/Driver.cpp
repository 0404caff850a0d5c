#include "spancc/Driver/Driver.h"
#include "Host.h"
#include "Planner.h"
#include "Transcript.h"
#include "spancc/Options/Help.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <cstdlib>
#include <sys/mman.h>
#include <unistd.h>

namespace spancc {

namespace fs = llvm::sys::fs;

static Error findTorchAndToolkit(const Invocation &Inv, Setup &Found) {
  if (Error Failure = findTorch(Inv.IncludeDirs).moveInto(Found.Library))
    return Failure;
  return findToolkit(Inv.IncludeDirs, Found.Library).moveInto(Found.Kit);
}

static Error findHostAndTargets(const Invocation &Inv, Setup &Found) {
  if (Error Failure = findHostCompiler(Inv.HostCompiler).moveInto(Found.Host))
    return Failure;
  Error Failure = chooseTargets(Inv).moveInto(Found.Choice);
  // Host sources alone can do without the list of a CPU-only torch.
  if (Found.Library && !Found.Library->HasCUDA && Inv.Makes <= Goal::Object &&
      llvm::all_of(Inv.Inputs, std::mem_fn(&Input::isHostSource))) {
    llvm::consumeError(std::move(Failure));
    return Error::success();
  }
  return Failure;
}

static Error checkInputsExist(const Invocation &Inv) {
  Error Failures = Error::success();
  for (const Input &In : Inv.Inputs) {
    // ggml asks for the host compiler's version by compiling the absent ".c"
    // with -Xcompiler -dumpversion, so host sources are left to that compiler.
    if (!In.isFile() || In.isHostSource())
      continue;
    std::error_code Cause = fs::access(In.Text, fs::AccessMode::Exist);
    if (fs::is_directory(In.Text))
      Cause = std::make_error_code(std::errc::is_a_directory);
    if (Cause)
      Failures = llvm::joinErrors(
          std::move(Failures),
          makeError("cannot read " + quote(In.Text) + ": " + Cause.message()));
  }
  return Failures;
}

/// The files that \p P leaves behind.
static std::vector<std::string> listOutputs(const Plan &P) {
  std::vector<std::string> Outputs;
  for (const Delivery &D : P.Deliveries)
    if (D.To != "-")
      Outputs.push_back(D.To);
  for (const Job &J : P.Jobs)
    for (StringRef Output : J.Outputs)
      if (!Output.starts_with(P.Scratch))
        Outputs.push_back(Output.str());
  return Outputs;
}

/// Finds before the work what would lose it, or an input, afterwards.
static Error checkOutputs(const Plan &P, const Invocation &Inv) {
  for (StringRef Output : listOutputs(P)) {
    StringRef Folder = llvm::sys::path::parent_path(Output);
    if (!Folder.empty() && !fs::is_directory(Folder))
      return makeError("cannot write " + quote(Output) +
                       ": there is no folder " + quote(Folder));
    if (fs::is_directory(Output))
      return makeError("cannot write " + quote(Output) + ": it is a folder");
    for (const Input &In : Inv.Inputs)
      if (In.isFile() && fs::is_regular_file(Output) &&
          fs::equivalent(Output, In.Text))
        return makeError("the output " + quote(Output) +
                         " would replace the input " + quote(In.Text));
  }
  return Error::success();
}

static Error removeOutputs(const Plan &P) {
  for (StringRef Output : listOutputs(P))
    if (fs::get_file_type(Output, /*Follow=*/false) ==
        fs::file_type::regular_file)
      if (std::error_code Cause = fs::remove(Output))
        return makeError("cannot remove " + quote(Output) + ": " +
                         Cause.message());
  return Error::success();
}

static void printWarnings(const Invocation &Inv, const Setup &Found,
                          const Plan &P) {
  if (Inv.Quiet)
    return;
  for (const auto *List : {&Inv.Warnings, &Found.Choice.Warnings, &P.Warnings})
    llvm::for_each(*List, reportWarning);
  if (Found.Library && Found.Library->HasCUDA)
    if (Error Misfit = checkToolkitFits(Found.Kit, *Found.Library))
      reportWarning(llvm::toString(std::move(Misfit)));
}

static Error runProgram(StringRef Path, const Invocation &Inv,
                        const Toolkit &Kit) {
  std::vector<std::string> Command = {Path.contains('/') ? Path.str()
                                                         : "./" + Path.str()};
  llvm::append_range(Command,
                     Inv.RunArguments.value_or(std::vector<std::string>()));
  if (Inv.Run.DryRun || Inv.Run.Verbose)
    printJob({.Command = Command});
  if (Inv.Run.DryRun)
    return Error::success();

  std::vector<std::string> Folders;
  // The driver's stub serves only for linking.
  llvm::copy_if(Kit.LibraryDirs, std::back_inserter(Folders),
                [](StringRef Folder) { return !Folder.ends_with("/stubs"); });
  if (std::optional<std::string> Earlier = getVariable("LD_LIBRARY_PATH"))
    Folders.push_back(*Earlier);
  setenv("LD_LIBRARY_PATH", llvm::join(Folders, ":").c_str(), /*replace=*/1);
  return replaceProcess(Command);
}

/// Turns stdin into a file in memory, which each pass can open anew.
static Error rewindableStdin() {
  auto Text = llvm::MemoryBuffer::getSTDIN();
  if (!Text)
    return makeError("cannot read stdin: " + Text.getError().message());
  if (dup2(memfd_create("stdin", MFD_CLOEXEC), STDIN_FILENO) < 0)
    return makeError("cannot keep stdin: " + llvm::sys::StrError());
  llvm::raw_fd_ostream(STDIN_FILENO, /*shouldClose=*/false)
      << (*Text)->getBuffer();
  return Error::success();
}

static Error build(const Invocation &Inv, Setup &Found) {
  if (Error Failure = checkInputs(Inv))
    return Failure;
  auto IsStdin = [](const Input &In) { return In.Text == StdinPath; };
  if (!Inv.Run.DryRun && llvm::any_of(Inv.Inputs, IsStdin))
    if (Error Failure = rewindableStdin())
      return Failure;
  if (!Inv.Run.DryRun && !Inv.Run.Clean)
    if (Error Failure = checkInputsExist(Inv))
      return Failure;
  if (Error Failure = findHostAndTargets(Inv, Found))
    return Failure;
  Expected<Plan> P = planJobs(Inv, Found);
  if (!P)
    return P.takeError();
  printWarnings(Inv, Found, *P);
  if (Inv.Run.Verbose && !Found.Choice.Targets.empty())
    reportNote(quote(Found.Choice.Targets.str()) + " came from " +
               Found.Choice.Explanation);

  if (Inv.Run.DryRun)
    printPlan(*P, Inv);
  else if (Error Failure = checkOutputs(*P, Inv))
    return Failure;
  else if (Inv.Run.Clean)
    return removeOutputs(*P);
  else if (Error Failure = runPlan(*P, Inv.Run))
    return Failure;
  auto Program =
      llvm::find_if(P->Deliveries, std::mem_fn(&Delivery::IsExecutable));
  if (!Inv.RunArguments || Program == P->Deliveries.end())
    return Error::success();
  return runProgram(Program->To, Inv, Found.Kit);
}

Error runDriver(const Invocation &Inv) {
  // Bazel's actions may have no PATH, without which gcc finds no linker.
  setenv("PATH", "/usr/local/bin:/usr/bin:/bin", /*replace=*/0);
  if (Inv.IsHostCommand) {
    Expected<std::vector<std::string>> Command = describeHostCommand(Inv);
    return Command ? replaceProcess(*Command) : Command.takeError();
  }
  if (Inv.Asks == Query::Help || Inv.Asks == Query::OptionTable)
    return writeFile("-", Inv.Asks == Query::Help ? formatHelp()
                                                  : formatOptionTable());

  Setup Found;
  if (Error Failure = findTorchAndToolkit(Inv, Found))
    return Failure;
  if (Inv.Asks != Query::None)
    return writeFile("-", Inv.Asks == Query::Version
                              ? formatVersion(Found.Kit)
                              : formatArchList(Found.Kit, Inv.Asks));
  // CMake reads these from a command whose input is wrong on purpose.
  if (Inv.Run.Verbose || Inv.Run.DryRun)
    if (Error Failure = printVariables(Found.Kit))
      return Failure;
  if (Inv.RunArguments && Inv.Inputs.size() == 1 &&
      Inv.Inputs.front().Kind == InputKind::Unknown)
    return runProgram(Inv.Inputs.front().Text, Inv, Found.Kit);
  return build(Inv, Found);
}

} // namespace spancc
