#include "Loan.h"
#include "Continuation.h"
#include "ParsedUnit.h"
#include "spancc/Support/Message.h"
#include "llvm/Support/TimeProfiler.h"

namespace spancc {

using namespace clang;

bool isUsed(StringRef Name, ArrayRef<Token> All, Preprocessor &PP) {
  const IdentifierInfo *Word = PP.getIdentifierInfo(Name);
  bool IsAssertion = false;
  for (auto [I, Tok] : llvm::enumerate(All)) {
    IsAssertion =
        Tok.is(tok::kw_static_assert) || (IsAssertion && Tok.isNot(tok::semi));
    if (Tok.is(tok::identifier) && Tok.getIdentifierInfo() == Word &&
        !IsAssertion &&
        !(I != 0 && All[I - 1].isOneOf(tok::kw_class, tok::kw_struct) &&
          All[I + 1].isOneOf(tok::semi, tok::colon, tok::l_brace)))
      return true;
  }
  return false;
}

/// \p Written reads the script alone, and \p Parsed after the text that gave \p
/// Lent. Returns the loose text in which they differ.
static Expected<std::vector<LooseText>> compare(Reader &Written, Reader &Parsed,
                                                const TextDigest &Lent,
                                                bool ByPosition) {
  Preprocessor &Ours = Written.preprocessor(), &Theirs = Parsed.preprocessor();
  Tokens Whole = Written.readAll(), Rest = Parsed.readAll();
  if (Written.Report.Failed ||
      Written.Report.Diagnostics != Parsed.Report.Diagnostics)
    return makeError("the preprocessor has something else to say");
  TextDigest Wanted = digestText(outline(Whole, Ours, ByPosition), Whole, Ours);
  TextDigest Added =
      digestText(outline(Rest, Theirs, ByPosition), Rest, Theirs);
  if (Wanted.Sum != Lent.Sum + Added.Sum)
    return makeError("the headers have other declarations");
  if (Ours.getCounterValue() != Theirs.getCounterValue() ||
      listMacros(Ours) != listMacros(Theirs))
    return makeError("the headers leave other macros");
  std::erase_if(Wanted.Loose, [&](const LooseText &Part) {
    return llvm::is_contained(Lent.Loose, Part) ||
           llvm::is_contained(Added.Loose, Part);
  });
  for (LooseText &Part : Wanted.Loose) {
    if (!Part.Template.empty() && isUsed(Part.Template, Whole, Ours))
      return makeError("the order bears on " + quote(Part.Template));
    Part.Hash = 0;
  }
  return std::move(Wanted.Loose);
}

Expected<Loan> compareTexts(const ParseRequest &Request,
                            ArrayRef<Directive> Lines, Libraries Which,
                            const Preamble &Lender) {
  llvm::TimeTraceScope Timer("Compare orders");
  Loan Result = {.Parsed = Lender.Order};
  InputRecorder Recorder(Lines);
  bool IsFirst = true;
  // Variant 0 goes last, for its search path.
  for (unsigned Variant :
       llvm::reverse(llvm::seq<unsigned>(Request.Others.size() + 1))) {
    if (!Lender.Variants.has(Variant))
      continue;
    std::optional<Arch> Target =
        Variant ? Request.Others[Variant - 1] : Request.Target;
    Reader Written(Request.Src, Target), Parsed(Request.Src, Target);
    Written.useScript(Lines, Which);
    Parsed.useScript(Lines, Which);
    if (!Written.open() || !openAfter(Lender, Variant, Lines, Parsed))
      return makeError("clang cannot load it");
    Recorder.watch(Written.preprocessor());
    const Opening &Found =
        watchOpening(Written.preprocessor(), Which, /*Skipped=*/0);
    if (Variant == 0) {
      recordOrder(Written.preprocessor(), Result.Written);
      recordOrder(Parsed.preprocessor(), Result.Parsed);
    }
    Expected<std::vector<LooseText>> Unfit =
        compare(Written, Parsed, Lender.Digests[Variant],
                !Request.Others.empty() &&
                    Request.Src.Device.DebugInfo != DeviceDebugInfo::None);
    if (!Unfit)
      return Unfit.takeError();
    if (!std::exchange(IsFirst, false) && *Unfit != Result.Unfit)
      return makeError("the order bears on some architectures alone");
    Result.Unfit = std::move(*Unfit);
    if (!Recorder.obstacle().empty())
      return makeError(Recorder.obstacle());
    if (Variant == 0 && ArrayRef(Found.Lines) != Lines)
      return makeError("alone they name other files");
    Recorder.collect(Written.preprocessor());
    if (Variant == 0)
      Result.Inputs =
          Recorder.finish(Written.preprocessor().getHeaderSearchInfo());
  }
  llvm::StringSet<> Read;
  for (const HeaderInputs::File &Header : Result.Inputs.Files)
    Read.insert(Header.Digest);
  for (const HeaderInputs::File &Header : Lender.Inputs.Files)
    if (!Read.contains(Header.Digest))
      return makeError("the source does not include " + quote(Header.Path));
  Result.Lines = Result.Inputs.relevant(Lines);
  return Result;
}

Error checkUnfit(const Loan &Terms, const ParsedUnit &Unit) {
  const SourceManager &Sources = Unit.compiler().getSourceManager();

  for (const LooseText &Part : Terms.Unfit)
    for (const FunctionDecl *Function : Unit.generatedFunctions())
      if (const Stmt *Body =
              Part.Template.empty() ? Function->getBody() : nullptr;
          Body &&
          Sources.getDecomposedExpansionLoc(Body->getBeginLoc()).second ==
              Part.Brace.Offset &&
          locate(Body->getBeginLoc(), Sources) == Part.Brace)
        return makeError("the order bears on " +
                         quote(Function->getQualifiedNameAsString()));
  return Error::success();
}

} // namespace spancc
