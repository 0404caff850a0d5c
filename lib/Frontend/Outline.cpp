#include "Outline.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/xxhash.h"

namespace spancc {

using namespace clang;

namespace {

/// What the tokens before a declaration's `{` or `;` show.
struct Head {
  size_t End = 0;
  std::optional<size_t> Parameters, ClassKey, Equals, Colon, Initializer;
  bool IsNamespace = false;
  bool IsOdd = false; ///< It has a keyword that no mergeable piece has.
};

class Outliner {
public:
  Outliner(ArrayRef<Token> All, const Preprocessor &PP, bool ByPosition);

  /// Reads up to the `}` or the eof, and leaves \p At there.
  std::vector<Piece> readScope(size_t &At) const;

  uint64_t hashRange(size_t Begin, size_t End) const {
    return llvm::xxh3_64bits(
        ArrayRef(reinterpret_cast<const uint8_t *>(&Hashes[Begin]),
                 (End - Begin) * sizeof(uint64_t)));
  }

private:
  size_t skipAngles(size_t Open) const;
  size_t skipDeclaration(size_t At) const;
  Head readHead(size_t At) const;
  std::optional<size_t> className(size_t Key) const;
  void readAlias(Piece &P) const;
  void readSimple(Piece &P, const Head &H) const;
  void readBraced(Piece &P, const Head &H) const;

  ArrayRef<Token> All;
  const Preprocessor &PP;
  std::vector<uint64_t> Hashes;
};

} // namespace

static uint64_t hashPragma(const Token &Tok, const Preprocessor &PP) {
  const SourceManager &Sources = PP.getSourceManager();
  StringRef Line = lineFrom(Tok.getLocation(), Sources);
  llvm::hash_code Hash = llvm::hash_combine(Tok.getKind(), Line);
  // These expand macros.
  ArrayRef<Token> Operands;
  if (Tok.is(tok::annot_pragma_loop_hint))
    Operands =
        static_cast<PragmaLoopHintInfo *>(Tok.getAnnotationValue())->Toks;
  else if (Tok.is(tok::annot_pragma_pack))
    Operands = static_cast<Sema::PragmaPackInfo *>(Tok.getAnnotationValue())
                   ->Alignment;
  for (const Token &Operand : Operands)
    Hash = llvm::hash_combine(Hash, hashToken(Operand, PP));
  return Hash;
}

uint64_t hashToken(const Token &Tok, const Preprocessor &PP) {
  if (Tok.isAnnotation())
    return hashPragma(Tok, PP);
  if (Tok.is(tok::identifier))
    return llvm::xxh3_64bits(Tok.getIdentifierInfo()->getName());
  SmallString<64> Buffer;
  return Tok.isLiteral() ? llvm::xxh3_64bits(PP.getSpelling(Tok, Buffer))
                         : Tok.getKind();
}

Outliner::Outliner(ArrayRef<Token> All, const Preprocessor &PP, bool ByPosition)
    : All(All), PP(PP) {
  Hashes.reserve(All.size());
  for (const Token &Tok : All) {
    Hashes.push_back(hashToken(Tok, PP));
    if (ByPosition)
      Hashes.back() +=
          uint64_t(PP.getSourceManager()
                       .getDecomposedExpansionLoc(Tok.getLocation())
                       .second)
          << 20;
  }
}

static bool isOpening(const Token &Tok) {
  return Tok.isOneOf(tok::l_paren, tok::l_brace, tok::l_square);
}

/// The index of the `>` for the `<` at \p Open, or \p Open if it seems to have
/// none.
size_t Outliner::skipAngles(size_t Open) const {
  int Depth = 0;
  for (size_t I = Open;
       !All[I].isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::eof); ++I) {
    Depth += angles(All[I]);
    if (Depth <= 0)
      return I;
    if (isOpening(All[I]))
      I = std::min(closingBracket(All, I), All.size() - 2);
  }
  return Open;
}

size_t Outliner::skipDeclaration(size_t At) const {
  for (; !All[At].isOneOf(tok::semi, tok::r_brace, tok::eof); ++At)
    if (isOpening(All[At]))
      At = std::min(closingBracket(All, At), All.size() - 2);
  return At + All[At].is(tok::semi);
}

static bool takesParentheses(const Token &Tok) {
  return Tok.isOneOf(tok::kw___attribute, tok::kw_alignas, tok::kw_decltype,
                     tok::kw_typeof, tok::kw_explicit, tok::kw_requires,
                     tok::kw_asm);
}

Head Outliner::readHead(size_t At) const {
  Head H;
  size_t I = At;
  for (; !All[I].isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::eof);
       ++I) {
    const Token &Tok = All[I];
    bool IsOperator = I != At && All[I - 1].is(tok::kw_operator);
    if (Tok.is(tok::l_paren) && I != At && !takesParentheses(All[I - 1]) &&
        !H.Parameters && !H.Equals)
      H.Parameters = I;
    if (Tok.is(tok::l_paren) && H.Colon)
      H.Initializer = I;
    if (Tok.is(tok::colon) && H.Parameters)
      H.Colon = I;
    if (isOpening(Tok))
      I = std::min(closingBracket(All, I), All.size() - 2);
    else if (Tok.is(tok::less) && !IsOperator && !H.Equals)
      I = skipAngles(I);
    else if (Tok.is(tok::equal) && !IsOperator && !H.Equals)
      H.Equals = I;
    else if (Tok.isOneOf(tok::kw_class, tok::kw_struct, tok::kw_union))
      H.ClassKey = I;
    H.IsNamespace |= Tok.is(tok::kw_namespace);
    H.IsOdd |= Tok.isOneOf(tok::kw_enum, tok::kw_typedef, tok::kw_using,
                           tok::kw_static_assert, tok::kw_try) ||
               (Tok.is(tok::comma) && !H.Parameters && !H.ClassKey);
  }
  H.End = I;
  H.IsNamespace |= I == At + 2 && All[At].is(tok::kw_extern) &&
                   All[At + 1].is(tok::string_literal);
  return H;
}

std::optional<size_t> Outliner::className(size_t Key) const {
  size_t I = Key + 1;
  while (takesParentheses(All[I]))
    I = std::min(closingBracket(All, I + 1) + 1, All.size() - 1);
  if (All[I].is(tok::identifier) && All[I + 1].isNot(tok::coloncolon))
    return I;
  return std::nullopt;
}

void Outliner::readAlias(Piece &P) const {
  auto IsNumber = [](const Token &Tok) {
    return Tok.is(tok::numeric_constant);
  };
  ArrayRef<Token> Text = All.slice(P.Begin, P.End - P.Begin);
  if (llvm::count_if(Text, IsNumber) != 1)
    return;
  size_t Number = P.Begin + Text.take_until(IsNumber).size();
  // All variants' numbers must be of one type.
  if (int Value = 0;
      StringRef(PP.getSpelling(All[Number])).getAsInteger(10, Value))
    return;
  P.Kind = Piece::Alias;
  P.Tail = Number;
  P.HeadHash = llvm::hash_combine(hashRange(P.Begin, Number),
                                  hashRange(Number + 1, P.End));
}

/// A declaration with no braces.
void Outliner::readSimple(Piece &P, const Head &H) const {
  P.Open = P.Close = P.End = H.End + All[H.End].is(tok::semi);
  if (H.IsOdd || H.IsNamespace)
    return;
  if (H.Parameters) {
    // `T x(1);` is a variable. One that matters has a use, which is seen.
    P.Kind = Piece::Function;
  } else if (H.Equals && *H.Equals + 2 == H.End && *H.Equals == P.Begin + 3 &&
             All[P.Begin].is(tok::kw_constexpr) &&
             All[*H.Equals + 1].is(tok::numeric_constant)) {
    P.Kind = Piece::Constant;
    P.Name = *H.Equals - 1;
  }
}

void Outliner::readBraced(Piece &P, const Head &H) const {
  P.Open = H.End;
  if (!H.IsOdd && !H.Equals && H.Parameters) {
    // The braces of a member's initializer are followed by more.
    while (P.Close = closingBracket(All, P.Open),
           P.Close + 1 < All.size() &&
               All[P.Close + 1].isOneOf(tok::comma, tok::l_brace)) {
      P.Open = readHead(P.Close + 1).End;
      if (All[P.Open].isNot(tok::l_brace)) {
        P.Open = P.Close = P.End = skipDeclaration(P.Open);
        return;
      }
    }
    P.Kind = Piece::Function;
    P.End = P.Close + All[P.Close].is(tok::r_brace);
  } else if (H.IsNamespace || (!H.IsOdd && !H.Equals && H.ClassKey)) {
    P.Close = P.Open + 1;
    P.Members = readScope(P.Close);
    P.End = P.Close + All[P.Close].is(tok::r_brace);
    if (H.IsNamespace) {
      P.Kind = Piece::Namespace;
      if (All[P.Begin].is(tok::kw_namespace) &&
          All[P.Begin + 1].is(tok::identifier))
        P.Name = P.Begin + 1;
      return;
    }
    P.End = skipDeclaration(P.End);
    if (P.End == P.Close + 2) {
      P.Kind = Piece::Class;
      P.Name = className(*H.ClassKey);
    }
  } else {
    P.Open = P.Close = P.End = skipDeclaration(P.Open);
  }
}

std::vector<Piece> Outliner::readScope(size_t &At) const {
  std::vector<Piece> Pieces;
  while (!All[At].isOneOf(tok::r_brace, tok::eof)) {
    Piece &P = Pieces.emplace_back();
    P.Begin = At;
    std::optional<size_t> Tail;
    if (All[At].isAnnotation()) {
      P.Open = P.Close = P.End = At + 1;
    } else {
      Head H = readHead(At);
      All[H.End].is(tok::l_brace) ? readBraced(P, H) : readSimple(P, H);
      if (size_t Name = H.Parameters.value_or(1) - 1;
          P.Kind == Piece::Function && Name > P.Begin &&
          All[Name].is(tok::identifier) &&
          All[Name - 1].isNot(tok::coloncolon) &&
          All[Name - 1].isNot(tok::kw_operator))
        P.Name = Name;
      if (P.Kind == Piece::Function && P.Open == H.End &&
          All[P.Open - 1].is(tok::r_paren))
        Tail = H.Initializer;
    }
    P.Tail = Tail.value_or(P.Open);
    P.HeadHash = hashRange(P.Begin, P.Tail);
    P.InitializerHash = hashRange(P.Tail, P.Open);
    P.Hash = hashRange(P.Begin, P.End);
    if (All[P.Begin].is(tok::kw_using) && P.Open == P.End)
      readAlias(P);
    At = P.End;
  }
  return Pieces;
}

std::vector<Piece> outline(ArrayRef<Token> All, const Preprocessor &PP,
                           bool ByPosition) {
  llvm::TimeTraceScope Timer("Outline");
  Outliner Reader(All, PP, ByPosition);
  size_t At = 0;
  std::vector<Piece> Pieces = Reader.readScope(At);
  // After a stray `}` the rest is one piece.
  if (At + 1 != All.size())
    Pieces.push_back({.Begin = At,
                      .Open = All.size() - 1,
                      .Close = All.size() - 1,
                      .End = All.size() - 1,
                      .Hash = Reader.hashRange(At, All.size())});
  return Pieces;
}

} // namespace spancc
