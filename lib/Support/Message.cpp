#include "spancc/Support/Message.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace spancc {

/// One write per message, so that parallel compilers do not mix their lines.
static void report(StringRef Level, const Twine &Message) {
  llvm::errs() << ("spancc: " + Level + ": " + Message + "\n").str();
}

Error makeError(const Twine &Message) {
  return llvm::createStringError(Message);
}

std::string escapeControls(StringRef Text) {
  std::string Escaped;
  for (unsigned char C : Text) {
    if (C < ' ' || C == 0x7f)
      Escaped += "\\x" + llvm::utohexstr(C, /*LowerCase=*/true, /*Width=*/2);
    else
      Escaped += static_cast<char>(C);
  }
  return Escaped;
}

std::string quote(StringRef Text) { return "'" + escapeControls(Text) + "'"; }

void reportError(Error Failure) {
  llvm::handleAllErrors(std::move(Failure), [](const llvm::ErrorInfoBase &E) {
    report("error", E.message());
  });
}

void reportWarning(const Twine &Message) { report("warning", Message); }

void reportNote(const Twine &Message) { report("note", Message); }

} // namespace spancc
