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

std::string quote(StringRef Text) {
  std::string Quoted = "'";
  for (unsigned char C : Text) {
    if (C < ' ' || C == 0x7f)
      Quoted += "\\x" + llvm::utohexstr(C, /*LowerCase=*/true, /*Width=*/2);
    else
      Quoted += static_cast<char>(C);
  }
  return Quoted + "'";
}

void reportError(Error Failure) {
  llvm::handleAllErrors(std::move(Failure), [](const llvm::ErrorInfoBase &E) {
    report("error", E.message());
  });
}

void reportWarning(const Twine &Message) { report("warning", Message); }

void reportNote(const Twine &Message) { report("note", Message); }

} // namespace spancc
