#include "Probe.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "spancc/Toolkit/Cache.h"
#include "spancc/Toolkit/CacheDir.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <sys/stat.h>

namespace spancc {

/// The file for the answer to \p Question; none where it cannot be cached.
static std::optional<std::string> answerPath(StringRef Program,
                                             const Twine &Question) {
  // LLVM's file_status lacks the change time, which installers cannot restore.
  struct stat Status;
  if (!hasCache() || stat(Program.str().c_str(), &Status) != 0)
    return std::nullopt;
  std::optional<std::string> Folder =
      llvm::expectedToOptional(cacheDir("probes"));
  if (!Folder)
    return std::nullopt;
  std::string Key =
      (Question + " " + Twine(Status.st_size) + " " +
       Twine(Status.st_ctim.tv_sec) + "." + Twine(Status.st_ctim.tv_nsec))
          .str();
  return joinPath(*Folder, llvm::utohexstr(llvm::xxh3_64bits(Key)));
}

Expected<std::string> probe(StringRef Program, ArrayRef<std::string> Command,
                            StringRef Context) {
  std::optional<std::string> Path =
      answerPath(Program, formatCommand(Command) + "\n" + Context);
  if (Path)
    if (auto Cached = llvm::MemoryBuffer::getFile(*Path);
        Cached && (*Cached)->getBufferSize() != 0)
      return (*Cached)->getBuffer().str();

  Expected<ProgramOutput> Output = captureProgram(Command);
  if (!Output)
    return Output.takeError();
  if (Output->Status != 0)
    return makeError(
        quote(Program) + " exited with status " + Twine(Output->Status) +
        (Output->Err.empty() ? "" : ":\n") + StringRef(Output->Err).rtrim());
  std::string Answer = Output->Out + Output->Err;
  // An answer that cannot be kept is only asked for again.
  if (Path)
    llvm::consumeError(writeFile(*Path, Answer));
  return Answer;
}

Expected<VersionTuple> probeAssembler(StringRef Path) {
  Expected<std::string> Banner = probe(Path, {Path.str(), "--version"});
  if (!Banner)
    return Banner.takeError();
  if (std::optional<VersionTuple> Version =
          leadingVersion(StringRef(*Banner).split(", V").second))
    return *Version;
  return makeError(quote(Path) + " does not tell its version as ptxas does");
}

} // namespace spancc
