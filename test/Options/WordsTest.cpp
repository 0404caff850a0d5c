// Whatever a build quotes comes back as it was, and no command line crashes the
// parser.
// RUN: WordsTest

#include "spancc/Options/Words.h"
#include "Property.h"
#include "spancc/Options/Invocation.h"
#include "spancc/Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include <array>

using namespace spancc;
using namespace spancc::test;

static std::vector<std::string> randomWords(Random &R) {
  std::vector<std::string> Words(1 + R.below(4));
  for (std::string &Word : Words)
    for (size_t Size = 1 + R.below(6); Word.size() < Size;)
      Word += R.pick(StringRef("ab-=, \t\"'$`;#"));
  return Words;
}

static std::string escape(StringRef Item) {
  std::string Escaped;
  for (char C : Item)
    Escaped += llvm::isAlpha(C) ? std::string{C} : std::string{'\\', C};
  return Escaped;
}

static void checkQuoting(Random &R) {
  std::vector<std::string> Words = randomWords(R);
  std::string Line = formatCommand(Words);
  require(splitShellWords(Line) == Words, "shell words come back", Line);
  require(llvm::expectedToOptional(
              splitOptionFile("\xEF\xBB\xBF" + Line + "\r\n")) == Words,
          "an option file's words come back", Line);
  std::string List = llvm::join(llvm::map_range(Words, escape), ",");
  require(llvm::expectedToOptional(splitList(List)) == Words,
          "escaped items come back", List);
}

static void checkCommand(Random &R) {
  static constexpr std::array Pieces = {
      "-c",   "-o",  "-D",    "-Xcompiler", "-Xcudafe", "-Xfatbin", "-x", "cu",
      "a.cu", "b.o", "-arch", "=",          "-std",     "-Werror",  "-O", "2",
      "\"",   ",",   "-",     "-gencode",   "-isystem", "--",       "\\", ""};
  std::vector<std::string> Words(R.below(6));
  for (std::string &Word : Words)
    Word = std::string(R.pick(Pieces)) + (R.coin() ? "" : R.pick(Pieces));
  ParseOptions Options = {.AcceptHostFlags = R.coin()};
  auto First = llvm::expectedToOptional(parseInvocation(Words, Options));
  if (!First)
    return;
  auto Again = llvm::expectedToOptional(parseInvocation(First->Words, Options));
  require(Again && Again->Words == First->Words &&
              Again->HostFlags == First->HostFlags,
          "a command's words parse to the same command", formatCommand(Words));
}

int main() {
  Random R(1);
  for (int Round = 0; Round < 5000; ++Round) {
    checkQuoting(R);
    checkCommand(R);
  }
}
