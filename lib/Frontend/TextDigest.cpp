#include "TextDigest.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

namespace spancc {

using namespace clang;

namespace {

class Digester {
public:
  Digester(ArrayRef<Token> All, const Preprocessor &PP) : All(All), PP(PP) {}

  TextDigest run(ArrayRef<Piece> Pieces);

private:
  void add(ArrayRef<Piece> Pieces, uint64_t Scope, bool IsC);
  void follow(const Token &Pragma, uint64_t Hash);
  uint64_t pragmas() const {
    return Visibility.back() + Packing.back() + Others;
  }
  bool isNumbered(const Token &Tok) const;
  void findLoose(const Piece &P, SmallVectorImpl<size_t> &Numbers);
  uint64_t hashFirmText(const Piece &P);

  ArrayRef<Token> All;
  const Preprocessor &PP;
  TextDigest Result;
  SmallVector<uint64_t> Visibility = {0}, Packing = {0};
  uint64_t Others = 0;
};

} // namespace

void Digester::follow(const Token &Pragma, uint64_t Hash) {
  auto Pop = [](SmallVector<uint64_t> &Stack) {
    Stack.pop_back_n(Stack.size() > 1 ? 1 : 0);
  };
  if (Pragma.is(tok::annot_pragma_vis)) {
    // libstdc++ includes its headers both inside and outside `push(default)`.
    if (auto *Name = static_cast<IdentifierInfo *>(Pragma.getAnnotationValue()))
      Visibility.push_back(Name->isStr("default") ? 0 : Hash);
    else
      Pop(Visibility);
  } else if (Pragma.is(tok::annot_pragma_pack)) {
    auto &Pack =
        *static_cast<Sema::PragmaPackInfo *>(Pragma.getAnnotationValue());
    if (Pack.Action == Sema::PSK_Pop && Pack.SlotLabel.empty())
      return Pop(Packing);
    if (Pack.Action & Sema::PSK_Push)
      Packing.push_back(Packing.back());
    Packing.back() = llvm::hash_combine(Packing.back(), Hash);
  } else {
    Others = llvm::hash_combine(Others, Hash);
  }
}

/// Whether \p Text declares only types, to which a linkage makes no difference.
static bool declaresTypes(ArrayRef<Token> Text) {
  Text = Text.drop_while(
      [](const Token &Tok) { return Tok.is(tok::kw___extension__); });
  return Text.size() > 2 &&
         (Text.front().is(tok::kw_typedef) ||
          (Text.front().isOneOf(tok::kw_struct, tok::kw_union, tok::kw_enum) &&
           (Text.size() == 3 || Text.drop_back().back().is(tok::r_brace))));
}

bool Digester::isNumbered(const Token &Tok) const {
  if (Tok.isNot(tok::identifier) || Tok.getLocation().isFileID() ||
      !isDigit(Tok.getIdentifierInfo()->getName().back()))
    return false;
  const SourceManager &Sources = PP.getSourceManager();
  return Sources.isWrittenInScratchSpace(
      Sources.getSpellingLoc(Tok.getLocation()));
}

static bool isMacroNumber(const Token &Tok) {
  return Tok.is(tok::numeric_constant) && Tok.getLocation().isMacroID();
}

/// Notes the loose text in \p P, and the indices of its numbers.
void Digester::findLoose(const Piece &P, SmallVectorImpl<size_t> &Numbers) {
  size_t Before = Numbers.size();
  StringRef Template;
  if (P.Kind == Piece::Function) {
    for (size_t I = P.Open; I != P.End; ++I)
      if (isNumbered(All[I]))
        Numbers.push_back(I);
    // Such a body can bear on other code without being called.
    if (Numbers.size() != Before &&
        llvm::any_of(All.slice(P.Begin, P.Open - P.Begin),
                     [](const Token &Tok) {
                       return Tok.isOneOf(tok::kw_constexpr, tok::kw_consteval,
                                          tok::kw_auto);
                     }))
      Numbers.truncate(Before);
  } else if (P.Kind == Piece::Class && P.Name &&
             All[P.Begin].is(tok::kw_template) &&
             All[*P.Name + 1].isNot(tok::less)) {
    Template = All[*P.Name].getIdentifierInfo()->getName();
    for (size_t I = P.Begin; I != *P.Name; ++I)
      if (isMacroNumber(All[I]))
        Numbers.push_back(I);
  }
  if (Numbers.size() != Before)
    Result.Loose.push_back(
        {locate(All[P.Open].getLocation(), PP.getSourceManager()),
         Template.str(), P.Hash});
  for (const Piece &Member : P.Members)
    findLoose(Member, Numbers);
}

uint64_t Digester::hashFirmText(const Piece &P) {
  SmallVector<size_t> Numbers;
  size_t Known = Result.Loose.size();
  findLoose(P, Numbers);
  if (Numbers.empty())
    return P.Hash;
  llvm::hash_code Hash = 0;
  for (const LooseText &Part : llvm::drop_begin(Result.Loose, Known))
    Hash = llvm::hash_combine(Hash, Part.Brace.File, Part.Brace.Offset);
  ArrayRef<size_t> Left = Numbers;
  for (size_t I = P.Begin; I != P.End; ++I) {
    if (Left.empty() || Left.front() != I)
      Hash = llvm::hash_combine(Hash, hashToken(All[I], PP));
    else if (All[Left.consume_front()].is(tok::identifier))
      Hash = llvm::hash_combine(
          Hash, All[I].getIdentifierInfo()->getName().rtrim("0123456789"));
  }
  return Hash;
}

void Digester::add(ArrayRef<Piece> Pieces, uint64_t Scope, bool IsC) {
  for (const Piece &P : Pieces) {
    ArrayRef<Token> Text = All.slice(P.Begin, P.End - P.Begin);
    if (Text.front().isAnnotation())
      follow(Text.front(), P.Hash);
    else if (P.Kind == Piece::Namespace && Text.front().is(tok::kw_extern))
      add(P.Members, Scope, Text[1].getLength() == strlen("\"C\""));
    else if (P.Kind == Piece::Namespace)
      add(P.Members, llvm::hash_combine(Scope, P.HeadHash), IsC);
    else
      Result.Sum += llvm::hash_combine(Scope, IsC && !declaresTypes(Text),
                                       pragmas(), hashFirmText(P));
  }
}

TextDigest Digester::run(ArrayRef<Piece> Pieces) {
  add(Pieces, /*Scope=*/0, /*IsC=*/false);
  // What is left in force bears on the text after this.
  Result.Sum += pragmas();
  return std::move(Result);
}

TextDigest digestText(ArrayRef<Piece> Pieces, ArrayRef<Token> All,
                      const Preprocessor &PP) {
  return Digester(All, PP).run(Pieces);
}

} // namespace spancc
