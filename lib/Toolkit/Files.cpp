#include "Files.h"
#include "spancc/Support/Process.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LineIterator.h"

namespace spancc {

bool holds(StringRef Folder, const Twine &Name) {
  return fs::exists(joinPath(Folder, Name));
}

std::optional<std::string> findIn(ArrayRef<std::string> Folders,
                                  const Twine &Name) {
  for (const std::string &Folder : Folders)
    if (holds(Folder, Name))
      return joinPath(Folder, Name);
  return std::nullopt;
}

std::string realPath(const Twine &Path) {
  SmallString<256> Real;
  return fs::real_path(Path, Real, /*expand_tilde=*/true) ? Path.str()
                                                          : std::string(Real);
}

std::vector<std::string> listFolder(StringRef Folder, StringRef Prefix) {
  std::vector<std::string> Paths;
  std::error_code Status;
  for (fs::directory_iterator Entry(Folder, Status), End;
       !Status && Entry != End; Entry.increment(Status))
    if (filename(Entry->path()).starts_with(Prefix))
      Paths.push_back(Entry->path());
  llvm::sort(Paths, [](StringRef Left, StringRef Right) {
    return Left.compare_numeric(Right) > 0;
  });
  return Paths;
}

std::vector<std::string> pathsInVariable(StringRef Name) {
  std::string Value = getVariable(Name).value_or("");
  SmallVector<StringRef> Paths;
  llvm::SplitString(Value, Paths, ":");
  return {Paths.begin(), Paths.end()};
}

std::vector<std::string> programsOnPath(StringRef Name) {
  std::vector<std::string> Folders = pathsInVariable("PATH");
  // Bazel runs compilers with an empty environment.
  if (Folders.empty())
    Folders = {"/usr/local/bin", "/usr/bin", "/bin"};
  std::vector<std::string> Programs;
  for (const std::string &Folder : Folders) {
    SmallString<256> Program(joinPath(Folder, Name));
    if (fs::can_execute(Program) && !fs::make_absolute(Program))
      Programs.emplace_back(Program);
  }
  return Programs;
}

std::optional<std::string> readLineAfter(const Twine &Path, StringRef Start) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return std::nullopt;
  for (llvm::line_iterator Line(**Buffer); !Line.is_at_end(); ++Line)
    if (StringRef Rest = Line->ltrim(); Rest.consume_front(Start))
      return Rest.trim().str();
  return std::nullopt;
}

std::optional<VersionTuple> leadingVersion(StringRef Text) {
  VersionTuple Version;
  if (Version.tryParse(
          Text.take_while([](char C) { return llvm::isDigit(C) || C == '.'; })))
    return std::nullopt;
  return Version;
}

VersionTuple decodeCUDAVersion(unsigned Number) {
  return VersionTuple(Number / 1000, Number % 1000 / 10);
}

bool haveSameHeaders(StringRef Left, StringRef Right) {
  // Not by inode: conda and uv hard-link one file into many environments.
  return realPath(joinPath(Left, "cuda.h")) ==
         realPath(joinPath(Right, "cuda.h"));
}

} // namespace spancc
