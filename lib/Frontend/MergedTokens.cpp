// Writes the merged stream, and checks who names what only some variants have.

#include "Merge.h"
#include "spancc/Support/Message.h"
#include "clang/Lex/Preprocessor.h"

namespace spancc {

using namespace clang;

class Merger::Writer {
public:
  Writer(Merger &M, std::vector<PartialName> &Names) : M(M), Names(Names) {}

  Expected<MergedTokens> run();

private:
  void copy(ArrayRef<Token> Range, Mask Having);
  void say(const Twine &Text, const Token &Near, Mask Having);
  void writeInitializer(const Piece &P, ArrayRef<Alternative> Others,
                        Mask Having);
  void writeAlias(const Piece &P, ArrayRef<Alternative> Others, Mask Having);
  void writeBranches(const Piece &P, ArrayRef<Alternative> Others, Mask Having);
  void writePiece(const Piece &P, ArrayRef<Token> All, Mask Having,
                  bool IsPartial);
  bool writeWithheld(const Piece &P);
  void writeInsertions(size_t Before);

  Error checkNames();

  Merger &M;
  std::vector<PartialName> &Names;
  Tokens Out;
  std::vector<Run> Runs;
};

void Merger::Writer::copy(ArrayRef<Token> Range, Mask Having) {
  llvm::append_range(Out, Range);
  if (!Runs.empty() && Runs.back().Having == Having)
    Runs.pop_back();
  Runs.push_back({Out.size(), Having});
}

void Merger::Writer::say(const Twine &Text, const Token &Near, Mask Having) {
  SourceLocation Where =
      M.PP.getSourceManager().getExpansionLoc(Near.getLocation());
  copy(makeTokens(Text.str(), Where, M.PP), Having);
}

void Merger::Writer::writeInitializer(const Piece &P,
                                      ArrayRef<Alternative> Others,
                                      Mask Having) {
  auto Group = [](ArrayRef<Token> All, const Piece &Shape) {
    return All.slice(Shape.Tail, Shape.Open - Shape.Tail);
  };
  if (llvm::all_of(Others, [&](const Alternative &Other) {
        return Other.Shape.InitializerHash == P.InitializerHash;
      }))
    return copy(Group(M.Base, P), Having);
  const Token &Near = M.Base[P.Tail];
  say("((", Near, Having);
  for (const Alternative &Other : Others) {
    say("::__spancc_variant(" + Twine(Other.Having) +
            "ull) ? ::__spancc_number",
        Near, Having);
    copy(Group(Other.Text, Other.Shape), Other.Having);
    say(":", Near, Having);
    Having &= ~Other.Having;
  }
  say("::__spancc_number", Near, Having);
  copy(Group(M.Base, P), Having);
  say(").__value)", Near, Having);
}

void Merger::Writer::writeAlias(const Piece &P, ArrayRef<Alternative> Others,
                                Mask Having) {
  const Token &Number = M.Base[P.Tail];
  copy(ArrayRef(M.Base).slice(P.Begin, P.Tail - P.Begin), Having);
  say("(", Number, Having);
  for (const Alternative &Other : Others) {
    say("::__spancc_fixed(" + Twine(Other.Having) + "ull) ?", Number, Having);
    copy(Other.Text[Other.Shape.Tail], Having);
    say(":", Number, Having);
  }
  copy(Number, Having);
  say(")", Number, Having);
  copy(ArrayRef(M.Base).slice(P.Tail + 1, P.End - P.Tail - 1), Having);
}

void Merger::Writer::writeBranches(const Piece &P, ArrayRef<Alternative> Others,
                                   Mask Having) {
  const Token &Open = M.Base[P.Open];
  bool IsConstant =
      llvm::any_of(ArrayRef(M.Base).slice(P.Begin, P.Open - P.Begin),
                   [](const Token &Tok) { return Tok.is(tok::kw_constexpr); });
  StringRef Question = IsConstant ? "__spancc_fixed" : "__spancc_variant";
  copy(Open, Having);
  for (const Alternative &Other : Others) {
    say("if (::" + Question + "(" + Twine(Other.Having) + "ull))", Open,
        Having);
    copy(ArrayRef(Other.Text).drop_front(Other.Shape.Open), Other.Having);
    say("else", Open, Having);
    Having &= ~Other.Having;
  }
  copy(ArrayRef(M.Base).slice(P.Open, P.End - P.Open), Having);
  copy(M.Base[P.Close], Having);
}

/// Writes \p P as the base has it, if it is or names a withheld namespace.
bool Merger::Writer::writeWithheld(const Piece &P) {
  constexpr Mask BaseAlone = 1;
  if (M.Withheld.empty())
    return false;
  ArrayRef<Token> Text = ArrayRef(M.Base).slice(P.Begin, P.End - P.Begin);
  auto IsWithheld = [&](const Token &Tok) {
    return Tok.is(tok::identifier) &&
           M.Withheld.contains(Tok.getIdentifierInfo());
  };
  if (P.Kind == Piece::Namespace && P.Name && IsWithheld(M.Base[*P.Name]) &&
      &P >= M.Pieces.data() && &P <= &M.Pieces.back()) {
    copy(Text, BaseAlone);
    return true;
  }
  if (P.Kind != Piece::Function || P.Open == P.End ||
      llvm::none_of(Text, IsWithheld))
    return false;
  copy(Text.take_front(P.Open + 1 - P.Begin), BaseAlone);
  say("if (false) ::__spancc_withheld();", M.Base[P.Open], BaseAlone);
  copy(Text.drop_front(P.Open + 1 - P.Begin), BaseAlone);
  return true;
}

void Merger::Writer::writePiece(const Piece &P, ArrayRef<Token> All,
                                Mask Having, bool IsPartial) {
  bool IsBase = All.data() == M.Base.data();
  auto Found = IsBase ? M.Edits.find(P.Begin) : M.Edits.end();
  const Edit *Change = Found == M.Edits.end() ? nullptr : &Found->second;
  if (Change) {
    writeInsertions(P.Begin);
    Having &= ~Change->Lacking;
    IsPartial |= Change->Lacking != 0;
  }
  if (IsBase && writeWithheld(P))
    return;
  size_t Next = P.Begin;
  auto CopyUpTo = [&](size_t End) {
    copy(All.slice(Next, End - Next), Having);
    Next = End;
  };

  if (IsPartial && P.Name) {
    const Token &Name = All[*P.Name];
    if (P.Kind == Piece::Function &&
        M.PP.getSourceManager().isInSystemHeader(Name.getLocation())) {
      CopyUpTo(*P.Name);
      say("__attribute__((__spancc_partial__, annotate(\"spancc.only\", " +
              Twine(Having) + "ull)))",
          Name, Having);
    } else {
      Names.push_back({Name.getIdentifierInfo()->getName().str(),
                       P.Kind == Piece::Constant ? 0 : Having});
    }
    if (P.Kind == Piece::Constant)
      return;
  }
  if (Change && !Change->Bodies.empty() && P.Kind == Piece::Alias)
    return writeAlias(P, Change->Bodies, Having);
  if (Change && !Change->Bodies.empty()) {
    CopyUpTo(P.Tail);
    writeInitializer(P, Change->Bodies, Having);
    writeBranches(P, Change->Bodies, Having);
    return;
  }
  if (P.Kind == Piece::Namespace || P.Kind == Piece::Class) {
    CopyUpTo(P.Open + 1);
    for (const Piece &Member : P.Members)
      writePiece(Member, All, Having, IsPartial && P.Kind == Piece::Namespace);
    if (IsBase)
      writeInsertions(P.Close);
    Next = P.Close;
  }
  CopyUpTo(P.End);
}

void Merger::Writer::writeInsertions(size_t Before) {
  if (auto Found = M.Edits.find(Before); Found != M.Edits.end())
    for (const Alternative &I : Found->second.Before)
      writePiece(I.Shape, I.Text, I.Having, /*IsPartial=*/true);
}

Error Merger::Writer::checkNames() {
  llvm::DenseMap<const IdentifierInfo *, Mask> Naming;
  for (const PartialName &Partial : Names)
    Naming[M.PP.getIdentifierInfo(Partial.Name)] |= Partial.Naming;
  size_t Next = 0;
  for (auto [End, Having] : Runs)
    for (; Next != End; ++Next)
      if (Out[Next].is(tok::identifier))
        if (auto Found = Naming.find(Out[Next].getIdentifierInfo());
            Found != Naming.end())
          Found->second |= Having;

  for (PartialName &Partial : Names) {
    Partial.Naming = Naming[M.PP.getIdentifierInfo(Partial.Name)];
    if (Error Failure =
            M.Variants.drop(Partial.Naming & ~Partial.Having,
                            "what " + quote(Partial.Name) +
                                " names depends on the architecture"))
      return Failure;
  }
  return Error::success();
}

Expected<MergedTokens> Merger::Writer::run() {
  for (const IdentifierInfo *Name : M.Withheld)
    Names.push_back({Name->getName().str(), /*Having=*/1});
  if (M.Edits.empty() && M.Withheld.empty()) {
    Out = std::move(M.Base);
    Runs.push_back({Out.size(), M.Variants.Live});
  } else {
    Out.reserve(M.Base.size() + M.Base.size() / 8);
    for (const Piece &P : M.Pieces)
      writePiece(P, M.Base, M.Variants.Live, /*IsPartial=*/false);
    writeInsertions(M.Base.size() - 1);
    copy(M.Base.back(), M.Variants.Live);
  }
  if (Error Failure = checkNames())
    return Failure;
  Runs.back().End = SIZE_MAX; // Repairs may add tokens.
  return MergedTokens{std::move(Out), std::move(Runs), std::move(M.Digests)};
}

Expected<MergedTokens> Merger::finish(std::vector<PartialName> &Names) {
  return Writer(*this, Names).run();
}

} // namespace spancc
