#include "Arguments.h"
#include "spancc/Options/Words.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace spancc {

namespace fs = llvm::sys::fs;

static constexpr unsigned MaxOptionFiles = 1000;
static constexpr uint64_t MaxOptionFileMiB = 16;

bool takesList(OptionID ID) {
  return optionTable().getOptionMetaVar(ID) &&
         StringRef(optionTable().getOptionMetaVar(ID)).ends_with(",...");
}

/// What \p Value should have been for the type that the table gives, if it is
/// not that.
static std::optional<std::string> checkType(StringRef Type, StringRef Value) {
  unsigned Number = 0;
  if (Type == "<number>" && Value.getAsInteger(10, Number))
    return "a number";
  if (!Type.consume_front("{"))
    return std::nullopt;
  auto Choices = llvm::split(Type.split('}').first, '|');
  if (llvm::is_contained(Choices, Value))
    return std::nullopt;
  return "one of " + llvm::join(Choices, ", ");
}

static Error readValue(Argument &A, StringRef Spelling) {
  if (takesList(A.ID))
    if (Error Failure = splitList(A.Value).moveInto(A.Items))
      return Failure;
  for (StringRef Value : takesList(A.ID) ? ArrayRef(A.Items) : A.Value)
    if (auto Wanted = checkType(A.option().getMetaVar(), Value))
      return makeError("the value " + quote(Value) + " of " +
                       quote(Spelling.rtrim('=')) + " is not " + *Wanted);
  return Error::success();
}

std::optional<std::string> nearestOption(StringRef Word) {
  StringRef Name = Word.split('=').first;
  unsigned Limit = std::max<size_t>(1, Name.size() / 4);
  llvm::opt::Visibility NvccSpellings(llvm::opt::DefaultVis);
  // The second try finds a switch that was given a value.
  for (StringRef Attempt : {Word, Name}) {
    std::string Nearest;
    if (optionTable().findNearest(Attempt, Nearest, NvccSpellings,
                                  /*MinimumLength=*/3, Limit) <= Limit)
      return Nearest;
  }
  return std::nullopt;
}

/// gcc has these options too, with values that nvcc refuses: -Os, -std=gnu11,
/// -Werror=format, a bare -Werror.
static bool hasOtherValuesInGCC(OptionID ID) {
  return ID == OPT_optimize || ID == OPT_std || ID == OPT_Werror ||
         ID == OPT_language;
}

/// Matches the argument that starts at \p Words' first.
static Argument matchArgument(ArrayRef<std::string> Words) {
  SmallVector<const char *, 2> Window;
  for (const std::string &Word : Words.take_front(2))
    Window.push_back(Word.c_str());
  llvm::opt::InputArgList List(Window.begin(), Window.end());
  unsigned Count = 0;
  std::unique_ptr<llvm::opt::Arg> Match =
      optionTable().ParseOneArg(List, Count);

  Argument A;
  if (!Match) {
    A.Words = {Words.front()};
    A.Fault = quote(Words.front()) + " needs a value";
    A.ID = Words.front() == "-Werror" || Words.front() == "-O" ? OPT_GCC
                                                               : OPT_INVALID;
    return A;
  }
  A.Words = Words.take_front(Count);
  A.ID = Match->getOption().matches(OPT_GCC)
             ? OPT_GCC
             : static_cast<OptionID>(Match->getOption().getID());
  if (A.isForeign()) {
    A.Fault = "unknown option " + quote(Words.front());
    return A;
  }
  if (Match->getNumValues() == 0)
    return A;
  A.Value = Match->getValue();
  StringRef Spelling = (Match->getAlias() ? Match->getAlias() : Match.get())
                           ->getOption()
                           .getPrefixedName();
  if (Error Failure = readValue(A, Spelling)) {
    A.Fault = llvm::toString(std::move(Failure));
    if (hasOtherValuesInGCC(A.ID) && !Spelling.starts_with("--")) {
      if (A.ID != OPT_language)
        A.Words.resize(1);
      A.ID = OPT_GCC;
    }
  }
  return A;
}

namespace {

/// Turns words into arguments, and follows option files.
class Reader {
public:
  Reader(std::vector<Argument> &List, StringRef WorkingDir)
      : List(List), WorkingDir(WorkingDir) {}

  Error readWords(ArrayRef<std::string> Words, const std::string &Origin);
  Error readVariable(StringRef Name);

private:
  Error readOptionFile(StringRef Name);

  std::vector<Argument> &List;
  StringRef WorkingDir;
  std::vector<fs::UniqueID> OpenFiles;
  unsigned FilesRead = 0;
};

} // namespace

Error Reader::readWords(ArrayRef<std::string> Words,
                        const std::string &Origin) {
  while (!Words.empty()) {
    // FindCUDAToolkit passes an empty word.
    if (Words.front().empty()) {
      Words = Words.drop_front();
      continue;
    }
    Argument A = matchArgument(Words);
    A.Origin = Origin;
    Words = Words.drop_front(A.Words.size());
    if (A.ID == OPT_INPUT && A.Value.starts_with('@')) {
      A.ID = OPT_options_file;
      A.Items = {A.Value.substr(1)};
    }
    if (A.ID != OPT_options_file || !A.Fault.empty()) {
      List.push_back(std::move(A));
      continue;
    }
    for (StringRef Name : A.Items)
      if (Error Failure = readOptionFile(unquotePath(Name)))
        return Failure;
  }
  return Error::success();
}

Error Reader::readVariable(StringRef Name) {
  auto Words = splitVariable(getVariable(Name).value_or(""));
  if (!Words)
    return makeError(Name + ": " + llvm::toString(Words.takeError()));
  return readWords(*Words, " in " + Name.str());
}

Error Reader::readOptionFile(StringRef Name) {
  std::string Path = llvm::sys::path::is_absolute(Name)
                         ? Name.str()
                         : joinPath(WorkingDir, Name);
  auto Refuse = [&](const Twine &Cause) {
    return makeError("cannot use the option file " + quote(Name) + ": " +
                     Cause);
  };
  fs::file_status Status;
  if (std::error_code Cause = fs::status(Path, Status))
    return Refuse(Cause.message());
  if (llvm::is_contained(OpenFiles, Status.getUniqueID()))
    return Refuse("it includes itself");
  if (++FilesRead > MaxOptionFiles)
    return Refuse("a command reads at most " + Twine(MaxOptionFiles));
  if (Status.getSize() > MaxOptionFileMiB << 20)
    return Refuse("it is over the limit of " + Twine(MaxOptionFileMiB) +
                  " MiB");
  if (Status.type() == fs::file_type::character_file && Path != "/dev/null")
    return Refuse("it is a device");

  auto Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  auto Words = splitOptionFile((*Buffer)->getBuffer());
  if (!Words)
    return Refuse(llvm::toString(Words.takeError()));
  OpenFiles.push_back(Status.getUniqueID());
  Error Failure = readWords(*Words, " in " + quote(Name));
  OpenFiles.pop_back();
  return Failure;
}

Expected<Arguments> Arguments::read(ArrayRef<std::string> Words,
                                    const ParseOptions &Options) {
  Arguments Args;
  Reader R(Args.List, Options.WorkingDir);
  if (Options.ReadEnvironment)
    if (Error Failure = R.readVariable("NVCC_PREPEND_FLAGS"))
      return Failure;
  if (Error Failure = R.readWords(Words, ""))
    return Failure;
  if (Options.ReadEnvironment)
    if (Error Failure = R.readVariable("NVCC_APPEND_FLAGS"))
      return Failure;
  return Args;
}

const Argument *Arguments::last(std::initializer_list<OptionID> IDs) const {
  for (const Argument &A : llvm::reverse(List))
    if (llvm::is_contained(IDs, A.ID))
      return &A;
  return nullptr;
}

StringRef Arguments::value(OptionID ID, StringRef Default) const {
  const Argument *A = last({ID});
  return A ? A->Value : Default;
}

bool Arguments::boolean(OptionID ID, bool Default) const {
  return has(ID) ? value(ID) == "true" : Default;
}

std::vector<std::string> Arguments::items(OptionID ID) const {
  std::vector<std::string> Items;
  for (const Argument &A : List)
    if (A.ID == ID)
      llvm::append_range(Items, A.Items);
  return Items;
}

std::vector<std::string> Arguments::toolWords(OptionID ID) const {
  return splitShellWords(llvm::join(items(ID), " "));
}

std::vector<std::string> toolWords(const Argument &A) {
  return splitShellWords(llvm::join(A.Items, " "));
}

} // namespace spancc
