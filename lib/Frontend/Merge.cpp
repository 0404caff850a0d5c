// Finds where a variant differs from the base.

#include "Merge.h"
#include "spancc/Support/Message.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/TimeProfiler.h"

namespace spancc {

using namespace clang;

/// Streams that are further apart than this many declarations are given up.
static constexpr size_t FurthestMatch = 1000;

class Merger::Comparer {
public:
  Comparer(Merger &M, Mask Variant, ArrayRef<Token> Other,
           const Preprocessor &OtherPP)
      : M(M), Variant(Variant), Other(Other), OtherPP(OtherPP) {}

  /// \p End is the index of the token that ends \p Ours.
  Error compare(ArrayRef<Piece> Ours, ArrayRef<Piece> Theirs, size_t End,
                bool IsInClass);

private:
  Error withholdIfNeeded(Error Failure, const Piece &P, ArrayRef<Token> All,
                         const Preprocessor &PP);
  Error compareInsides(const Piece &Ours, const Piece &Theirs, bool IsInClass);
  Error import(const Piece &Theirs, size_t Near,
               std::vector<Alternative> &Into);
  Error addBody(const Piece &Ours, const Piece &Theirs);
  Error insert(const Piece &Theirs, size_t Before);
  Error checkPartial(const Piece &P, ArrayRef<Token> All,
                     const Preprocessor &PP, bool IsInClass) const;

  Merger &M;
  Mask Variant;
  ArrayRef<Token> Other;
  const Preprocessor &OtherPP;
};

static Error differs(const Token &Tok, const Preprocessor &PP) {
  return makeError("the declaration at " +
                   positionOf(Tok.getLocation(), PP.getSourceManager()) +
                   " depends on the architecture");
}

static bool contains(ArrayRef<Token> Range, StringRef Word) {
  return llvm::any_of(Range, [&](const Token &Tok) {
    return !Tok.isAnnotation() && Tok.getIdentifierInfo() &&
           Tok.getIdentifierInfo()->isStr(Word);
  });
}

static bool containsAny(ArrayRef<Token> Range, ArrayRef<StringRef> Words) {
  return llvm::any_of(Words,
                      [&](StringRef Word) { return contains(Range, Word); });
}

/// Whether \p P can be absent from some variants with no effect but on its
/// name.
Error Merger::Comparer::checkPartial(const Piece &P, ArrayRef<Token> All,
                                     const Preprocessor &PP,
                                     bool IsInClass) const {
  ArrayRef<Token> Head = All.slice(P.Begin, P.Open - P.Begin);
  if (P.End == P.Begin + 1 && All[P.Begin].is(tok::semi))
    return Error::success();
  if (P.Kind == Piece::Namespace && All[P.Begin].is(tok::kw_extern)) {
    for (const Piece &Member : P.Members)
      if (Error Failure = checkPartial(Member, All, PP, IsInClass))
        return Failure;
    return Error::success();
  }
  bool IsSystem =
      PP.getSourceManager().isInSystemHeader(All[P.Begin].getLocation());
  bool IsDefinition = P.Open != P.End;
  // What looks like a function's declaration may define a variable, and a class
  // may have friends and static members.
  bool IsHarmless = P.Kind == Piece::Constant || IsSystem ||
                    (P.Kind == Piece::Function && IsDefinition);
  if (IsInClass || !P.Name || !IsHarmless ||
      containsAny(Head, {"__spancc_global__", "used"}) ||
      (M.How.Exports && P.Kind == Piece::Function && IsDefinition &&
       !containsAny(Head, {"static", "inline", "__inline__", "template"})))
    return differs(All[P.Begin], PP);
  return Error::success();
}

static void shift(Piece &P, size_t Origin) {
  for (size_t *Index : {&P.Begin, &P.Tail, &P.Open, &P.Close, &P.End})
    *Index -= Origin;
  if (P.Name)
    *P.Name -= Origin;
  for (Piece &Member : P.Members)
    shift(Member, Origin);
}

Error Merger::Comparer::import(const Piece &Theirs, size_t Near,
                               std::vector<Alternative> &Into) {
  Into.push_back({Variant, {}, Theirs});
  shift(Into.back().Shape, Theirs.Begin);
  return importTokens(Other.slice(Theirs.Begin, Theirs.End - Theirs.Begin),
                      OtherPP, M.Base[Near].getLocation(), M.PP)
      .moveInto(Into.back().Text);
}

Error Merger::Comparer::addBody(const Piece &Ours, const Piece &Theirs) {
  ArrayRef<Token> Whole = Other.slice(Theirs.Begin, Theirs.End - Theirs.Begin);
  ArrayRef<Token> Body = Whole.drop_front(Theirs.Open - Theirs.Begin);
  // The names of local statics and types are numbered through both branches.
  auto HasNames = [&](ArrayRef<Token> Range) {
    return M.How.Exports && containsAny(Range, {"static", "__spancc_shared__"});
  };
  if (contains(Whole.drop_back(Body.size()), "consteval") ||
      (contains(Whole.drop_back(Body.size()), "constexpr") &&
       Ours.InitializerHash != Theirs.InitializerHash) ||
      HasNames(Body) ||
      HasNames(ArrayRef(M.Base).slice(Ours.Open, Ours.End - Ours.Open)))
    return differs(M.Base[Ours.Begin], M.PP);

  std::vector<Alternative> &Bodies = M.Edits[Ours.Begin].Bodies;
  auto Same = llvm::find_if(Bodies, [&](const Alternative &A) {
    return A.Shape.Hash == Theirs.Hash;
  });
  if (Same != Bodies.end()) {
    Same->Having |= Variant;
    return Error::success();
  }
  return import(Theirs, Ours.Open, Bodies);
}

Error Merger::Comparer::insert(const Piece &Theirs, size_t Before) {
  std::vector<Alternative> &Known = M.Edits[Before].Before;
  auto Same = llvm::find_if(Known, [&](const Alternative &I) {
    return I.Shape.Hash == Theirs.Hash && !(I.Having & Variant);
  });
  if (Same != Known.end()) {
    // It must still come after all that this variant has before it.
    if (std::any_of(Same, Known.end(),
                    [&](const Alternative &I) { return I.Having & Variant; }))
      return differs(Other[Theirs.Begin], OtherPP);
    Same->Having |= Variant;
    return Error::success();
  }
  return import(Theirs, Before, Known);
}

Error Merger::Comparer::compareInsides(const Piece &Ours, const Piece &Theirs,
                                       bool IsInClass) {
  if (Ours.Hash == Theirs.Hash)
    return Error::success();
  if (Ours.Kind == Piece::Alias && Theirs.Kind == Piece::Alias && IsInClass)
    return addBody(Ours, Theirs);
  if (Ours.Kind != Theirs.Kind || Ours.Kind == Piece::Other ||
      Ours.Open == Ours.End)
    return differs(M.Base[Ours.Begin], M.PP);
  if (Ours.Kind == Piece::Function)
    return addBody(Ours, Theirs);
  return compare(Ours.Members, Theirs.Members, Ours.Close,
                 IsInClass || Ours.Kind == Piece::Class);
}

/// \p P is outermost, and \p Failure what came of merging it.
Error Merger::Comparer::withholdIfNeeded(Error Failure, const Piece &P,
                                         ArrayRef<Token> All,
                                         const Preprocessor &PP) {
  if (!Failure || P.Kind != Piece::Namespace || !P.Name ||
      !PP.getSourceManager().isInSystemHeader(All[P.Begin].getLocation()))
    return Failure;
  llvm::consumeError(std::move(Failure));
  M.Withheld.insert(
      M.PP.getIdentifierInfo(All[*P.Name].getIdentifierInfo()->getName()));
  return Error::success();
}

/// Blocks of `extern "C"` all have the same head.
static bool correspond(const Piece &A, const Piece &B) {
  if (A.Hash == B.Hash || A.HeadHash != B.HeadHash)
    return A.Hash == B.Hash;
  return A.Kind != Piece::Namespace || A.Members.empty() || B.Members.empty() ||
         A.Members.front().HeadHash == B.Members.front().HeadHash ||
         A.Members.back().HeadHash == B.Members.back().HeadHash;
}

/// How many pieces of each come before the nearest two that correspond.
static std::pair<size_t, size_t> findMatch(ArrayRef<Piece> Ours,
                                           ArrayRef<Piece> Theirs) {
  for (size_t Sum = 0;
       Sum < std::min(FurthestMatch, Ours.size() + Theirs.size()); ++Sum)
    for (size_t I = 0; I <= Sum && I < Ours.size(); ++I)
      if (Sum - I < Theirs.size() && correspond(Ours[I], Theirs[Sum - I]))
        return {I, Sum - I};
  return {Ours.size(), Theirs.size()};
}

Error Merger::Comparer::compare(ArrayRef<Piece> Ours, ArrayRef<Piece> Theirs,
                                size_t End, bool IsInClass) {
  while (true) {
    auto [OnlyOurs, OnlyTheirs] = findMatch(Ours, Theirs);
    for (const Piece &P : Ours.take_front(OnlyOurs)) {
      if (Error Failure = checkPartial(P, M.Base, M.PP, IsInClass))
        return Failure;
      M.Edits[P.Begin].Lacking |= Variant;
    }
    Ours = Ours.drop_front(OnlyOurs);
    for (const Piece &P : Theirs.take_front(OnlyTheirs)) {
      if (Error Failure = checkPartial(P, Other, OtherPP, IsInClass))
        return Failure;
      if (Error Failure = insert(P, Ours.empty() ? End : Ours.front().Begin))
        return Failure;
    }
    Theirs = Theirs.drop_front(OnlyTheirs);
    if (Ours.empty())
      return Error::success();
    const Piece &P = Ours.consume_front();
    Error Failure = compareInsides(P, Theirs.consume_front(), IsInClass);
    if (End + 1 == M.Base.size())
      Failure = withholdIfNeeded(std::move(Failure), P, M.Base, M.PP);
    if (Failure)
      return Failure;
  }
}

Merger::Merger(Tokens Base, Preprocessor &PP, const Options &How,
               VariantSet &Variants)
    : Base(std::move(Base)), PP(PP), How(How), Variants(Variants),
      Pieces(outline(this->Base, PP, How.ByPosition)) {
  if (How.Digests)
    Digests.push_back(digestText(Pieces, this->Base, PP));
}

Error Merger::add(unsigned Variant, ArrayRef<Token> Other,
                  const Preprocessor &OtherPP) {
  llvm::TimeTraceScope Timer("Merge");
  auto Before = std::tuple(Edits, Withheld);
  std::vector<Piece> Theirs = outline(Other, OtherPP, How.ByPosition);
  if (How.Digests) {
    Digests.resize(Variant);
    Digests.push_back(digestText(Theirs, Other, OtherPP));
  }
  Error Failure =
      Comparer(*this, Mask(1) << Variant, Other, OtherPP)
          .compare(Pieces, Theirs, Base.size() - 1, /*IsInClass=*/false);
  if (!Failure)
    return Failure;
  std::tie(Edits, Withheld) = std::move(Before);
  return Variants.drop(Mask(1) << Variant, llvm::toString(std::move(Failure)));
}

} // namespace spancc
