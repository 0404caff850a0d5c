#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace spancc {

namespace fs = llvm::sys::fs;

Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(const Twine &Path) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return makeError("cannot read " + quote(Path.str()) + ": " +
                     Buffer.getError().message());
  return std::move(*Buffer);
}

static Error writeAll(llvm::raw_fd_ostream &Out, ArrayRef<StringRef> Bytes) {
  for (StringRef Part : Bytes)
    Out << Part;
  Out.flush();
  std::error_code Status = Out.error();
  Out.clear_error();
  return llvm::errorCodeToError(Status);
}

static Error writeInPlace(StringRef Path, ArrayRef<StringRef> Bytes) {
  std::error_code Status;
  llvm::raw_fd_ostream Out(Path, Status);
  return Status ? llvm::errorCodeToError(Status) : writeAll(Out, Bytes);
}

// llvm::writeToOutput does the same but aborts when the disk is full.
static Error writeAndRename(StringRef Path, ArrayRef<StringRef> Bytes) {
  Expected<fs::TempFile> Temp = fs::TempFile::create(Path + ".%%%%%%.tmp");
  if (!Temp)
    return Temp.takeError();
  llvm::raw_fd_ostream Out(Temp->FD, /*shouldClose=*/false);
  if (Error Failure = writeAll(Out, Bytes))
    return llvm::joinErrors(std::move(Failure), Temp->discard());
  return Temp->keep(Path);
}

Error writeParts(StringRef Path, ArrayRef<StringRef> Bytes) {
  fs::file_status Status;
  // /dev/stdout must not be replaced even when it leads to a regular file.
  bool IsStream = Path == "-" || Path.starts_with("/dev/std") ||
                  Path.starts_with("/dev/fd/") || Path.starts_with("/proc/") ||
                  (!fs::status(Path, Status) && fs::is_other(Status));
  if (Error Failure =
          IsStream ? writeInPlace(Path, Bytes) : writeAndRename(Path, Bytes))
    return makeError("cannot write " + quote(Path) + ": " +
                     llvm::toString(std::move(Failure)));
  return Error::success();
}

Error writeFile(StringRef Path, StringRef Bytes) {
  return writeParts(Path, Bytes);
}

std::string joinPath(StringRef Folder, const Twine &Name) {
  SmallString<256> Path(Folder);
  llvm::sys::path::append(Path, Name);
  return std::string(Path);
}

const std::string &executablePath() {
  static const std::string Path = fs::getMainExecutable("spancc", nullptr);
  return Path;
}

std::string resourceDir() {
  using llvm::sys::path::parent_path;
  return joinPath(parent_path(parent_path(executablePath())), "lib/spancc");
}

} // namespace spancc
