// Single names: of an architecture, of an image and of a GPU.

#include "ArchNames.h"
#include "spancc/Support/Message.h"
#include "spancc/Target/ArchParser.h"
#include "spancc/Target/ArchTable.h"
#include "llvm/ADT/StringExtras.h"

namespace spancc {

std::optional<Arch> consumeArch(StringRef &Text, bool &IsDotted) {
  StringRef Digits = Text.take_while(llvm::isDigit);
  Arch A;
  if (Digits.size() > 3 || Digits.starts_with("0") ||
      Text.consumeInteger(10, A.Number))
    return std::nullopt;

  IsDotted = true;
  if (Text.size() >= 2 && Text[0] == '.' && llvm::isDigit(Text[1])) {
    A.Number = (A.Number * 10) + (Text[1] - '0');
    Text = Text.drop_front(2);
  } else if (A.Number <= allArchs().back().Number / 10) {
    A.Number *= 10; // YAML writes 8.0 as 8.
  } else {
    IsDotted = false;
  }

  if (Text.consume_front("a"))
    A.Scope = ArchScope::Specific;
  else if (Text.consume_front("f"))
    A.Scope = ArchScope::Family;
  return A;
}

std::optional<ImageKind> consumeKind(StringRef &Text) {
  std::optional<ImageKind> Kind;
  if (Text.consume_front("sm"))
    Kind = ImageKind::SASS;
  else if (Text.consume_front("compute"))
    Kind = ImageKind::PTX;
  else if (Text.consume_front("lto"))
    Kind = ImageKind::LTO;
  if (Kind)
    Text.consume_front("_");
  return Kind;
}

Error invalidEntry(StringRef Entry, StringRef Origin, const Twine &Reason) {
  return makeError("invalid GPU architecture " + quote(Entry) + " in " +
                   Origin + ": " + Reason);
}

Error checkKnown(Arch A, StringRef Entry, StringRef Origin) {
  if (findArch(A))
    return Error::success();
  if (findArch({A.Number}))
    return invalidEntry(Entry, Origin,
                        A.Scope == ArchScope::Specific
                            ? "the suffix 'a' needs 9.0 or later"
                            : "the suffix 'f' needs 10.0 or later");

  SmallVector<std::string> SameMajor;
  for (const ArchInfo &Info : allArchs())
    if (Info.Number / 10 == A.Number / 10)
      SameMajor.push_back(Arch{Info.Number}.dottedName());
  if (!SameMajor.empty())
    return invalidEntry(Entry, Origin,
                        "there is no such GPU; that major has " +
                            llvm::join(SameMajor, ", "));
  return invalidEntry(Entry, Origin,
                      "spancc knows " +
                          Arch{allArchs().front().Number}.realName() + " to " +
                          Arch{allArchs().back().Number}.realName());
}

Expected<CodeTarget> parseTargetName(StringRef Name, StringRef Origin) {
  std::string Lower = Name.lower();
  StringRef Text = Lower;
  std::optional<ImageKind> Kind = consumeKind(Text);
  bool IsDotted = false;
  std::optional<Arch> A = consumeArch(Text, IsDotted);
  if (!Kind || !A || IsDotted || !Text.empty())
    return invalidEntry(Name, Origin,
                        "expected a name such as sm_86 or compute_86");
  if (Error Failure = checkKnown(*A, Name, Origin))
    return Failure;
  return CodeTarget{*Kind, *A, *A};
}

/// " rtx 3090 ti " for "RTX3090-Ti": words of letters or of digits, so that
/// spacing does not matter and one name can be sought within another.
static std::string productWords(StringRef Name) {
  std::string Words = " ";
  for (char C : Name) {
    bool Continues =
        llvm::isAlnum(C) && llvm::isDigit(C) == llvm::isDigit(Words.back());
    if (!Continues && Words.back() != ' ')
      Words += ' ';
    if (llvm::isAlnum(C))
      Words += llvm::toLower(C);
  }
  return Words.back() == ' ' ? Words : Words + ' ';
}

/// Takes the longest product out of \p Words, so that the full names which
/// nvidia-smi prints are understood and "Orin Nano" is no "Nano".
static std::optional<Arch> takeProduct(std::string &Words) {
  std::optional<Arch> Found;
  std::string Longest;
  for (const ArchInfo &Info : allArchs()) {
    for (StringRef Product : llvm::split(Info.Products, ',')) {
      std::string Sought = productWords(Product);
      if (!Product.empty() && Sought.size() > Longest.size() &&
          StringRef(Words).contains(Sought)) {
        Found = Arch{Info.Number};
        Longest = Sought;
      }
    }
  }
  if (Found)
    Words.replace(Words.find(Longest), Longest.size(), " , ");
  return Found;
}

Expected<Arch> parseGPU(StringRef Text, StringRef Origin) {
  std::string Lower = Text.trim().lower();
  StringRef Rest = Lower;
  consumeKind(Rest);
  bool IsDotted = false;
  if (std::optional<Arch> A = consumeArch(Rest, IsDotted); A && Rest.empty()) {
    if (Error Failure = checkKnown(*A, Text, Origin))
      return Failure;
    return Arch{A->Number};
  }
  std::string Words = productWords(Text);
  std::optional<Arch> Product = takeProduct(Words);
  while (std::optional<Arch> Other = takeProduct(Words))
    if (Other != Product)
      return makeError(quote(Text) + " in " + Origin +
                       " names several GPUs; give the option once for each");
  if (Product)
    return *Product;
  return makeError("unknown GPU " + quote(Text) + " in " + Origin +
                   "; give its compute capability, such as 8.6 or sm_86");
}

} // namespace spancc
