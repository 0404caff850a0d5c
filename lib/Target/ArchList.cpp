// Lists of architectures, in PyTorch's, CMake's and nvcc's grammars at once.

#include "ArchNames.h"
#include "spancc/Support/Message.h"
#include "spancc/Target/ArchParser.h"
#include "spancc/Target/ArchTable.h"
#include "spancc/Target/RunsOn.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/ConvertUTF.h"

namespace spancc {

/// What may stand between entries, or around a list pasted from a script.
static constexpr llvm::StringLiteral Separators = ";,:| \t\r\n\"'`\\[](){}";

/// What a word processor or a web page puts in: a byte order mark, a no-break
/// space and curly quotes.
static constexpr llvm::StringLiteral WideSeparators[] = {
    "\uFEFF", "\u00A0", "\u2018", "\u2019", "\u201C", "\u201D"};

bool ArchRequest::empty() const {
  return Targets.empty() && !All && !AllMajor && !Common && !Native && !Torch;
}

void ArchRequest::add(const ArchRequest &Other) {
  Targets.add(Other.Targets);
  All |= Other.All;
  AllMajor |= Other.AllMajor;
  Common |= Other.Common;
  Native |= Other.Native;
  Torch |= Other.Torch;
}

/// The first of each major that is no Tegra, and the popular later minors.
static bool isCommon(Arch A) {
  return llvm::is_contained({35U, 61U, 75U, 86U, 89U}, A.Number) ||
         (A.Number % 10 == 0 && !findArch(A)->IsTegra);
}

TargetList ArchRequest::expand(llvm::VersionTuple Toolkit) const {
  TargetList List = Targets;
  std::vector<Arch> Supported = toolkitArchs(Toolkit);
  if (Supported.empty() || !(All || AllMajor || Common))
    return List;

  Arch NewestMajor = Supported.front();
  for (Arch A : Supported) {
    bool StartsMajor = A.Number % 10 == 0 || A == Supported.front();
    if (StartsMajor)
      NewestMajor = A;
    if (All || (AllMajor && StartsMajor) || (Common && isCommon(A)))
      List.add(CodeTarget::sass(A));
  }
  List.add(CodeTarget::ptx(NewestMajor));
  return List;
}

/// PyTorch's names for generations.
static StringRef generationList(StringRef Name) {
  return llvm::StringSwitch<StringRef>(Name)
      .Case("kepler", "3.5+PTX")
      .Case("kepler+tegra", "3.2")
      .Case("kepler+tesla", "3.7")
      .Case("maxwell", "5.0;5.2+PTX")
      .Case("maxwell+tegra", "5.3")
      .Case("pascal", "6.0;6.1+PTX")
      .Case("pascal+tegra", "6.2")
      .Case("volta", "7.0+PTX")
      .Case("volta+tegra", "7.2")
      .Case("turing", "7.5+PTX")
      .Case("ampere", "8.0;8.6+PTX")
      .Case("ampere+tegra", "8.7")
      .Case("ada", "8.9+PTX")
      .Case("hopper", "9.0+PTX")
      .Case("blackwell", "10.0;10.3;12.0;12.1+PTX")
      .Case("blackwell+tegra", "11.0")
      .Default("");
}

static bool ArchRequest::*keywordField(StringRef Word) {
  return llvm::StringSwitch<bool ArchRequest::*>(Word)
      .Case("all", &ArchRequest::All)
      .Case("all-major", &ArchRequest::AllMajor)
      .Case("common", &ArchRequest::Common)
      .Cases({"native", "auto"}, &ArchRequest::Native)
      .Case("torch", &ArchRequest::Torch)
      .Default(nullptr);
}

namespace {
class ListParser {
public:
  ListParser(StringRef Text, StringRef Origin) : Rest(Text), Origin(Origin) {}

  Expected<ArchRequest> parse();

private:
  void skipSeparators();
  StringRef takeWord();
  StringRef takeEntry();
  Error parseNext();
  Error parsePastedGencode();
  Error parseEntry(StringRef Entry);
  Error parseNumbered(StringRef Entry, StringRef Text, bool WithPTX);

  StringRef Rest;
  StringRef Origin;
  ArchRequest Request;
};
} // namespace

static bool startsWithSeparator(StringRef Text) {
  return Separators.contains(Text.front()) ||
         llvm::any_of(WideSeparators,
                      [&](StringRef Wide) { return Text.starts_with(Wide); });
}

void ListParser::skipSeparators() {
  while (!Rest.empty() && startsWithSeparator(Rest))
    Rest = Rest.drop_front(llvm::getNumBytesForUTF8(Rest.front()));
}

StringRef ListParser::takeWord() {
  StringRef Start = Rest;
  while (!Rest.empty() && !startsWithSeparator(Rest))
    Rest = Rest.drop_front();
  return Start.drop_back(Rest.size());
}

/// A word, with a "(8.0)" that touches it and a "+PTX" that may be spaced out.
StringRef ListParser::takeEntry() {
  StringRef Start = Rest;
  takeWord();
  if (Rest.starts_with("("))
    Rest = Rest.drop_until([](char C) { return C == ')'; }).substr(1);
  while (!Rest.empty() && (Rest.ltrim(" \t").starts_with("+") ||
                           Start.drop_back(Rest.size()).ends_with("+"))) {
    Rest = Rest.ltrim(" \t");
    if (takeWord().empty())
      break;
  }
  return Start.drop_back(Rest.size());
}

/// The length of a number with a decimal comma at the front of \p Text, or 0.
static size_t decimalCommaLength(StringRef Text) {
  StringRef Major = Text.take_while(llvm::isDigit);
  StringRef After = Text.drop_front(Major.size());
  StringRef Number = Major;
  bool IsMajorAlone = false;
  if (!consumeArch(Number, IsMajorAlone) || !IsMajorAlone ||
      !After.consume_front(","))
    return 0;
  StringRef Minor =
      After.take_while([](char C) { return llvm::isDigit(C) || C == '.'; });
  return Minor.size() == 1 ? Major.size() + 2 : 0;
}

Error ListParser::parsePastedGencode() {
  StringRef Start = Rest;
  takeWord();
  if (Rest.consume_front_insensitive(",code=")) {
    Rest.consume_front("\\");
    if (Rest.starts_with("[") || Rest.starts_with("\""))
      Rest = Rest.substr(Rest.find_first_of("]\"", 1)).substr(1);
    else
      takeWord();
  }
  Expected<TargetList> Targets = parseGencode(Start.drop_back(Rest.size()));
  if (!Targets)
    return makeError(Origin + ": " + llvm::toString(Targets.takeError()));
  Request.Targets.add(*Targets);
  return Error::success();
}

Error ListParser::parseNext() {
  if (Rest.consume_front("-gencode") || Rest.consume_front("--generate-code")) {
    Rest.consume_front("=");
    skipSeparators();
    return parsePastedGencode();
  }
  if (Rest.starts_with_insensitive("arch="))
    return parsePastedGencode();
  if (size_t Length = decimalCommaLength(Rest))
    return invalidEntry(Rest.take_front(Length), Origin,
                        "the comma could be a decimal point or a separator; "
                        "write a form such as '8.6' or '8.0;9.0'");
  return parseEntry(takeEntry());
}

Error ListParser::parseEntry(StringRef Entry) {
  std::string Lower = Entry.lower();
  llvm::erase_if(Lower, llvm::isSpace);
  StringRef Text = Lower;
  if (bool ArchRequest::*Field = keywordField(Text)) {
    Request.*Field = true;
    return Error::success();
  }

  bool WithPTX = Text.consume_back("+ptx");
  StringRef Generation = generationList(Text);
  if (Generation.empty())
    return parseNumbered(Entry, Text, WithPTX);
  TargetList Targets =
      llvm::cantFail(parseArchList(Generation, Origin)).Targets;
  Request.Targets.add(Targets);
  if (WithPTX)
    Request.Targets.add(CodeTarget::ptx(Targets.virtualArchs().back()));
  return Error::success();
}

Error ListParser::parseNumbered(StringRef Entry, StringRef Text, bool WithPTX) {
  std::optional<ImageKind> Kind = consumeKind(Text);
  bool IsDotted = false;
  std::optional<Arch> Code = consumeArch(Text, IsDotted);
  bool IsWellFormed = !(Kind && IsDotted);

  // PyTorch's "8.6(8.0)": machine code for 8.6 from the PTX of 8.0.
  std::optional<Arch> Virtual = Code;
  if (!Kind && Text.consume_front("(")) {
    Virtual = consumeArch(Text, IsDotted);
    IsWellFormed = Text.consume_front(")");
  }
  if (!Kind && Text.consume_front("-real"))
    Kind = ImageKind::SASS;
  else if (!Kind && Text.consume_front("-virtual"))
    Kind = ImageKind::PTX;

  if (!IsWellFormed || !Code || !Virtual || !Text.empty())
    return invalidEntry(Entry, Origin,
                        "expected a form such as 8.6, 8.6+PTX, 86-real, sm_86, "
                        "compute_86, Ampere or All");
  for (Arch A : {*Code, *Virtual})
    if (Error Failure = checkKnown(A, Entry, Origin))
      return Failure;
  if (!canAssemble(*Virtual, *Code))
    return invalidEntry(Entry, Origin,
                        Code->realName() + " cannot be made from " +
                            Virtual->virtualName());

  if (Kind != ImageKind::PTX)
    Request.Targets.add({Kind.value_or(ImageKind::SASS), *Code, *Virtual});
  // CMake's bare "86" is both kinds.
  if (WithPTX || Kind == ImageKind::PTX || (!Kind && !IsDotted))
    Request.Targets.add(CodeTarget::ptx(*Virtual));
  return Error::success();
}

Expected<ArchRequest> ListParser::parse() {
  for (skipSeparators(); !Rest.empty(); skipSeparators())
    if (Error Failure = parseNext())
      return Failure;
  return std::move(Request);
}

Expected<ArchRequest> parseArchList(StringRef Text, StringRef Origin) {
  return ListParser(Text, Origin).parse();
}

} // namespace spancc
