// Any list, written in any grammar with any separators, reads back as itself.
// RUN: ArchListTest

#include "Property.h"
#include "spancc/Target/ArchParser.h"
#include "spancc/Target/ArchTable.h"
#include "llvm/ADT/StringExtras.h"

using namespace spancc;
using namespace spancc::test;

static TargetList randomList(Random &Choose) {
  static constexpr ArchScope Scopes[] = {ArchScope::Portable, ArchScope::Family,
                                         ArchScope::Specific};
  TargetList List;
  for (size_t Size = 1 + Choose.below(8); List.size() < Size;) {
    Arch A = {Choose.pick(allArchs()).Number, Choose.pick(Scopes)};
    if (!findArch(A))
      continue;
    List.add(CodeTarget::sass(A));
    if (Choose.coin())
      List.add(CodeTarget::ptx(A));
  }
  return List;
}

static std::string retype(StringRef Text, Random &Choose) {
  static constexpr StringRef Separators[] = {";", ",", " ", "\r\n", "\", \""};
  std::string Typed;
  for (char C : Text)
    if (C == ';' || C == ' ')
      Typed += Choose.pick(Separators);
    else
      Typed += Choose.coin() ? llvm::toUpper(C) : llvm::toLower(C);
  return Typed;
}

int main() {
  Random Choose(1);
  for (int Round = 0; Round < 2000; ++Round) {
    TargetList List = randomList(Choose);
    for (const std::string &Text :
         {retype(List.str(), Choose), retype(formatForTorch(List), Choose),
          retype(formatForCMake(List), Choose),
          llvm::join(formatAsGencode(List), " ")}) {
      auto Request = llvm::expectedToOptional(parseArchList(Text, "the test"));
      require(Request && Request->Targets == List, "the list reads back", Text);
    }
  }
}
