#include "spancc/CompDB/Rewrite.h"
#include "spancc/Options/Words.h"
#include "spancc/Support/File.h"
#include "spancc/Support/JSON.h"
#include "spancc/Support/Message.h"
#include "llvm/Support/Path.h"

namespace spancc {

namespace json = llvm::json;
namespace path = llvm::sys::path;

Expected<json::Array> readDatabase(StringRef Path) {
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  StringRef Text = (*File)->getBuffer();
  Text.consume_front("\uFEFF");
  Expected<json::Value> Value = parseJSON(Text);
  if (Value && Value->getAsArray())
    return std::move(*Value->getAsArray());
  return makeError(
      quote(Path) + " is not a compilation database: " +
      (Value ? "it is not a JSON array" : llvm::toString(Value.takeError())));
}

static std::vector<std::string> commandOf(const json::Object &Entry) {
  const json::Array *Arguments = Entry.getArray("arguments");
  if (!Arguments)
    return splitShellWords(Entry.getString("command").value_or(""));
  std::vector<std::string> Words;
  for (const json::Value &Word : *Arguments)
    Words.push_back(Word.getAsString().value_or("").str());
  return Words;
}

/// Whether \p Word only leads up to the compiler, as ccache and X=1 do.
static bool isLauncher(StringRef Word) {
  return Word.contains('=') ||
         llvm::is_contained({"ccache", "sccache", "distcc", "env"},
                            path::filename(Word));
}

static bool isCUDACompiler(StringRef Word) {
  StringRef Name = path::filename(Word);
  return Name == "spancc" || Name.split('-').first == "nvcc";
}

/// The source that the entry is about, of the several that a command may have.
static const Input *findSource(const Invocation &Inv, StringRef Directory,
                               StringRef File) {
  auto Normalize = [&](StringRef Name) {
    SmallString<256> Path(Name);
    path::make_absolute(Directory, Path);
    path::remove_dots(Path, /*remove_dot_dot=*/true);
    return Path;
  };
  const Input *First = nullptr;
  for (const Input &In : Inv.Inputs) {
    if (In.Kind != InputKind::CUDA && !In.isHostSource())
      continue;
    if (Normalize(In.Text) == Normalize(File))
      return &In;
    First = First ? First : &In;
  }
  return First;
}

static Error rewriteEntry(json::Object &Entry) {
  std::vector<std::string> Words = commandOf(Entry);
  ArrayRef<std::string> Command = ArrayRef(Words).drop_while(
      [](StringRef Word) { return isLauncher(Word) && !isCUDACompiler(Word); });
  if (Command.empty() || !isCUDACompiler(Command.front()))
    return Error::success();
  std::optional<StringRef> Directory = Entry.getString("directory");
  std::optional<StringRef> File = Entry.getString("file");
  if (!Directory || !File)
    return makeError("it lacks 'directory' or 'file'");

  Expected<Invocation> Inv = parseInvocation(
      Command.drop_front(),
      {.AcceptHostFlags = path::filename(Command.front()) == "spancc",
       .ReadEnvironment = false,
       .WorkingDir = Directory->str()});
  if (!Inv)
    return Inv.takeError();
  // clang reads a command in gcc's own words as it is.
  const Input *Source = findSource(*Inv, *Directory, *File);
  if (!Source || Inv->IsHostCommand)
    return Error::success();
  Expected<json::Object> Described =
      describeForEditor(*Inv, *Source, *Directory, Command.front());
  if (!Described)
    return Described.takeError();
  Entry.erase("command");
  Entry["arguments"] = std::move((*Described)["arguments"]);
  return Error::success();
}

Error rewriteDatabase(json::Array &Entries) {
  Error Failures = Error::success();
  for (const auto &[Index, Value] : llvm::enumerate(Entries)) {
    json::Object *Entry = Value.getAsObject();
    Error Failure =
        Entry ? rewriteEntry(*Entry) : makeError("it is not a JSON object");
    if (!Failure)
      continue;
    StringRef File = Entry ? Entry->getString("file").value_or("") : "";
    Failures = llvm::joinErrors(
        std::move(Failures),
        makeError("entry " + Twine(Index + 1) +
                  (File.empty() ? "" : ", for " + quote(File) + ",") +
                  " is left as it was: " + llvm::toString(std::move(Failure))));
  }
  return Failures;
}

} // namespace spancc
