#include "HeaderInputs.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "spancc/Toolkit/Cache.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/xxhash.h"

namespace spancc {

using namespace clang;

const HeaderInputs::Word *HeaderInputs::find(StringRef Name) const {
  uint64_t Hash = llvm::xxh3_64bits(Name);
  auto Found = llvm::partition_point(
      Words, [&](const Word &W) { return W.Hash < Hash; });
  return Found != Words.end() && Found->Hash == Hash ? &*Found : nullptr;
}

Script HeaderInputs::relevant(ArrayRef<Directive> Lines) const {
  Script Kept;
  for (const Directive &Line : Lines)
    if (Line.Kind == Directive::Include || find(Line.Name))
      Kept.push_back(Line);
  return Kept;
}

/// Every folder's answer counts, not only the first: `#include_next` goes on.
static std::string askFileSystem(const HeaderInputs &Inputs,
                                 HeaderSearch &Search) {
  std::string Answers;
  auto Ask = [&](StringRef Path, unsigned Kind) {
    if (Search.getFileMgr().getOptionalFileRef(Path))
      Answers += (Path + "\n" + Twine(Kind)).str();
  };
  for (StringRef Name : Inputs.Searched)
    for (const DirectoryLookup &Folder : Search.search_dir_range())
      Ask(joinPath(Folder.getName(), Name),
          2 * Folder.getDirCharacteristic() +
              (&Folder < &*Search.angled_dir_begin()));
  for (StringRef Path : Inputs.Beside)
    Ask(Path, 0);
  return digest(Answers);
}

std::string HeaderInputs::findChange(HeaderSearch &Search) const {
  llvm::TimeTraceScope Timer("Check headers");
  for (const File &Header : Files) {
    auto Now = llvm::MemoryBuffer::getFile(Header.Path, /*IsText=*/false,
                                           /*RequiresNullTerminator=*/false,
                                           /*IsVolatile=*/true);
    if (!Now || digest((*Now)->getBuffer()) != Header.Digest)
      return quote(Header.Path) + " has changed";
  }
  return askFileSystem(*this, Search) == Answers
             ? ""
             : "the search path gives other headers";
}

class InputRecorder::Watcher : public MacroQuestions {
public:
  Watcher(Preprocessor &PP, InputRecorder &Into)
      : PP(PP), Sources(PP.getSourceManager()), Into(Into) {}

private:
  bool isInHeader(SourceLocation Where) const {
    FileID File = Sources.getFileID(Where);
    return File != Sources.getMainFileID() && File != PP.getPredefinesFileID();
  }
  void look(SourceLocation Where, StringRef Name, bool IsAngled);
  void setMacro(const Token &Name, bool Replaces);

  void asked(const Token &Name) override {
    StringRef Text = Name.getIdentifierInfo()->getName();
    Into.Unasked.erase(Text);
    if (llvm::is_contained({"__DATE__", "__TIME__", "__TIMESTAMP__",
                            "__BASE_FILE__", "__INCLUDE_LEVEL__"},
                           Text))
      Into.Obstacle = "a header uses " + Text.str();
  }
  void MacroDefined(const Token &Name, const MacroDirective *Macro) override {
    // A function-like macro's name can be read without a question about it.
    if (Macro->getMacroInfo()->isFunctionLike())
      Into.Unasked.erase(Name.getIdentifierInfo()->getName());
    const MacroDirective *Before = Macro->getPrevious();
    setMacro(Name, Before && Before->isDefined());
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    setMacro(Name, /*Replaces=*/true);
  }
  void EmbedDirective(SourceLocation, StringRef, bool, OptionalFileEntryRef,
                      const LexEmbedParametersResult &) override {
    Into.Obstacle = "a header uses #embed";
  }
  void HasEmbed(SourceLocation, StringRef, bool,
                OptionalFileEntryRef) override {
    Into.Obstacle = "a header uses __has_embed";
  }
  void HasInclude(SourceLocation Where, StringRef Name, bool IsAngled,
                  OptionalFileEntryRef, SrcMgr::CharacteristicKind) override {
    look(Where, Name, IsAngled);
  }
  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool IsAngled, CharSourceRange, OptionalFileEntryRef,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    Includes += !isInHeader(Hash);
    look(Hash, Name, IsAngled);
  }
  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override;

  Preprocessor &PP;
  const SourceManager &Sources;
  InputRecorder &Into;
  uint64_t Includes = 0;
};

void InputRecorder::Watcher::look(SourceLocation Where, StringRef Name,
                                  bool IsAngled) {
  if (llvm::sys::path::is_absolute(Name)) {
    Into.Beside.insert(Name);
    return;
  }
  Into.Searched.insert(Name);
  StringRef Includer = Sources.getFilename(Sources.getExpansionLoc(Where));
  if (!IsAngled)
    Into.Beside.insert(joinPath(llvm::sys::path::parent_path(Includer), Name));
}

void InputRecorder::Watcher::setMacro(const Token &Name, bool Replaces) {
  StringRef Text = Name.getIdentifierInfo()->getName();
  bool IsInHeader = isInHeader(Name.getLocation());
  if (IsInHeader || Replaces)
    Into.Unasked.erase(Text);
  if (IsInHeader) {
    uint64_t &Last = Into.Words[llvm::xxh3_64bits(Text)];
    Last = std::max(Last, Includes);
  } else if (Replaces && Sources.isWrittenInMainFile(Name.getLocation())) {
    Into.Obstacle = "the source defines " + quote(Text) + " again";
  }
}

void InputRecorder::Watcher::LexedFileChanged(FileID File,
                                              LexedFileChangeReason Reason,
                                              SrcMgr::CharacteristicKind,
                                              FileID, SourceLocation) {
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (Reason != LexedFileChangeReason::EnterFile || !Entry ||
      File == Sources.getMainFileID())
    return;

  FileUse &Use = Into.Files[Entry->getName()];
  if (std::exchange(Use.LastReader, Into.Readers) == Into.Readers)
    return;
  std::string Digest = digest(Sources.getBufferData(File));
  if (Use.Readers++ != 0 && Use.Digest != Digest)
    Into.Obstacle = quote(Entry->getName()) + " changed while it was read";
  Use.Digest = Digest;
}

void InputRecorder::watch(Preprocessor &PP) {
  if (Readers++ == 0)
    for (const Directive &Line : Lines)
      if (Line.Kind != Directive::Include)
        Unasked.insert(Line.Name);
  PP.addPPCallbacks(std::make_unique<Watcher>(PP, *this));
}

void InputRecorder::collect(const Preprocessor &PP) {
  for (const auto &Identifier : PP.getIdentifierTable())
    Words.try_emplace(llvm::xxh3_64bits(Identifier.getKey()), 0);
}

HeaderInputs InputRecorder::finish(HeaderSearch &Search) const {
  HeaderInputs Inputs;
  for (const auto &[Path, Use] : Files)
    Inputs.Files.push_back({Path.str(), Use.Digest});
  Inputs.Searched.assign(Searched.keys().begin(), Searched.keys().end());
  Inputs.Beside.assign(Beside.keys().begin(), Beside.keys().end());
  Inputs.Answers = askFileSystem(Inputs, Search);

  llvm::DenseSet<uint64_t> Free;
  for (StringRef Name : Unasked.keys())
    Free.insert(llvm::xxh3_64bits(Name));
  for (auto [Hash, LastChange] : Words)
    if (!Free.contains(Hash))
      Inputs.Words.push_back({Hash, LastChange});
  llvm::sort(Inputs.Words,
             [](const auto &A, const auto &B) { return A.Hash < B.Hash; });
  return Inputs;
}

std::vector<std::string> InputRecorder::unevenFiles() const {
  std::vector<std::string> Paths;
  for (const auto &[Path, Use] : Files)
    if (Use.Readers != Readers)
      Paths.push_back(Path.str());
  return Paths;
}

} // namespace spancc
