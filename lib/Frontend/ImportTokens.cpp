// Carries tokens from one preprocessor to another, with their places.

#include "Merge.h"
#include "spancc/Support/Message.h"
#include "clang/Lex/Preprocessor.h"

namespace spancc {

using namespace clang;

namespace {

class Importer {
public:
  Importer(const Preprocessor &From, SourceLocation Near, Preprocessor &Into)
      : From(From), Into(Into),
        Near(Into.getSourceManager().getExpansionLoc(Near)) {}

  Token import(const Token &Tok);

private:
  SourceLocation importFileLocation(SourceLocation Where);
  SourceLocation importLocation(SourceLocation Where, unsigned Length);

  const Preprocessor &From;
  Preprocessor &Into;
  SourceLocation Near;
  llvm::DenseMap<FileID, SourceLocation> FileStarts;
};

} // namespace

/// Invalid for a place that is in no file, as that of a pasted token is.
SourceLocation Importer::importFileLocation(SourceLocation Where) {
  const SourceManager &Theirs = From.getSourceManager();
  SourceManager &Ours = Into.getSourceManager();
  auto [File, Offset] = Theirs.getDecomposedLoc(Where);
  auto [Known, IsNew] = FileStarts.try_emplace(File);
  OptionalFileEntryRef Entry = Theirs.getFileEntryRefForID(File);
  if (IsNew && Entry &&
      (Entry = Into.getFileManager().getOptionalFileRef(Entry->getName()))) {
    FileID Same = Ours.getFileID(Near);
    if (Ours.getFileEntryRefForID(Same) != Entry)
      Same =
          Ours.createFileID(*Entry, Near, Theirs.getFileCharacteristic(Where));
    Known->second = Ours.getLocForStartOfFile(Same);
  }
  return Known->second.isValid()
             ? Known->second.getLocWithOffset(static_cast<int>(Offset))
             : SourceLocation();
}

SourceLocation Importer::importLocation(SourceLocation Where, unsigned Length) {
  const SourceManager &Theirs = From.getSourceManager();
  SourceLocation Spelled = importFileLocation(Theirs.getSpellingLoc(Where));
  if (Where.isFileID() || Spelled.isInvalid())
    return Spelled;
  SourceLocation Expanded = importFileLocation(Theirs.getExpansionLoc(Where));
  return Into.getSourceManager().createExpansionLoc(Spelled, Expanded, Expanded,
                                                    Length);
}

Token Importer::import(const Token &Tok) {
  Token Copy = Tok;
  if (Tok.getLocation().isInvalid())
    return Copy;
  SourceLocation Place = importFileLocation(
      From.getSourceManager().getExpansionLoc(Tok.getLocation()));
  if (Place.isInvalid())
    Place = Near;
  if (Tok.isAnnotation()) {
    const auto &Hint =
        *static_cast<PragmaLoopHintInfo *>(Tok.getAnnotationValue());
    Tokens Operands;
    for (const Token &Operand : Hint.Toks)
      Operands.push_back(import(Operand));
    Copy.setAnnotationValue(
        new (Into.getPreprocessorAllocator()) PragmaLoopHintInfo{
            import(Hint.PragmaName), import(Hint.Option),
            ArrayRef(Operands).copy(Into.getPreprocessorAllocator())});
    Copy.setLocation(Place);
    Copy.setAnnotationEndLoc(Place);
    return Copy;
  }

  if (const IdentifierInfo *Word = Tok.getIdentifierInfo())
    Copy.setIdentifierInfo(Into.getIdentifierInfo(Word->getName()));
  Copy.setLocation(importLocation(Tok.getLocation(), Tok.getLength()));
  if (Copy.getLocation().isInvalid()) {
    Copy.clearFlag(Token::NeedsCleaning);
    Into.CreateString(From.getSpelling(Tok), Copy, Place, Place);
  } else if (Tok.isLiteral()) {
    Copy.setLiteralData(
        Into.getSourceManager().getCharacterData(Copy.getLocation()));
  }
  return Copy;
}

Expected<Tokens> importTokens(ArrayRef<Token> Range, const Preprocessor &From,
                              SourceLocation Near, Preprocessor &Into) {
  Importer Carrier(From, Near, Into);
  Tokens Copies;
  for (const Token &Tok : Range) {
    if (Tok.isAnnotation() && Tok.isNot(tok::annot_pragma_loop_hint))
      return makeError("the pragma at " +
                       positionOf(Tok.getLocation(), From.getSourceManager()) +
                       " is in code that depends on the architecture");
    Copies.push_back(Carrier.import(Tok));
  }
  return Copies;
}

} // namespace spancc
