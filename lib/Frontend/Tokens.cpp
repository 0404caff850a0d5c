#include "Tokens.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"

namespace spancc {

using namespace clang;

Tokens makeTokens(StringRef Text, SourceLocation Where, Preprocessor &PP) {
  std::string Terminated = Text.str();
  const char *Begin = Terminated.c_str();
  Lexer Raw(SourceLocation(), PP.getLangOpts(), Begin, Begin,
            Begin + Terminated.size());
  Tokens Made;
  for (Token Tok; Raw.LexFromRawLexer(Tok), Tok.isNot(tok::eof);) {
    StringRef Spelling(Raw.getBufferLocation() - Tok.getLength(),
                       Tok.getLength());
    PP.CreateString(Spelling, Tok, Where, Where);
    if (Tok.is(tok::raw_identifier))
      PP.LookUpIdentifierInfo(Tok);
    Tok.clearFlag(Token::StartOfLine);
    Made.push_back(Tok);
  }
  return Made;
}

void queueTokens(ArrayRef<Token> Next, Preprocessor &PP, bool Expand) {
  PP.EnterTokenStream(Next.copy(PP.getPreprocessorAllocator()),
                      /*DisableMacroExpansion=*/!Expand, /*IsReinject=*/false);
}

int angles(const Token &Tok) {
  switch (Tok.getKind()) {
  case tok::less:
    return 1;
  case tok::lessless:
    return 2;
  case tok::lesslessless:
    return 3;
  case tok::greater:
    return -1;
  case tok::greatergreater:
    return -2;
  case tok::greatergreatergreater:
    return -3;
  default:
    return 0;
  }
}

StringRef lineFrom(SourceLocation Where, const SourceManager &Sources) {
  auto [File, Offset] = Sources.getDecomposedSpellingLoc(Where);
  return Sources.getBufferData(File).substr(Offset).split('\n').first;
}

size_t closingBracket(ArrayRef<Token> All, size_t Open) {
  size_t Depth = 0;
  for (size_t I = Open; I != All.size(); ++I) {
    if (All[I].isOneOf(tok::l_paren, tok::l_brace, tok::l_square))
      ++Depth;
    else if (All[I].isOneOf(tok::r_paren, tok::r_brace, tok::r_square) &&
             --Depth == 0)
      return I;
  }
  return All.size() - 1;
}

std::string withoutDots(StringRef Path) {
  SmallString<256> Clean(Path);
  llvm::sys::path::remove_dots(Clean);
  return std::string(Clean);
}

std::string positionOf(SourceLocation Where, const SourceManager &Sources) {
  PresumedLoc Position = Sources.getPresumedLoc(Sources.getExpansionLoc(Where));
  if (Position.isInvalid())
    return "<unknown>";
  return (withoutDots(Position.getFilename()) + Twine(':') +
          Twine(Position.getLine()) + ":" + Twine(Position.getColumn()))
      .str();
}

/// A macro has expanded to `#pragma`, which nvcc honours as it preprocesses
/// before it parses. Reads the rest of the line and queues it as `_Pragma`.
static void queuePragma(Preprocessor &PP, SourceLocation Where) {
  std::string Line;
  Token Next;
  for (PP.Lex(Next);
       !Next.isAtStartOfLine() && !Next.isAnnotation() && Next.isNot(tok::eof);
       PP.Lex(Next))
    Line += PP.getSpelling(Next) + " ";
  queueTokens(Next, PP, /*Expand=*/false);

  queueTokens(
      makeTokens("_Pragma(\"" + Lexer::Stringify(Line) + "\")", Where, PP), PP,
      /*Expand=*/true);
}

Tokens lexAll(Preprocessor &PP) {
  llvm::TimeTraceScope Timer("Preprocess");
  Tokens All;
  // Memory costs nothing until it is written to, but moving it does.
  All.reserve(size_t(1) << 22);
  Token Tok;
  do {
    PP.Lex(Tok);
    if (!All.empty() && All.back().is(tok::hash) && Tok.is(tok::identifier) &&
        Tok.getIdentifierInfo()->isStr("pragma")) {
      All.pop_back();
      queuePragma(PP, Tok.getLocation());
    } else {
      All.push_back(Tok);
    }
  } while (Tok.isNot(tok::eof));
  return All;
}

} // namespace spancc
