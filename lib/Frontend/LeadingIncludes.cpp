#include "LeadingIncludes.h"
#include "Tokens.h"
#include "spancc/Support/File.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

namespace spancc {

using namespace clang;

size_t countIncludes(ArrayRef<Directive> Lines) {
  return llvm::count_if(Lines, [](const Directive &Line) {
    return Line.Kind == Directive::Include;
  });
}

ArrayRef<Directive> upToInclude(ArrayRef<Directive> Lines, size_t Includes) {
  size_t End = 0;
  for (; Includes != 0 && End != Lines.size(); ++End)
    Includes -= Lines[End].Kind == Directive::Include;
  return Lines.take_front(End);
}

std::string macroDirective(StringRef Name, const MacroInfo *Macro,
                           const Preprocessor &PP) {
  if (!Macro)
    return ("#undef " + Name + "\n").str();
  std::string Text = ("#define " + Name).str();
  if (Macro->isFunctionLike()) {
    Text += '(';
    for (const IdentifierInfo *Parameter : Macro->params()) {
      Text += Text.back() == '(' ? "" : ",";
      Text += Parameter->isStr("__VA_ARGS__") ? "..." : Parameter->getName();
    }
    Text += Macro->isGNUVarargs() ? "...)" : ")";
  }
  Text += ' ';
  for (const Token &Tok : Macro->tokens())
    Text += (Tok.hasLeadingSpace() ? " " : "") + PP.getSpelling(Tok);
  return Text + '\n';
}

MacroTable listMacros(const Preprocessor &PP) {
  MacroTable Table;
  for (const IdentifierInfo *Name : llvm::make_first_range(PP.macros()))
    if (const MacroInfo *Macro = PP.getMacroInfo(Name))
      Table[Name->getName()] = macroDirective(Name->getName(), Macro, PP);
  return Table;
}

namespace {

class OpeningWatcher : public MacroQuestions {
public:
  OpeningWatcher(Preprocessor &PP, Libraries Which, size_t Skipped)
      : PP(PP), Sources(PP.getSourceManager()), Which(Which), Skipped(Skipped) {
  }

  Opening Found;

private:
  /// Whether the directive at hand is a leading one of the source itself.
  bool isLeading() {
    if (Depth == 0 && PP.getTokenCount() != TokensSeen)
      Found.HasEnded = true;
    return Depth == 0 && !Found.HasEnded;
  }
  bool isPredefined(SourceLocation Where) const {
    return Sources.getFileID(Where) == PP.getPredefinesFileID();
  }
  void mention(StringRef Name) {
    Found.Mentions.emplace_back(Name, Found.Sizes.size());
  }
  void setMacro(const Token &Name, const MacroInfo *Macro);
  void readCondition(SourceRange Condition);

  void asked(const Token &Name) override {
    if (isLeading())
      mention(Name.getIdentifierInfo()->getName());
  }
  void MacroDefined(const Token &Name, const MacroDirective *Macro) override {
    setMacro(Name, Macro->getMacroInfo());
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    setMacro(Name, nullptr);
  }
  void If(SourceLocation, SourceRange Condition, ConditionValueKind) override {
    readCondition(Condition);
  }
  void Elif(SourceLocation, SourceRange Condition, ConditionValueKind,
            SourceLocation) override {
    readCondition(Condition);
  }
  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    Found.SkipsInclude |=
        isLeading() &&
        Lexer::getSourceText(CharSourceRange::getCharRange(Range), Sources,
                             PP.getLangOpts())
            .contains("include");
  }
  void PragmaDirective(SourceLocation Where, PragmaIntroducerKind) override;
  void InclusionDirective(SourceLocation Hash, const Token &Keyword,
                          StringRef Name, bool IsAngled, CharSourceRange,
                          OptionalFileEntryRef File, StringRef, StringRef,
                          const Module *, bool,
                          SrcMgr::CharacteristicKind) override;
  void FileSkipped(const FileEntryRef &, const Token &,
                   SrcMgr::CharacteristicKind) override {
    EntersLibrary = false;
  }
  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override;

  Preprocessor &PP;
  const SourceManager &Sources;
  Libraries Which;
  size_t Skipped;
  bool EntersLibrary = false;
  unsigned Depth = 0;      ///< Of files within a library.
  unsigned TokensSeen = 0; ///< When the last library ended.
};

} // namespace

void OpeningWatcher::setMacro(const Token &Name, const MacroInfo *Macro) {
  if (!isLeading())
    return;
  StringRef Text = Name.getIdentifierInfo()->getName();
  if (isPredefined(Name.getLocation())) {
    // The architecture's macros are the same wherever a preamble is used.
    if (Sources.isWrittenInCommandLineFile(Name.getLocation()) &&
        !Text.starts_with("__CUDA_ARCH"))
      Found.Lines.push_back(
          {Directive::Flag, Text.str(), macroDirective(Text, Macro, PP)});
    return;
  }
  mention(Text);
  Found.HasEnded = !Macro;
  if (Macro)
    Found.Lines.push_back(
        {Directive::Definition, Text.str(), macroDirective(Text, Macro, PP)});
}

/// The preprocessor does not tell of the names that it takes for 0.
void OpeningWatcher::readCondition(SourceRange Condition) {
  if (!isLeading())
    return;
  StringRef Text = Lexer::getSourceText(Sources.getExpansionRange(Condition),
                                        Sources, PP.getLangOpts());
  auto IsLetter = [](char C) { return isAsciiIdentifierContinue(C); };
  while (!(Text = Text.drop_until(IsLetter)).empty()) {
    mention(Text.take_while(IsLetter));
    Text = Text.drop_while(IsLetter);
  }
}

void OpeningWatcher::PragmaDirective(SourceLocation Where,
                                     PragmaIntroducerKind) {
  if (!isLeading() || isPredefined(Sources.getExpansionLoc(Where)))
    return;
  Found.HasEnded = !lineFrom(Where, Sources)
                        .ltrim("# \t")
                        .substr(strlen("pragma"))
                        .ltrim(" \t")
                        .starts_with("once");
}

void OpeningWatcher::InclusionDirective(SourceLocation Hash,
                                        const Token &Keyword, StringRef Name,
                                        bool IsAngled, CharSourceRange,
                                        OptionalFileEntryRef File, StringRef,
                                        StringRef, const Module *, bool,
                                        SrcMgr::CharacteristicKind) {
  if (!isLeading())
    return;
  Found.HasEnded = !File || !Keyword.getIdentifierInfo()->isStr("include");
  if (Found.HasEnded)
    return;
  StringRef Path = File->getName();
  StringRef Folder = llvm::sys::path::parent_path(Sources.getFilename(Hash));
  if (Which == Libraries::OnSearchPath && !IsAngled &&
      withoutDots(Path) == withoutDots(joinPath(Folder, Name)) &&
      !(isPredefined(Hash) && llvm::sys::path::is_absolute(Name))) {
    Found.HasOwnHeader = true;
    return;
  }
  std::string Header = (IsAngled ? "<" + Name + ">" : "\"" + Name + "\"").str();
  Found.Lines.push_back(
      {Directive::Include, Path.str(), "#include " + Header + "\n"});
  Found.Sizes.push_back(0);
  EntersLibrary = true;
}

void OpeningWatcher::LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                                      SrcMgr::CharacteristicKind, FileID,
                                      SourceLocation) {
  if (Reason == LexedFileChangeReason::ExitFile) {
    if (Depth != 0 && --Depth == 0)
      TokensSeen = PP.getTokenCount();
    return;
  }
  size_t Size = Sources.getBufferData(File).size();
  if (std::exchange(EntersLibrary, false) || Depth != 0) {
    ++Depth;
    if (Found.Sizes.size() <= Skipped)
      return static_cast<Lexer *>(PP.getCurrentFileLexer())
          ->seek(Size, /*IsAtStartOfLine=*/true);
    Found.Sizes.back() += Size;
  }
  if (File != Sources.getMainFileID())
    Found.TotalSize += Size;
}

Opening &watchOpening(Preprocessor &PP, Libraries Which, size_t Skipped) {
  auto Watcher = std::make_unique<OpeningWatcher>(PP, Which, Skipped);
  Opening &Found = Watcher->Found;
  PP.addPPCallbacks(std::move(Watcher));
  return Found;
}

} // namespace spancc
