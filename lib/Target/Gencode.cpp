// The values of nvcc's -arch, -code and -gencode.

#include "ArchNames.h"
#include "spancc/Support/Message.h"
#include "spancc/Target/ArchParser.h"
#include "spancc/Target/RunsOn.h"
#include "llvm/ADT/StringExtras.h"

namespace spancc {

/// Around and between codes. Which of these reach argv depends on the shell.
static constexpr llvm::StringLiteral CodePunctuation = "[]\"'\\, \t\r\n";

static Expected<Arch> parseVirtual(StringRef Name, StringRef Origin) {
  Expected<CodeTarget> Target =
      parseTargetName(Name.trim(CodePunctuation), Origin);
  if (!Target)
    return Target.takeError();
  if (Target->Kind == ImageKind::SASS)
    return invalidEntry(Name, Origin,
                        "with a code, the arch must be virtual: " +
                            Target->Code.virtualName());
  return Target->Code;
}

static Error addCodes(TargetList &List, Arch Virtual, StringRef Codes,
                      StringRef Origin) {
  SmallVector<StringRef> Names;
  llvm::SplitString(Codes, Names, CodePunctuation);
  if (Names.empty())
    return invalidEntry(Codes, Origin, "the code is empty");
  for (StringRef Name : Names) {
    Expected<CodeTarget> Target = parseTargetName(Name, Origin);
    if (!Target)
      return Target.takeError();
    Target->Virtual = Virtual;
    // As in nvcc: arch=compute_100f,code=sm_100 gives sm_100f.
    if (Target->Kind != ImageKind::PTX && Virtual.Scope == ArchScope::Family &&
        Target->Code.Scope == ArchScope::Portable)
      Target->Code.Scope = ArchScope::Family;
    if (Target->Kind == ImageKind::PTX ? Target->Code != Virtual
                                       : !canAssemble(Virtual, Target->Code))
      return invalidEntry(Name, Origin,
                          "it cannot be made from " + Virtual.virtualName());
    List.add(*Target);
  }
  return Error::success();
}

/// Takes one value from the front of \p Text: all up to a comma that is outside
/// brackets and quotes.
static StringRef consumeValue(StringRef &Text) {
  bool Enclosed = false;
  StringRef Value = Text.take_while([&](char C) {
    if (StringRef("[]\"'").contains(C))
      Enclosed = C == '[' || (C != ']' && !Enclosed);
    return Enclosed || C != ',';
  });
  Text = Text.substr(Value.size() + 1);
  return Value;
}

Expected<TargetList> parseGencode(StringRef Value) {
  std::string Origin = "-gencode " + quote(Value);
  auto Malformed = [&](const Twine &Reason) {
    return makeError(Origin + " " + Reason +
                     "; expected a form such as "
                     "arch=compute_86,code=[sm_86,compute_86]");
  };

  SmallVector<StringRef, 1> Archs;
  SmallVector<StringRef, 1> Codes;
  for (StringRef Rest = Value.ltrim(" \"'"); !Rest.empty();) {
    StringRef Item = consumeValue(Rest).trim();
    if (Item.consume_front_insensitive("arch="))
      Archs.push_back(Item);
    else if (Item.consume_front_insensitive("code="))
      Codes.push_back(Item);
    else
      return Malformed("has the stray item " + quote(Item));
  }
  if (Archs.size() != 1)
    return Malformed("needs exactly one 'arch='");
  if (Codes.empty())
    return Malformed("lacks 'code='");

  Expected<Arch> Virtual = parseVirtual(Archs.front(), Origin);
  if (!Virtual)
    return Virtual.takeError();
  TargetList List;
  for (StringRef Code : Codes)
    if (Error Failure = addCodes(List, *Virtual, Code, Origin))
      return Failure;
  return List;
}

/// What nvcc makes of -arch with one name and no -code.
static TargetList expandShorthand(CodeTarget Target) {
  if (Target.Kind == ImageKind::LTO)
    return {Target};
  // With a suffix, portable PTX comes too, for the GPUs that it leaves out.
  return {Target, CodeTarget::ptx(Target.Code),
          CodeTarget::ptx({Target.Code.Number})};
}

static Expected<ArchRequest> parseArchAlone(StringRef Value) {
  Expected<CodeTarget> Target =
      parseTargetName(Value.trim(CodePunctuation), "-arch");
  if (Target)
    return ArchRequest{.Targets = expandShorthand(*Target)};
  llvm::consumeError(Target.takeError());

  Expected<ArchRequest> Request = parseArchList(Value, "-arch");
  if (Request && Request->empty())
    return invalidEntry(Value, "-arch", "it names no architecture");
  return Request;
}

Expected<ArchRequest> parseArchAndCode(StringRef ArchValue,
                                       ArrayRef<std::string> CodeValues) {
  if (CodeValues.empty())
    return parseArchAlone(ArchValue);
  if (ArchValue.empty())
    return makeError("-code " + quote(CodeValues.front()) +
                     " needs -arch, such as -arch=compute_86");

  Expected<Arch> Virtual = parseVirtual(ArchValue, "-arch");
  if (!Virtual)
    return Virtual.takeError();
  ArchRequest Request;
  for (StringRef Codes : CodeValues)
    if (Error Failure = addCodes(Request.Targets, *Virtual, Codes, "-code"))
      return Failure;
  return Request;
}

} // namespace spancc
