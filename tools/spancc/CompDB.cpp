// spancc compdb: rewrites compile_commands.json for clangd and clang-tidy.

#include "Arguments.h"
#include "Subcommands.h"
#include "spancc/CompDB/Rewrite.h"
#include "spancc/Support/File.h"
#include "spancc/Support/JSON.h"
#include "llvm/Support/FileSystem.h"

namespace spancc {

static constexpr llvm::StringLiteral Usage =
    R"(usage: spancc compdb IN [-o OUT]

Rewrites the nvcc and spancc commands of a compile_commands.json as commands that
clangd and clang-tidy read, and leaves the other entries alone. IN and OUT are
files, which may be the same, or the folders that hold them. Without -o the
result goes to stdout.
)";

static std::string databaseAt(StringRef Path) {
  return llvm::sys::fs::is_directory(Path)
             ? joinPath(Path, "compile_commands.json")
             : Path.str();
}

static Error rewrite(Arguments Args) {
  StringRef Output = "-";
  SmallVector<StringRef, 1> Inputs;
  while (!Args.empty()) {
    if (Args.takeHelp())
      return writeFile("-", Usage);
    if (std::optional<StringRef> Value = Args.takeValue("-o"))
      Output = *Value;
    else if (Error Failure =
                 Args.takeOperand("compdb").moveInto(Inputs.emplace_back()))
      return Failure;
  }
  if (Inputs.size() != 1 || Output.empty())
    return makeError("expected one input, and one output after -o; see 'spancc "
                     "compdb --help'");

  Expected<llvm::json::Array> Entries = readDatabase(databaseAt(Inputs[0]));
  if (!Entries)
    return Entries.takeError();
  Error Failures = rewriteDatabase(*Entries);
  return llvm::joinErrors(
      std::move(Failures),
      writeFile(databaseAt(Output), formatJSON(std::move(*Entries))));
}

int compdbMain(ArrayRef<const char *> Args) {
  return exitStatus(rewrite(Arguments(Args)));
}

} // namespace spancc
