#include "spancc/Options/Words.h"
#include "spancc/Support/Message.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/StringSaver.h"

namespace spancc {

static Expected<std::vector<std::string>>
splitOutsideQuotes(StringRef Text, StringRef Separators, bool KeepBackslashes) {
  std::vector<std::string> Items(1);
  bool InQuotes = false;
  for (size_t I = 0; I < Text.size(); ++I) {
    char C = Text[I];
    if (C == '\\' && I + 1 < Text.size()) {
      if (KeepBackslashes)
        Items.back() += C;
      Items.back() += Text[++I];
    } else if (!InQuotes && Separators.contains(C)) {
      Items.emplace_back();
    } else {
      InQuotes ^= C == '"';
      Items.back() += C;
    }
  }
  if (InQuotes)
    return makeError("a double quote is not closed in " + quote(Text));
  std::erase(Items, "");
  return Items;
}

Expected<std::vector<std::string>> splitList(StringRef Text) {
  return splitOutsideQuotes(Text, ",", /*KeepBackslashes=*/false);
}

Expected<std::vector<std::string>> splitVariable(StringRef Text) {
  return splitOutsideQuotes(Text, " \t\r\n", /*KeepBackslashes=*/true);
}

std::vector<std::string> splitShellWords(StringRef Text) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

Expected<std::vector<std::string>> splitOptionFile(StringRef Bytes) {
  std::string Converted;
  ArrayRef<char> Raw(Bytes.data(), Bytes.size());
  if (llvm::hasUTF16ByteOrderMark(Raw)) {
    if (!llvm::convertUTF16ToUTF8String(Raw, Converted))
      return makeError("it is not valid UTF-16");
    Bytes = Converted;
  }
  Bytes.consume_front("\xEF\xBB\xBF");
  if (Bytes.contains('\0'))
    return makeError("it is not text");

  // A backslash at the end of a line continues it, as in a shell.
  std::string Text = llvm::join(llvm::split(Bytes, "\\\r\n"), "");
  return splitShellWords(llvm::join(llvm::split(Text, "\\\n"), ""));
}

std::string unquotePath(StringRef Path) {
  bool IsQuoted =
      Path.size() >= 2 && Path.starts_with('"') && Path.ends_with('"');
  return (IsQuoted ? Path.drop_front().drop_back() : Path).str();
}

} // namespace spancc
