// Writes the merged stream, and checks who names what only some variants have.

#include "Merge.h"
#include "spancc/Support/Message.h"
#include "clang/Lex/Preprocessor.h"

namespace spancc {

using namespace clang;

class Merger::Writer {
public:
  Writer(Merger &M, std::vector<PartialName> &Names) : M(M), Names(Names) {}

  Expected<Tokens> run();

private:
  void copy(ArrayRef<Token> Range, Mask Having);
  void say(const Twine &Text, const Token &Near);
  void writeBranches(const Piece &P, ArrayRef<Alternative> Others, Mask Having);
  void writePiece(const Piece &P, ArrayRef<Token> All, Mask Having,
                  bool IsPartial);
  void writeInsertions(size_t Before);

  Error checkNames();

  Mask everyone() const { return (Mask(1) << M.How.Variants) - 1; }

  Merger &M;
  std::vector<PartialName> &Names;
  Tokens Out;
  /// Where each run of Out ends, and the variants that it belongs to.
  std::vector<std::pair<size_t, Mask>> Runs;
};

void Merger::Writer::copy(ArrayRef<Token> Range, Mask Having) {
  llvm::append_range(Out, Range);
  Runs.emplace_back(Out.size(), Having);
}

void Merger::Writer::say(const Twine &Text, const Token &Near) {
  SourceLocation Where =
      M.PP.getSourceManager().getExpansionLoc(Near.getLocation());
  copy(makeTokens(Text.str(), Where, M.PP), 0);
}

void Merger::Writer::writeBranches(const Piece &P, ArrayRef<Alternative> Others,
                                   Mask Having) {
  const Token &Open = M.Base[P.Open];
  copy(Open, Having);
  for (const Alternative &Other : Others) {
    say("if (::__spancc_variant(" + Twine(Other.Having) + "ull))", Open);
    copy(Other.Text, Other.Having);
    say("else", Open);
    Having &= ~Other.Having;
  }
  copy(ArrayRef(M.Base).slice(P.Open, P.End - P.Open), Having);
  copy(M.Base[P.Close], Having);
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
  size_t Next = P.Begin;
  auto CopyUpTo = [&](size_t End) {
    copy(All.slice(Next, End - Next), Having);
    Next = End;
  };

  if (IsPartial && P.Name) {
    const Token &Name = All[*P.Name];
    bool MayBeOverloaded =
        P.Kind == Piece::Function &&
        M.PP.getSourceManager().isInSystemHeader(Name.getLocation());
    Names.push_back({Name.getIdentifierInfo()->getName().str(),
                     P.Kind == Piece::Constant ? 0 : Having, 0,
                     MayBeOverloaded});
    if (P.Kind == Piece::Constant)
      return;
    if (MayBeOverloaded) {
      CopyUpTo(*P.Name);
      say("__attribute__((annotate(\"spancc.only\", " + Twine(Having) +
              "ull)))",
          Name);
    }
  }
  if (Change && !Change->Bodies.empty()) {
    CopyUpTo(P.Open);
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
    for (const Insertion &I : Found->second.Before)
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
    if ((Partial.Naming & ~Partial.Having) && !Partial.MayBeOverloaded)
      return makeError("what " + quote(Partial.Name) +
                       " names depends on the architecture");
  }
  return Error::success();
}

Expected<Tokens> Merger::Writer::run() {
  if (M.Edits.empty()) {
    Out = std::move(M.Base);
    Runs.emplace_back(Out.size(), everyone());
  } else {
    Out.reserve(M.Base.size() + M.Base.size() / 8);
    for (const Piece &P : M.Pieces)
      writePiece(P, M.Base, everyone(), /*IsPartial=*/false);
    writeInsertions(M.Base.size() - 1);
    copy(M.Base.back(), everyone());
  }
  if (Error Failure = checkNames())
    return Failure;
  return std::move(Out);
}

Expected<Tokens> Merger::finish(std::vector<PartialName> &Names) {
  return Writer(*this, Names).run();
}

} // namespace spancc
