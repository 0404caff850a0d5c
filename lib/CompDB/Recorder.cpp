#include "spancc/CompDB/Recorder.h"
#include "spancc/CompDB/Rewrite.h"
#include "spancc/Support/File.h"
#include "spancc/Support/JSON.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace spancc {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;

/// Opens and locks the file at \p Path. Each writer replaces it, so the one
/// that this call has waited for may no longer be the one there.
static Expected<int> lockDatabase(const std::string &Path) {
  while (true) {
    int Descriptor = open(Path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (Descriptor < 0 ||
        llvm::sys::RetryAfterSignal(-1, flock, Descriptor, LOCK_EX) != 0)
      return makeError("cannot lock " + quote(Path) + ": " +
                       llvm::errnoAsErrorCode().message());
    fs::file_status Locked;
    fs::file_status Current;
    if (!fs::status(Descriptor, Locked) && !fs::status(Path, Current) &&
        fs::equivalent(Locked, Current))
      return Descriptor;
    close(Descriptor);
  }
}

static StringRef fileOf(const json::Value &Entry) {
  const json::Object *Fields = Entry.getAsObject();
  return Fields ? Fields->getString("file").value_or("") : "";
}

static Error merge(const std::string &Path, json::Array Entries) {
  Expected<int> Descriptor = lockDatabase(Path);
  if (!Descriptor)
    return Descriptor.takeError();
  llvm::scope_exit Unlock([&] { close(*Descriptor); });

  if (uint64_t Size = 0; !fs::file_size(Path, Size) && Size > 0) {
    Expected<json::Array> Earlier = readDatabase(Path);
    if (!Earlier)
      return Earlier.takeError();
    size_t NewCount = Entries.size();
    for (json::Value &Entry : *Earlier)
      if (std::none_of(Entries.begin(), Entries.begin() + NewCount,
                       [&](const json::Value &New) {
                         return fileOf(New) == fileOf(Entry);
                       }))
        Entries.push_back(std::move(Entry));
  }
  // So that the file does not depend on which job came first.
  llvm::sort(Entries, [](const json::Value &A, const json::Value &B) {
    return fileOf(A) < fileOf(B);
  });
  return writeFile(Path, formatJSON(std::move(Entries)));
}

static json::Object describeHostCommand(const Invocation &Inv,
                                        const Input &File,
                                        StringRef Directory) {
  json::Array Command{File.Kind == InputKind::C ? "cc" : "c++"};
  for (const std::string &Word : Inv.Words)
    Command.push_back(jsonText(Word));
  SmallString<256> Path(File.Text);
  fs::make_absolute(Path);
  return json::Object{{"directory", jsonText(Directory)},
                      {"file", jsonText(Path)},
                      {"arguments", std::move(Command)}};
}

Error recordCompilation(const Invocation &Inv) {
  std::optional<std::string> Path = getVariable(CompDBVariable);
  if (!Path || Inv.Asks != Query::None || Inv.Makes <= Goal::Preprocessed ||
      Inv.Run.DryRun)
    return Error::success();
  SmallString<256> Directory;
  if (std::error_code Status = fs::current_path(Directory))
    return llvm::errorCodeToError(Status);

  json::Array Entries;
  for (const Input &File : Inv.Inputs) {
    if ((File.Kind != InputKind::CUDA && !File.isHostSource()) ||
        !fs::is_regular_file(File.Text))
      continue;
    Expected<json::Object> Entry =
        Inv.IsHostCommand
            ? describeHostCommand(Inv, File, Directory)
            : describeForEditor(Inv, File, Directory, /*Compiler=*/"");
    if (!Entry)
      return Entry.takeError();
    Entries.push_back(std::move(*Entry));
  }
  return Entries.empty() ? Error::success() : merge(*Path, std::move(Entries));
}

} // namespace spancc
