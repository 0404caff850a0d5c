#include "Transcript.h"
#include "Host.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Process.h"
#include "spancc/Target/ArchTable.h"
#include "spancc/Toolkit/Root.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"

namespace spancc {

// CMake 3.25 needs the first line as it is. Others take the word after
// "release", or all after the last capital V.
std::string formatVersion(const Toolkit &Kit) {
  return llvm::formatv(
      "nvcc: NVIDIA (R) Cuda compiler driver\n"
      "This is spancc {0}, which stands in for nvcc and is not NVIDIA's\n"
      "Built on LLVM {1}\n"
      "Cuda compilation tools, release {2}, V{3}\n"
      "Build cuda_{2}.r{2}/spancc.{0}\n",
      SPANCC_VERSION, LLVM_VERSION_STRING, Kit.release(),
      Kit.Version.getAsString());
}

std::string formatArchList(const Toolkit &Kit, Query Asks) {
  std::string Text;
  for (Arch A : toolkitArchs(Kit.Version)) {
    if (Asks == Query::ArchsAndCodes)
      Text += "arch=" + A.virtualName() + ",code=" + A.realName() + "\n";
    else
      Text += (Asks == Query::Archs ? A.virtualName() : A.realName()) + "\n";
  }
  return Text;
}

static void printLine(const Twine &Text) {
  llvm::errs() << ("#$ " + Text + "\n").str();
}

Error printVariables(const Toolkit &Kit) {
  Expected<std::string> Root = toolkitRoot(Kit);
  if (!Root)
    return Root.takeError();
  Expected<std::vector<std::string>> Libraries = linkDirs(Kit);
  if (!Libraries)
    return Libraries.takeError();
  printLine("_HERE_=" + joinPath(*Root, "bin"));
  printLine("TOP=" + *Root);
  printLine("NVVMIR_LIBRARY_DIR=" + joinPath(*Root, "nvvm/libdevice"));
  printLine("PATH=" + getVariable("PATH").value_or(""));
  printLine("INCLUDES=" + formatCommand(prefixEach("-I", Kit.IncludeDirs)));
  // CMake takes the last line that repeats this value for the link line.
  printLine("LIBRARIES=" + formatCommand(prefixEach("-L", *Libraries)));
  return Error::success();
}

void printJob(const Job &J) { printLine(formatCommand(J.Command)); }

void printPlan(const Plan &P, const Invocation &Inv) {
  if (!Inv.Run.Keep) {
    llvm::for_each(P.Jobs, printJob);
    return;
  }
  // sccache never runs a compile. It runs the `#$` lines of `--dryrun --keep`
  // that name one of NVIDIA's tools or define __NVCC__, and only those with -E
  // need not be a host compile. So the steps are comments, and one such line
  // does them all.
  for (const Job &J : P.Jobs)
    llvm::errs() << "#  " << formatCommand(J.Command) << "\n";
  std::vector<std::string> Replay = {executablePath(), "replay", "-D__NVCC__",
                                     "-E"};
  llvm::append_range(Replay, Inv.Words);
  printLine(formatCommand(Replay));
}

} // namespace spancc
